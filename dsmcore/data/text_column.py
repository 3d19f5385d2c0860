"""Finding the one column of a table, or field of some records, that can be the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from dsmcore.errors import InputError, NoTextError

SAMPLE = 1000
"""How many records are looked at."""
_PROSE, _PHRASE, _LONG = 5, 2, 30  # Words in a cell, on average.
_USUAL = re.compile(
    r"(.*text[eo]?|body|content|tweet|message|comment|review|sentence|speech|utterance|transcript|abstract)s?"
)
_LABEL = re.compile(r".*(title|name|author|source|citation|reference|licen[cs]e|notes?|description)")
_FILE = re.compile(r".+\.(txt|xml|tei|html?|md|docx|pdf|epub|conllu|vrt)(\.\w+)?", re.IGNORECASE)
# Chinese, Japanese and Thai have no blanks, so two characters stand for a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\W\d_][^\s\u0e00-\u0e7f\u3040-\u9fff]*")


def words_in(cell: str) -> int:
    """About how many words a cell starts with. Counting stops after some hundreds of characters."""
    return len(_WORD.findall(cell[:500]))


def text_column(records: Iterable[Mapping[str, object]], place: object) -> str:
    """The column called `text`, or else the only one with running text. Errors name the `place`."""
    columns = defaultdict[str, list[str]](list)
    for record in records:
        for key, value in record.items():
            columns[key] += [value] if isinstance(value, str) and value.strip() else []
    if named := [key for key in columns if key.strip().casefold() == "text"]:
        return "text" if "text" in named else named[0]
    words = {key: fmean(map(words_in, cells)) for key, cells in columns.items() if cells}
    usual = [key for key in words if _USUAL.fullmatch(key.casefold()) and words[key] > 1.5]
    phrases = sorted((key for key in words if words[key] >= _PHRASE), key=words.__getitem__, reverse=True)
    found = [key for key in phrases if words[key] >= _PROSE or key in usual] or usual
    if not found and len(phrases) == 1 and words[phrases[0]] > _PHRASE + 0.5:
        found = phrases
    # A catalogue of other files has titles and notes, which are short.
    lists_files = any(cells and all(map(_FILE.fullmatch, cells)) for cells in columns.values())
    if not any(
        key in usual or words[key] >= _LONG or not (lists_files or _LABEL.fullmatch(key.casefold()))
        for key in found
    ):
        problem = f"none of its columns holds running text. It has: {', '.join(columns)[:300]}."
        advice = "Name the text in `corpus.text`, or a table about other files in `corpus.metadata`."
        raise NoTextError(place, None, f"{problem} {advice}")
    if len(found) > 1:
        problem = f"the text may be in {' or '.join(map(repr, found[:8]))}."
        advice = f'Choose with `corpus.text`, as in --set "corpus.text={found[0]}". It takes a list too.'
        raise InputError(place, None, f"{problem} {advice}")
    return found[0]
