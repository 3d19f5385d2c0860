"""Lists of words, written in a spec or kept in a file, and the names of word classes."""

import re
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from dsmcore.errors import InputError
from dsmcore.toolkit import digest_of, is_workbook, read_lines, read_table
from dsmcore_builtin.shared.languages import NAMES, Language, function_words

WordList: TypeAlias = Path | tuple[str, ...]
StopWords: TypeAlias = Language | bool | WordList | None

_HEADERS = "word", "words", "term", "phrase", "target"
_COMMENT = re.compile(r"(?<!\S)[#|]\s.*")  # Snowball's stop lists use the bar.
_SEVERAL = re.compile(r"[^\W\d] ?[,;] ?[^,;]+[,;] ?[^\W\d]")
_QUOTED = re.compile(r'^"(.+)",?$')


def read_words(listed: WordList) -> list[str]:
    """The entries of a list, of a file with one on each line, or of a table's column of words."""
    if not isinstance(listed, Path):
        return list(listed)
    if is_workbook(listed):
        return _column_of_words(listed)
    lines = _uncommented(listed)
    if listed.suffix.lower() in (".csv", ".tsv") or any("\t" in line for line in lines.values()):
        return _column_of_words(listed)
    for number, line in lines.items():
        if _SEVERAL.search(line):
            problem = "a word list has one entry on each line, with no commas or semicolons between."
            raise InputError(listed, number, problem)
    if not lines:
        raise InputError(listed, None, "the word list is empty.")
    return [_QUOTED.sub(r"\1", line) for line in lines.values()]


def read_stop_words(listed: StopWords) -> list[str]:
    """Like `read_words`, where the name of a language stands for its function words."""
    own = read_words(listed) if isinstance(listed, Path | tuple) else []
    languages = _languages(listed)
    return [*(word for word in own if word not in languages), *chain(*map(function_words, languages))]


def stop_words_for(listed: StopWords, language: str | None) -> StopWords:
    """`true` becomes the name of the language, which is English if none is given."""
    if listed is True:
        function_words(language := NAMES.get(language or "en", language or "en"))
        return language
    return listed


def stop_list_environment(*lists: StopWords) -> dict[str, str]:
    """For a stage's `environment`: the content of the ready lists that these name."""
    languages = {name for listed in lists if listed != "english" for name in _languages(listed)}
    words = (" ".join(function_words(language)).encode() for language in sorted(languages))
    return {"stop words": digest_of(words)} if languages else {}


def _languages(listed: StopWords) -> list[str]:
    """In a list, only one name of a language is taken as such, or several where there is nothing else.

    `it` and `no` are more likely words than codes, and so are the names in `[french, german, people]`.
    """
    if isinstance(listed, tuple):
        names = list(filter(set(NAMES.values()).__contains__, listed))
        return names if len(names) in (1, len(listed)) else []
    return ["english"] if listed is True else [listed] if isinstance(listed, str) else []


def _uncommented(path: Path) -> dict[int, str]:
    lines = {number: _COMMENT.sub("", line.strip()).strip() for number, line in read_lines(path)}
    return {number: line for number, line in lines.items() if line}


def _column_of_words(path: Path) -> list[str]:
    """The column that the header names, or else the first that holds more than numbers."""
    sheet = read_table(path, columns=1, names=_HEADERS)
    rows = [row.cells for row in sheet]
    if (column := sheet.find(*_HEADERS)) is None:
        column = next((c for c in range(sheet.width) if not all(row[c].isdecimal() for row in rows)), 0)
    return [row[column] for row in rows if row[column]]


def some(words: list[str]) -> str:
    """The first few, for a message."""
    return ", ".join(word[:40] for word in words[:8]) + (", ..." if len(words) > 8 else "")


# Universal Dependencies, Penn Treebank and its TreeTagger variant, STTS, and CLAWS 5.
_CLASSES = {
    "N": re.compile(r"NOUN|PROPN|NN.*|NP[S0]?|NE"),
    "V": re.compile(r"VERB|AUX|MD|V[ABDHMV].*"),
    "J": re.compile(r"ADJ.?|JJ.?|AJ."),
    "R": re.compile(r"ADV|RB.?|AV0"),
}


def short_tag(tag: str) -> str:
    """N, V, J or R for a noun, verb, adjective or adverb, and any other tag as it is."""
    return next((letter for letter, tags in _CLASSES.items() if tags.fullmatch(tag.upper())), tag)
