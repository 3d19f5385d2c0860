"""Which column of a test set's table plays which part."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from attrs import evolve

from dsmcore._base.runtime import observer
from dsmcore.data.document import column_key
from dsmcore.errors import InputError
from dsmcore.io.tables import Row, read_table
from dsmcore.io.tables.numbers import MISSING, marks_of

_INDEX_NAMES = {"", "id", "index", "no", "no.", "nr", "unnamed:0"}
_NAMES = (
    "word|term|item|name|noun|verb|lemma|token|concept|member|example|entity|stimulus|phrase|"
    "class|category|categories|group|label|kind|type|tag|cluster|level|section|domain|field|genre|topic|"
    "text|sentence|document|doc|content|tweet|message|comment|review|sentiment|"
    "first|second|third|fourth|left|right|head|tail|source|target|prime|cue|probe|response|"
    "relation|relationship|rel|relatum|related|condition|question|query|stem|answer|key|gold|expected|"
    "solution|correct|wrong|incorrect|synonym|option|choice|alternative|candidate|distractor|distract|"
    "foil|other|generated|column|col|var|id|wort|klasse|kategorie|gruppe|mot|classe|catégorie|palabra|clase|categoría"
)
_HEADING = re.compile(rf"(?:{_NAMES}){{1,2}}s?[-.]?(?:\d+|[a-d])?|[vx]\d")
_FEWEST_MEMBERS = 3


class Columns:
    """A table whose columns are claimed one by one: by name if the header has it, else by position.

    It has at `least` so many columns. `names` and `header` are as for `read_table`, and `ragged` lets rows
    differ in width. All of the `sheet`'s `rows` are held in memory. Columns are numbered from 0.
    """

    def __init__(
        self,
        path: Path,
        encoding: str | None,
        least: int,
        names: Sequence[str],
        ragged: bool = False,
        header: bool | None = None,
    ) -> None:
        self.sheet = read_table(path, encoding, columns=least, names=names, header=header)
        rows = self.sheet.ragged() if ragged else self.sheet
        self.rows = [Row(row.line, [normalize("NFC", cell) for cell in row.cells]) for row in rows]
        if self.rows and header is None and not self.sheet.header and self._starts_with_header():
            top, *self.rows = self.rows
            self.sheet = evolve(self.sheet, header=tuple(top.cells), start=top.line + 1)
            self.rows = [row for row in self.rows if row.cells != top.cells]
        if not self.rows:
            raise InputError(path, None, "the table has a header, but no items.")
        known = len(set(map(column_key, names)).intersection(map(column_key, self.sheet.header)))
        # Among nothing but words, a single usual name may well belong to an item.
        if self.sheet.header and known < (1 if any(map(self.is_numeric, range(self.sheet.width))) else 2):
            observer().noted(f"{path}: {' '.join(self.sheet.header)[:80]!r} is read as the header.")
        self._free = [place for place in range(self.sheet.width) if any(self.cells(place))]
        if len(self._free) > least and self._is_index(self._free[0]):
            del self._free[0]

    def cells(self, column: int) -> list[str]:
        """A column's cells, with "" where a row is too short."""
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def words(self, column: int) -> list[str]:
        """The cells of a column in which none may be empty."""
        for row, cell in zip(self.rows, cells := self.cells(column), strict=True):
            if not cell:
                raise self.fault(row, f"column {self.name(column)} is empty.")
        return cells

    def name(self, column: int) -> str:
        """A column's heading, or else its number from 1."""
        return "".join(self.sheet.header[column : column + 1]) or str(column + 1)

    def named(self, *names: str, chosen: str | None = None) -> int | None:
        """Claim the column that the user chose, else the first that has one of the usual names."""
        column = self.sheet.find(*names) if chosen is None else self.sheet.column(chosen)
        return None if column is None else self.claim(column, "")

    def matching(self, pattern: re.Pattern[str]) -> list[int]:
        """Claim the unclaimed columns whose whole names match, in the order of their names."""
        names = sorted((column_key(name), place) for place, name in enumerate(self.sheet.header))
        return [
            self.claim(place, "") for name, place in names if place in self._free and pattern.fullmatch(name)
        ]

    def free(self, *, numeric: bool) -> list[int]:
        """The unclaimed columns of numbers, or of words."""
        return [place for place in self._free if self.is_numeric(place) == numeric]

    def claim(self, column: int | None, what: str) -> int:
        """`column` if it has been found, else the first unclaimed column of words."""
        if column is None:
            if not (free := self.free(numeric=False)):
                raise self.fault(self.rows[0], f"there is no column for {what}.")
            column = free[0]
        self._free = [place for place in self._free if place != column]
        return column

    def variety(self, column: int) -> int:
        """How many different values a column has."""
        return len(set(self.cells(column)))

    def is_numeric(self, column: int) -> bool:
        """Whether most of a column's first values are numbers."""
        cells = (row.cells[column] for row in self.rows if column < len(row.cells))
        sample = list(islice((cell for cell in cells if cell.lower() not in MISSING), 200))
        return 2 * sum(bool(marks_of(cell)) for cell in sample) > len(sample)

    def fault(self, row: Row, problem: str) -> InputError:
        """The error to raise for a `problem` in a row."""
        return self.sheet.fault(row, problem)

    def _starts_with_header(self) -> bool:
        """Whether the first row is a header, though it has none of the names that were asked for."""
        return False

    def _is_index(self, column: int) -> bool:
        if self.sheet.header and column_key(self.sheet.header[column]) in _INDEX_NAMES:
            return True
        cells = self.cells(column)
        return all(cell.removesuffix(".").isdecimal() for cell in cells) and len(set(cells)) == len(cells)


class ItemColumns(Columns):
    """The `Columns` of a test set. It knows more headers, as one must never be scored as an item."""

    def _starts_with_header(self) -> bool:
        rows = [row.cells for row in self.rows]
        if any(map(self.is_numeric, range(self.sheet.width))):  # A header of words has been found by now.
            return names_columns(rows[0])
        columns = zip(*rows, strict=False)
        return names_columns(rows[0]) or any(_stands_apart([*map(str.lower, column)]) for column in columns)


def names_columns(cells: Sequence[str]) -> bool:
    """Whether each cell is a usual name for a column, or the cells just count the columns."""
    keys = [column_key(cell) for cell in cells if cell]
    counting = [[str(n + start) for n in range(len(keys))] for start in (0, 1)]
    return keys in (*counting, list("abcd")) or all(map(_HEADING.fullmatch, keys))


def _stands_apart(column: Sequence[str]) -> bool:
    """Whether the first cell has a value of its own, above a column of a few labels."""
    below = Counter(column[1:])
    few = 1 < len(below) <= 2 * len(column) ** 0.5 and min(below.values()) >= _FEWEST_MEMBERS
    return few and bool(column[0]) and column[0] not in below
