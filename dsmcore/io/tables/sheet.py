"""A table in a file: its header, its rows with their line numbers, and its cells as numbers."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from attrs import frozen

from dsmcore._base.runtime import warn
from dsmcore.data.document import column_key
from dsmcore.errors import InputError, NoTextError, did_you_mean
from dsmcore.io.tables.delimited import BLANKS, Delimited, sample
from dsmcore.io.tables.layout import Layout, Row
from dsmcore.io.tables.numbers import decimal_mark, marks_of, parse_number
from dsmcore.io.tables.workbooks import Worksheet, is_workbook, worksheets

_SAMPLE_CELLS = 10_000


@frozen(eq=False)
class Sheet:
    """A table that `read_table` has opened. Iterating reads its rows from the file."""

    source: Delimited | Worksheet
    """What yields the rows. It alone knows how the file spells them."""
    width: int
    """The number of columns."""
    header: tuple[str, ...]
    """The columns' names. It is empty if the table has none."""
    start: int
    """The first line that may hold a row."""
    is_open: bool = False
    """Whether the header says that rows go on beyond its last column. The cells there are left out."""

    @property
    def path(self) -> Path:
        """The table's file."""
        return self.source.path

    @property
    def place(self) -> Path | str:
        """What messages call the table: its file, and in a workbook its sheet too."""
        return f"{self.path}, sheet {self.source.name!r}" if isinstance(self.source, Worksheet) else self.path

    def __iter__(self) -> Iterator[Row]:
        for row in self.ragged():
            if len(row.cells) == self.width:
                yield row
            elif row.fits(self.width) or (self.is_open and len(row.cells) > self.width):
                yield Row(row.line, row.cells[: self.width])
            else:
                between = self.source.separators
                found = len(row.cells) if len(row.cells) < self.width else row.extent
                raise self.fault(row, f"expected {self.width} cells separated by {between}, found {found}.")

    def ragged(self) -> Iterator[Row]:
        """The rows whatever their width. A repeated header, as in files joined end to end, is no row."""
        header = list(self.header)
        rows = self.source.rows(self.start, self.width)
        return (row for row in rows if row.cells != header or self.width == 1)

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that the header has, or None."""
        keys = list(map(column_key, self.header))
        for name in names:
            if keys.count(column_key(name)) > 1 and self.header.count(name) != 1:
                raise InputError(self.place, None, f"two columns are named {name!r}. Rename one.")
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
        raise InputError(self.place, None, f"there is no column {wanted!r}.{hint} {known}")

    def number(self, row: Row, column: int, *, counts: bool = False) -> float:
        """A cell as a finite number. Among whole `counts`, 1.300 may well be a thousand and more."""
        try:
            return parse_number(row.cells[column].strip(), self._count_mark if counts else self.decimal_mark)
        except ValueError as error:
            place = f"column {self.header[column]!r}" if self.header else f"column {column + 1}"
            raise self.fault(row, f"{place}: {error}") from None

    def fault(self, row: Row, problem: str) -> InputError:
        """The error to raise for a `problem` in a row. It names the file and the line."""
        return InputError(self.place, row.line, problem)

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark that the numbers show. Else a point, or None if semicolons or a comma cast doubt."""
        cells = self._sample()
        doubtful = self.source.separator == ";" or any("," in cell and marks_of(cell) for cell in cells)
        return decimal_mark(cells) or (None if doubtful else ".")

    @cached_property
    def _count_mark(self) -> str | None:
        cells = self._sample()
        return decimal_mark(cells) if any(map(str.isdecimal, cells)) else self.decimal_mark

    def _sample(self) -> list[str]:
        return list(islice((cell for row in self.ragged() for cell in row.cells), _SAMPLE_CELLS))


def read_table(
    path: Path,
    encoding: str | None = None,
    *,
    columns: int = 2,
    header: bool | None = None,
    names: Iterable[str] = (),
    separator: str | None = None,
    exact: bool = False,
    sheet: str | None = None,
) -> Sheet:
    """Open a table of at least `columns` columns.

    Unless `header` says, the first row is one if it has a word above a column of numbers, if its first
    cell is empty or, in a table without numbers, if it holds one of `names`. The `separator` is judged
    unless it is given. With `exact`, cells keep the blanks around them. Of a workbook it opens the
    `sheet` of that name, or else the only one that is such a table.
    """
    keys = set(map(column_key, names))
    if is_workbook(path):
        source = _only_table(path, _named(path, worksheets(path, exact), sheet), columns)
        return _opened(source, source.layout, columns, header, keys)
    separator, layout = sample(path, encoding, separator, columns, keys)
    return _opened(Delimited(path, encoding, separator, exact), layout, columns, header, keys)


def read_tables(
    path: Path, encoding: str | None, header: bool | None, names: Iterable[str], sheet: str | None
) -> dict[str, Sheet]:
    """Open each sheet of a workbook that is not empty, or just `sheet`, and return them by name.

    Any other file gives one table. The arguments are as for `read_table`.
    """
    if not is_workbook(path):
        return {"": read_table(path, encoding, columns=1, header=header, names=names)}
    keys = set(map(column_key, names))
    return {
        own.name: _opened(own, own.layout, 1, header, keys) for own in _named(path, worksheets(path), sheet)
    }


def _named(path: Path, sheets: list[Worksheet], name: str | None) -> list[Worksheet]:
    chosen = [sheet for sheet in sheets if name is None or sheet.name.casefold() == name.casefold()]
    if sheets and not chosen:
        known = ", ".join(sheet.name for sheet in sheets)
        raise InputError(path, None, f"there is no sheet {name!r} with anything in it. It has: {known}.")
    return chosen


def _only_table(path: Path, sheets: list[Worksheet], columns: int) -> Worksheet:
    """A sheet of notes is narrower than the table, or has one row."""
    if not sheets:
        raise InputError(path, None, "the workbook is empty.")
    tables = [own for own in sheets if sum(row.extent >= columns for row in own.filled) > 1] or sheets
    if len(tables) > 1:
        problem = f"the sheets {' and '.join(repr(own.name) for own in tables)} could each be the table."
        advice = "Save the one you want as a file of its own. For metadata, set `corpus.metadata_sheet`."
        raise InputError(path, None, f"{problem} {advice}")
    if others := [repr(own.name) for own in sheets if own is not tables[0]]:
        warn(f"{path}: the sheet {tables[0].name!r} is read, and not {' or '.join(others)}.")
    return tables[0]


def _opened(
    source: Delimited | Worksheet, layout: Layout, columns: int, header: bool | None, keys: Collection[str]
) -> Sheet:
    path = source.path
    if not layout.body:
        raise NoTextError(path, None, "the table is empty.")
    if layout.width < columns:
        problem = f"expected at least {columns} columns, separated by tabs, commas, semicolons or spaces"
        raise InputError(path, layout.body[0].line, f"{problem}, but found {layout.width}.")
    if header is not False and (top := layout.open_header(keys)):
        return Sheet(source, len(top.cells), tuple(top.cells), top.line + 1, is_open=True)
    if (top := layout.header(header, keys)) is None:
        return Sheet(source, layout.width, (), _first_line(path, layout, source.separator == BLANKS))
    breaks = sum(cell.count("\n") for cell in top.cells) if isinstance(source, Delimited) else 0
    return Sheet(source, layout.width, tuple(top.cells[: layout.width]), top.line + 1 + breaks)


def _first_line(path: Path, layout: Layout, spaced: bool) -> int:
    """Where a table with no header starts. A title above it may be a faulty row, so it is mentioned."""
    first = layout.body[0].line
    for row in layout.rows:
        if row.line == first or (row.extent > 1 and (not spaced or marks_of(row.cells[-1]))):
            return row.line
        if not row.cells[0].startswith("#"):
            warn(f"{path}, line {row.line}: read as a title, not as a row: {' '.join(row.cells)[:60]!r}.")
    return first
