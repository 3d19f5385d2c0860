"""A table in a file: its header, its rows with their line numbers, and its cells as numbers."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import dropwhile, islice
from pathlib import Path

from attrs import frozen

from dsmcore._base.runtime import warn
from dsmcore.errors import InputError, did_you_mean
from dsmcore.io.decoding import read_lines
from dsmcore.io.tables.layout import Layout, find_layout
from dsmcore.io.tables.layout import column_key as column_key
from dsmcore.io.tables.numbers import decimal_mark, marks_of, parse_number
from dsmcore.io.tables.records import BLANKS, Row, records, split

SAMPLE_LINES = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;,]*\n?', re.IGNORECASE)
_SEPARATOR_NAMES = {"\t": "tabs", ",": "commas", ";": "semicolons", BLANKS: "spaces"}


@frozen(eq=False)
class Sheet:
    """Iterating reads the rows below the header from the file. Each has `width` cells.

    `header` is empty if the table has none. `start` is the first line that may hold a row.
    Cells are stripped of blanks and byte-order marks, unless `exact` is set.
    """

    path: Path
    encoding: str
    separator: str
    width: int
    header: tuple[str, ...]
    start: int
    exact: bool = False

    def __iter__(self) -> Iterator[Row]:
        for row in self.ragged():
            if len(row.cells) == self.width:
                yield row
            elif row.fits(self.width):
                yield Row(row.line, row.cells[: self.width])
            else:
                between = _SEPARATOR_NAMES.get(self.separator, repr(self.separator))
                found = len(row.cells) if len(row.cells) < self.width else row.extent
                raise self.fault(row, f"expected {self.width} cells separated by {between}, found {found}.")

    def ragged(self) -> Iterator[Row]:
        """The rows whatever their width. A repeated header, as in files joined end to end, is no row."""
        header = list(self.header)
        rows = records(self.path, self._lines(), self.separator, cache(self._needs_quoting), self.exact)
        return (row for row in rows if row.cells != header or self.width == 1)

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that the header has."""
        keys = list(map(column_key, self.header))
        for name in names:
            if keys.count(column_key(name)) > 1 and self.header.count(name) != 1:
                raise InputError(self.path, None, f"two columns are named {name!r}. Rename one.")
            if column_key(name) in keys:
                return self.header.index(name) if name in self.header else keys.index(column_key(name))
        return None

    def column(self, wanted: str | int) -> int:
        """The position of a column that the user gave by its name, or by its number from 1."""
        position = self.find(wanted) if isinstance(wanted, str) else None
        if position is not None:
            return position
        if str(wanted).isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        names = ", ".join(filter(None, self.header[:30]))[:500]
        known = f"The columns are: {names}." if names else f"Its {self.width} columns have no header."
        hint = did_you_mean(str(wanted), self.header)
        raise InputError(self.path, None, f"there is no column {wanted!r}.{hint} {known}")

    def number(self, row: Row, column: int, *, counts: bool = False) -> float:
        """A cell as a finite number. Among whole `counts`, 1.300 may well be a thousand and more."""
        try:
            return parse_number(row.cells[column].strip(), self._count_mark if counts else self.decimal_mark)
        except ValueError as error:
            place = f"column {self.header[column]!r}" if self.header else f"column {column + 1}"
            raise self.fault(row, f"{place}: {error}") from None

    def fault(self, row: Row, problem: str) -> InputError:
        return InputError(self.path, row.line, problem)

    @cached_property
    def decimal_mark(self) -> str | None:
        """Where no number shows the mark, a point is one, unless semicolons or a comma cast doubt on it."""
        cells = self._sample()
        doubtful = self.separator == ";" or any("," in cell and marks_of(cell) for cell in cells)
        return decimal_mark(cells) or (None if doubtful else ".")

    @cached_property
    def _count_mark(self) -> str | None:
        cells = self._sample()
        return decimal_mark(cells) if any(map(str.isdecimal, cells)) else self.decimal_mark

    def _sample(self) -> list[str]:
        return list(islice((cell for row in self.ragged() for cell in row.cells), 50 * SAMPLE_LINES))

    def _lines(self) -> Iterator[tuple[int, str]]:
        lines = read_lines(self.path, self.encoding, exact=self.exact)
        return dropwhile(lambda line: line[0] < self.start, lines)

    def _needs_quoting(self) -> bool:
        """If every line is a whole row as it stands, a lone quote is a character, as in a list of tokens."""
        rows = (Row(number, split(line, self.separator)) for number, line in self._lines())
        whole = self.width > 1 and all(row.fits(self.width) for row in rows if any(row.cells))
        return not whole or self._quotes_texts()

    def _quotes_texts(self) -> bool:
        """A text of two lines with a comma in the first makes each line look whole. Tokens have no blanks."""
        if self.separator not in ",;":
            return False
        found = False
        try:
            for row in records(self.path, self._lines(), self.separator, lambda: True):
                if not row.fits(self.width):
                    return False
                found = found or any("\n" in cell and " " in cell for cell in row.cells)
        except InputError:
            return False
        return found


def read_table(
    path: Path,
    encoding: str = "utf-8",
    *,
    columns: int = 2,
    header: bool | None = None,
    names: Iterable[str] = (),
    separator: str | None = None,
    exact: bool = False,
) -> Sheet:
    """Open a table of at least `columns` columns.

    Unless `header` says, the first row is one if it has a word above a column of numbers, if its first
    cell is empty or, in a table without numbers, if it holds one of `names`.
    """
    lines = list(islice((line for line in read_lines(path, encoding) if line[1].strip()), SAMPLE_LINES))
    if lines and (stated := _SEPARATOR_LINE.fullmatch(lines[0][1])):
        separator, lines = separator or stated[1], lines[1:]
    separator = "\t" if separator in ("\\t", "tab") else separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(path, None, f"the separator must be one character, or `tab`, not {separator!r}.")
    keys = set(map(column_key, names))
    layout = Layout.under(separator, path, lines) if separator else find_layout(path, lines, columns, keys)
    if not layout.body:
        raise InputError(path, None, "the table is empty.")
    if layout.width < columns:
        problem = f"expected at least {columns} columns, separated by tabs, commas, semicolons or spaces"
        raise InputError(path, layout.body[0].line, f"{problem}, but found {layout.width}.")
    top = layout.header(header, keys)
    start = top.line + 1 + sum(cell.count("\n") for cell in top.cells) if top else _first_line(path, layout)
    cells = tuple(top.cells[: layout.width]) if top else ()
    return Sheet(path, encoding, layout.separator, layout.width, cells, start, exact)


def _first_line(path: Path, layout: Layout) -> int:
    """With no header, a line above the table may be a title or a faulty row, so it never goes unmentioned."""
    first = layout.body[0].line
    for row in layout.rows:
        if row.line == first or (row.extent > 1 and (layout.separator != BLANKS or marks_of(row.cells[-1]))):
            return row.line
        if not row.cells[0].startswith("#"):
            warn(f"{path}, line {row.line}: read as a title, not as a row: {' '.join(row.cells)[:60]!r}.")
    return first
