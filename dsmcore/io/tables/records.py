"""From lines to rows of cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from dsmcore.errors import InputError

BLANKS = " "
"""As a separator, any run of spaces and tabs."""

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
csv.field_size_limit(2**31 - 1)  # A cell may hold a whole book.


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """How many cells there are up to the last filled one."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)

    def fits(self, width: int) -> bool:
        return len(self.cells) >= width and not any(self.cells[width:])


def split(line: str, separator: str, exact: bool = False) -> list[str]:
    """The cells of a line in which quotes hide no separator."""
    if separator == BLANKS:
        return list(filter(None, line.strip().replace("\t", " ").split(" ")))
    return line.removesuffix("\n").split(separator) if exact else list(map(str.strip, line.split(separator)))


def records(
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
            cells = split(line, separator, exact)
        else:
            if quoting():
                rest = chain([line], (text for _, text in lines))
                cells = _quoted_cells(path, number, rest, separator, exact)
            else:
                cells = list(map(_unquoted, split(line, separator, exact)))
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
