"""Which column of a test set's table plays which part."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from attrs import evolve

from dsmcore._base.runtime import observer
from dsmcore.errors import InputError
from dsmcore.io.tables import Row, column_key, read_table
from dsmcore.io.tables.headings import names_columns, starts_with_header
from dsmcore.io.tables.numbers import MISSING, marks_of

_INDEX_NAMES = {"", "id", "index", "no", "no.", "nr", "unnamed:0"}


class Columns:
    """A table whose columns are claimed one by one: by name if the header has it, else by position."""

    def __init__(
        self,
        path: Path,
        encoding: str,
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
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def words(self, column: int) -> list[str]:
        """The cells of a column in which none may be empty."""
        for row, cell in zip(self.rows, cells := self.cells(column), strict=True):
            if not cell:
                raise self.fault(row, f"column {self.name(column)} is empty.")
        return cells

    def name(self, column: int) -> str:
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
        return len(set(self.cells(column)))

    def is_numeric(self, column: int) -> bool:
        cells = (row.cells[column] for row in self.rows if column < len(row.cells))
        sample = list(islice((cell for cell in cells if cell.lower() not in MISSING), 200))
        return 2 * sum(bool(marks_of(cell)) for cell in sample) > len(sample)

    def fault(self, row: Row, problem: str) -> InputError:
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
    """A test set, where a header must never be scored, whatever it calls the columns."""

    def _starts_with_header(self) -> bool:
        rows = [row.cells for row in self.rows]
        if any(map(self.is_numeric, range(self.sheet.width))):  # A header of words has been found by now.
            return names_columns(rows[0])
        return starts_with_header(rows)
