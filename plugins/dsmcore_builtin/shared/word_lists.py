"""Lists of words, written in a spec or kept in a file, and the names of word classes."""

import re
from pathlib import Path
from typing import TypeAlias

from dsmcore.errors import InputError
from dsmcore.toolkit import is_workbook, read_lines, read_table

WordList: TypeAlias = Path | tuple[str, ...]

_HEADERS = "word", "words", "term", "phrase", "target"
_COMMENT = re.compile(r"(?<!\S)[#|]\s.*")  # Snowball's stop lists use the bar.
_SEVERAL = re.compile(r"[^\W\d] ?[,;] ?[^,;]+[,;] ?[^\W\d]")
_QUOTED = re.compile(r'^"(.+)",?$')
_ENGLISH = """
    a an the this that these those each every either neither some any no all both few many much more most
    other another such same own
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would ought cannot
    about above across after against along among around at before behind below between beyond by down during
    for from in into of off on onto out over per since through to toward towards under until up upon with
    within without
    and or but nor so yet if because as than though although while whether unless
    not also again ever just only then there here too very thus
    's 're 've 'd 'll 'm n't i'm i've i'd i'll you're you've you'd you'll he's he'd he'll she's she'd she'll
    it's we're we've we'd we'll they're they've they'd they'll that's there's what's who's
    isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't can't couldn't mustn't
    shouldn't won't wouldn't
"""


def read_words(listed: WordList | str) -> list[str]:
    """The entries of a list, of a file with one on each line, or of a table's column of words.

    The name "english" stands for that language's function words, also as they start a sentence.
    """
    if isinstance(listed, str):
        words = [*_ENGLISH.split(), *_ENGLISH.replace("'", "’").split()]
        return sorted({*words, *map(str.capitalize, words)})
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
