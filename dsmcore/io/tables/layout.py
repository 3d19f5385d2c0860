"""Finding a table's width, title and header in its first rows, whatever kind of file they come from."""

from collections import Counter
from collections.abc import Collection
from statistics import median_low
from typing import NamedTuple

from attrs import frozen

from dsmcore.data.document import column_key
from dsmcore.io.tables.numbers import MISSING, marks_of


class Row(NamedTuple):
    """One row of a table."""

    line: int
    """The number of the line that it starts on."""
    cells: list[str]
    """Its cells, as text."""

    @property
    def extent(self) -> int:
        """How many cells there are up to the last filled one."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)

    def fits(self, width: int) -> bool:
        """Whether the row has `width` cells, and only empty ones beyond them."""
        return len(self.cells) >= width and not any(self.cells[width:])


@frozen
class Layout:
    """The first rows of a table, and the width that most of them have."""

    rows: list[Row]
    width: int

    @classmethod
    def of(cls, rows: list[Row]) -> "Layout":
        lengths = Counter(len(row.cells) for row in rows)
        usual = max(lengths, key=lambda n: (n > 1, lengths[n], n), default=0)
        return cls(rows, max((row.extent for row in rows if len(row.cells) == usual), default=0))

    @property
    def fitting(self) -> int:
        return sum(row.fits(self.width) for row in self.rows)

    @property
    def share(self) -> float:
        return self.fitting / max(len(self.rows), 1)

    @property
    def body(self) -> list[Row]:
        """The rows below any title, which is narrower or emptier than they are."""
        full = [row for row in self.rows if row.fits(self.width)]
        usual = median_low([row.extent for row in full[len(full) // 2 :]] or [0])
        return [row for row in full if row.extent >= usual]

    def header(self, stated: bool | None, names: Collection[str]) -> Row | None:
        """The row that names the columns. `stated` is the user's word on whether there is one."""
        body = self.body
        if stated is False or not body:
            return None
        first, numeric = body[0], self._numeric_columns(body[1:])
        if len(body) > 1 and (stated or numeric) and self._names(body[1], numeric, names):
            known = [self._names(row, [], names) for row in body[:2]]
            if known == [False, True] or (numeric and body[1].line > first.line + 1):
                return body[1]  # The first row is a title that happens to be as wide as the table.
        if self._names(first, numeric, names):
            return first
        above = next((row for row in self.rows if row.line == first.line - 1), None)
        if above and self._lacks_corner(above, first):
            return Row(above.line, ["", *above.cells])
        return first if stated or (not first.cells[0] and all(row.cells[0] for row in body[1:])) else None

    def open_header(self, names: Collection[str]) -> Row | None:
        """A header that starts with a known name, and whose last, such as `scores..`, covers all the rest."""
        named = next((row for row in self.rows if column_key(row.cells[0]) in names), None)
        if named and named.extent < self.width and named.cells[named.extent - 1].endswith(("..", "…")):
            return Row(named.line, named.cells[: named.extent])
        return None

    def _numeric_columns(self, rows: list[Row]) -> list[int]:
        columns = ([row.cells[place] for row in rows[-9:]] for place in range(self.width))
        return [i for i, cells in enumerate(columns) if 2 * sum(map(bool, map(marks_of, cells))) > len(cells)]

    def _names(self, row: Row, numeric: list[int], names: Collection[str]) -> bool:
        """Whether a row names columns: it has a word above numbers or, with no numbers, a known name."""
        if numeric:
            cells = [row.cells[place] for place in numeric]
            return any(map(_is_word, cells)) and not any(map(marks_of, cells))
        return any(column_key(cell) in names for cell in row.cells)

    def _lacks_corner(self, above: Row, first: Row) -> bool:
        """R writes no cell above the row names."""
        short = self.width > 2 and len(above.cells) == above.extent == self.width - 1
        return short and all(map(_is_word, above.cells)) and any(map(marks_of, first.cells))


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and cell.lstrip("#(_ ")[:1].isalpha()
