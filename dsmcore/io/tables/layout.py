"""What the first lines of a table say about its separator, width, title and header."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median_low

from attrs import frozen

from dsmcore.errors import InputError
from dsmcore.io.tables.numbers import MISSING, marks_of
from dsmcore.io.tables.records import BLANKS, Row, records

DELIMITERS = "\t;,|"
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")


def column_key(name: str) -> str:
    """Column names are equal whatever their case, and whether or not blanks or `_` part their words."""
    return re.sub(r"[\s_]+", "", name.casefold()).lstrip("#")


@frozen
class Layout:
    """The first rows under one separator, and the width that most of them have."""

    separator: str
    rows: list[Row]
    width: int

    @classmethod
    def under(cls, separator: str, path: Path, lines: Sequence[tuple[int, str]]) -> "Layout":
        """A quote may open a cell or be a character like any other, so both readings are tried."""

        def reading(quoting: bool) -> Layout:
            rows: list[Row] = []
            with suppress(InputError):  # The sample may end inside a quoted cell.
                rows.extend(records(path, lines, separator, lambda: quoting))
            lengths = Counter(len(row.cells) for row in rows)
            usual = max(lengths, key=lambda n: (n > 1, lengths[n], n), default=0)
            return cls(separator, rows, max((r.extent for r in rows if len(r.cells) == usual), default=0))

        quoted, literal = reading(True), reading(False)
        regular = quoted.fitting > 1 and quoted.fitting == len(quoted.rows) and quoted.width != literal.width
        return quoted if regular or quoted.share >= literal.share else literal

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


def find_layout(path: Path, lines: Sequence[tuple[int, str]], columns: int, names: Collection[str]) -> Layout:
    """The separator that gives the most rows of one width. Blanks are the last resort, as cells hold them."""
    layouts = [Layout.under(separator, path, lines) for separator in DELIMITERS]
    wide = [layout for layout in layouts if layout.width >= max(columns, 2)]
    best = max(wide, key=lambda layout: layout.share, default=None)
    if columns == 1:
        single = Layout("\t", layouts[0].rows, 1)
        named = any(row.extent == 1 and column_key(row.cells[0]) in names for row in single.rows[:1])
        return single if named or best is None or best.fitting < min(2, len(best.rows)) else best
    blanks = Layout.under(BLANKS, path, lines)
    if best is None:
        return max([*layouts, blanks], key=lambda layout: (min(layout.width, columns), layout.share))
    decimal = best.separator == "," and not any(_SEPARATING_COMMA.search(line) for _, line in lines[-9:])
    better = blanks.share >= best.share if decimal else blanks.share > 2 * best.share
    return blanks if better and blanks.width >= columns else best
