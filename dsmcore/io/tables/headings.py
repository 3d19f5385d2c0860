"""Telling a header from an item, in a test set that has nothing but words."""

import re
from collections import Counter
from collections.abc import Sequence

from dsmcore.io.tables.layout import column_key

_NAMES = (
    "word|term|item|name|noun|verb|lemma|token|concept|member|example|entity|stimulus|phrase|"
    "class|category|categories|group|label|kind|type|tag|cluster|level|section|domain|field|genre|topic|"
    "text|sentence|document|doc|content|tweet|message|comment|review|sentiment|"
    "first|second|third|fourth|left|right|head|tail|source|target|prime|cue|probe|response|"
    "relation|relationship|rel|relatum|related|condition|question|query|stem|answer|key|gold|expected|"
    "solution|correct|wrong|incorrect|synonym|option|choice|alternative|candidate|distractor|foil|other|"
    "column|col|var|id|wort|klasse|kategorie|gruppe|mot|classe|catégorie|palabra|clase|categoría"
)
_HEADING = re.compile(rf"(?:{_NAMES}){{1,2}}s?[-.]?(?:\d+|[a-d])?|[vx]\d")
_FEWEST_MEMBERS = 3


def names_columns(cells: Sequence[str]) -> bool:
    """Whether each cell is a usual name for a column, or the cells just count the columns."""
    keys = [column_key(cell) for cell in cells if cell]
    counting = [[str(n + start) for n in range(len(keys))] for start in (0, 1)]
    return keys in (*counting, list("abcd")) or all(map(_HEADING.fullmatch, keys))


def starts_with_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row names columns, or has a value of its own above a column of a few labels."""
    columns = zip(*rows, strict=False)
    return names_columns(rows[0]) or any(_stands_apart([*map(str.lower, column)]) for column in columns)


def _stands_apart(column: Sequence[str]) -> bool:
    below = Counter(column[1:])
    few = 1 < len(below) <= 2 * len(column) ** 0.5 and min(below.values()) >= _FEWEST_MEMBERS
    return few and bool(column[0]) and column[0] not in below
