"""Rows from text with a separator between its cells, and finding which separator that is.

The `csv` module reads quoted cells. Its `Sniffer` is not used: titles and texts mislead it.
"""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, dropwhile, islice
from pathlib import Path

from attrs import frozen

from dsmcore.data.document import column_key
from dsmcore.errors import InputError
from dsmcore.io.decoding import read_lines
from dsmcore.io.tables.layout import Layout, Row

BLANKS = " "
"""As a separator, any run of spaces and tabs."""

_SAMPLE_LINES = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;,]*\n?', re.IGNORECASE)
_SEPARATOR_NAMES = {"\t": "tabs", ",": "commas", ";": "semicolons", BLANKS: "spaces"}
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
csv.field_size_limit(2**31 - 1)  # A cell may hold a whole book.


@frozen
class Delimited:
    """A text file as a source of rows. Cells lose their blanks and byte-order marks, unless it is `exact`."""

    path: Path
    encoding: str | None
    separator: str
    exact: bool = False

    @property
    def separators(self) -> str:
        """What parts the cells, in words."""
        return _SEPARATOR_NAMES.get(self.separator, repr(self.separator))

    def rows(self, start: int, width: int) -> Iterator[Row]:
        """The rows from line `start` on. The `width` that they should have settles what a quote means."""
        quoting = cache(lambda: self._needs_quoting(start, width))
        return _rows(self.path, self._lines(start), self.separator, quoting, self.exact)

    def _lines(self, start: int) -> Iterator[tuple[int, str]]:
        return dropwhile(lambda line: line[0] < start, read_lines(self.path, self.encoding, exact=self.exact))

    def _needs_quoting(self, start: int, width: int) -> bool:
        """If every line is a whole row as it stands, a lone quote is a character, as in a list of tokens."""
        rows = (Row(number, _split(line, self.separator)) for number, line in self._lines(start))
        whole = width > 1 and all(row.fits(width) for row in rows if any(row.cells))
        return not whole or (self.separator in ",;" and self._quotes_texts(start, width))

    def _quotes_texts(self, start: int, width: int) -> bool:
        """A text of two lines with a comma in the first makes each line look whole. Tokens have no blanks."""
        found = False
        try:
            for row in _rows(self.path, self._lines(start), self.separator, lambda: True):
                if not row.fits(width):
                    return False
                found = found or any("\n" in cell and " " in cell for cell in row.cells)
        except InputError:
            return False
        return found


def sample(
    path: Path, encoding: str | None, separator: str | None, columns: int, names: Collection[str]
) -> tuple[str, Layout]:
    """A file's separator and first rows. The user may state the separator, or Excel's line `sep=;` may."""
    lines = list(islice((line for line in read_lines(path, encoding) if line[1].strip()), _SAMPLE_LINES))
    if lines and (stated := _SEPARATOR_LINE.fullmatch(lines[0][1])):
        separator, lines = separator or stated[1], lines[1:]
    separator = "\t" if separator in ("\\t", "tab") else separator
    if separator is None:
        return _best_separator(path, lines, columns, names)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(path, None, f"the separator must be one character, or `tab`, not {separator!r}.")
    return separator, _layout(path, lines, separator)


def _best_separator(
    path: Path, lines: Sequence[tuple[int, str]], columns: int, names: Collection[str]
) -> tuple[str, Layout]:
    """The separator that gives the most rows of one width. Blanks are the last resort, as cells hold them."""
    layouts = {separator: _layout(path, lines, separator) for separator in "\t;,|"}
    wide = [separator for separator, layout in layouts.items() if layout.width >= max(columns, 2)]
    best = max(wide, key=lambda separator: layouts[separator].share, default=None)
    if columns == 1:
        rows = layouts["\t"].rows
        named = any(row.extent == 1 and column_key(row.cells[0]) in names for row in rows[:1])
        if named or best is None or layouts[best].fitting < min(2, len(layouts[best].rows)):
            return "\t", Layout(rows, 1)
        return best, layouts[best]
    blanks = layouts[BLANKS] = _layout(path, lines, BLANKS)
    if best is None:
        return max(layouts.items(), key=lambda pair: (min(pair[1].width, columns), pair[1].share))
    decimal = best == "," and not any(_SEPARATING_COMMA.search(line) for _, line in lines[-9:])
    better = blanks.share >= layouts[best].share if decimal else blanks.share > 2 * layouts[best].share
    return (BLANKS, blanks) if better and blanks.width >= columns else (best, layouts[best])


def _layout(path: Path, lines: Sequence[tuple[int, str]], separator: str) -> Layout:
    """A quote may open a cell or be a character like any other, so both readings are tried."""
    rows: list[Row] = []
    with suppress(InputError):  # The sample may end inside a quoted cell.
        rows.extend(_rows(path, lines, separator, lambda: True))
    quoted, literal = Layout.of(rows), Layout.of(list(_rows(path, lines, separator, lambda: False)))
    regular = quoted.fitting > 1 and quoted.fitting == len(quoted.rows) and quoted.width != literal.width
    return quoted if regular or quoted.share >= literal.share else literal


def _split(line: str, separator: str, exact: bool = False) -> list[str]:
    """The cells of a line in which quotes hide no separator."""
    if separator == BLANKS:
        return list(filter(None, line.strip().replace("\t", " ").split(" ")))
    return line.removesuffix("\n").split(separator) if exact else list(map(str.strip, line.split(separator)))


def _rows(
    path: Path,
    lines: Iterable[tuple[int, str]],
    separator: str,
    quoting: Callable[[], bool],
    exact: bool = False,
) -> Iterator[Row]:
    """The rows that are not empty. `quoting` says whether quotes may hide separators and line ends."""
    lines = iter(lines)
    for number, line in lines:
        if '"' not in line:
            cells = _split(line, separator, exact)
        else:
            if quoting():
                rest = chain([line], (text for _, text in lines))
                cells = _quoted_cells(path, number, rest, separator, exact)
            else:
                cells = list(map(_unquoted, _split(line, separator, exact)))
            cells = cells if exact else list(map(str.strip, cells))
        if any(map(str.strip, cells)):
            yield Row(number, cells)


def _quoted_cells(path: Path, number: int, lines: Iterable[str], separator: str, exact: bool) -> list[str]:
    if separator == BLANKS:
        lines = (line.strip().replace("\t", " ") for line in lines)
    padded = separator == BLANKS or not exact
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True))
    except csv.Error as error:
        problem = 'a quoted cell starts here and does not end properly. Write a quote inside one as "".'
        raise InputError(path, number, problem) from error


def _unquoted(cell: str) -> str:
    found = _QUOTED.fullmatch(cell)
    return found[1].replace('""', '"') if found else cell
