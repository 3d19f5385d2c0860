"""What all vector files have in common: a size, rows of numbers, and keys that should be distinct."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dsmcore.errors import InputError
from dsmcore.stages import Axis, Labels, Space
from dsmcore.toolkit import Array, Matrix, warn

MAX_WORDS = 100_000_000
MAX_DIMENSIONS = 1_000_000
_NUMBER = re.compile(r"[-+]?((\d+(\.\d*|,\d+)?|[.,]\d+)(e[-+]?\d+)?|inf|infinity|nan)", re.I | re.A)
_SIZE = re.compile(r'\s*"?(\d{1,30})"?[ \t,;]+"?(\d{1,30})"?[\s,;]*', re.A)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def is_number(field: str) -> bool:
    return bool(_NUMBER.fullmatch(field.strip()))


def plain_numbers(fields: Sequence[str]) -> Array:
    """Numbers with a decimal point, or a `ValueError`. Python alone would take `1_0` for ten."""
    if "_" in "".join(fields):
        raise ValueError("not a number")
    return np.array(fields, np.float64)


def stated_size(line: str) -> tuple[int, int] | None:
    """The numbers of words and dimensions, if this is word2vec's header."""
    found = _SIZE.fullmatch(line)
    return (int(found[1]), int(found[2])) if found else None


def check_size(path: Path, line: int | None, words: int, dimensions: int) -> None:
    if not (0 < words <= MAX_WORDS and 0 < dimensions <= MAX_DIMENSIONS):
        limits = f"1 to {MAX_WORDS:,} words of 1 to {MAX_DIMENSIONS:,} dimensions"
        problem = f"{words:,} words of {dimensions:,} dimensions are stated, but a file may have {limits}."
        raise InputError(path, line, f"{problem} Is it damaged?")


def check_count(path: Path, stated: int, found: int, line: int | None = None) -> None:
    if stated != found:
        cause = "The file is cut short" if found < stated else "Words were added"
        problem = f"the header states {stated:,} words, but there are {found:,}."
        raise InputError(path, line, f"{problem} {cause}, or the header needs correcting.")


class RowParser:
    """Reads one row at a time, with a decimal point or comma, and says exactly what is wrong with it."""

    def __init__(self, path: Path, width: int) -> None:
        self.path, self.width = path, width
        self._doubtful: tuple[int, str] | None = None
        self._commas_are_decimal = False

    def vector(self, line: int, key: str, fields: Sequence[str]) -> Array:
        if len(fields) != self.width:
            problem = f"{key[:60]!r} has {len(fields):,} numbers, not {self.width:,}."
            raise InputError(self.path, line, f"{problem} The file is damaged or cut short.")
        try:
            numbers = plain_numbers(fields)
        except ValueError:
            numbers = np.array([self._number(line, key, field.strip()) for field in fields])
        with np.errstate(over="ignore"):
            vector = numbers.astype(np.float32)
        if not np.isfinite(vector).all():
            field = fields[int(np.argmin(np.isfinite(vector)))].strip()
            raise InputError(self.path, line, not_finite(key, field))
        return vector

    def finish(self) -> None:
        """Refuse a file in which every comma could as well separate thousands."""
        if self._doubtful and not self._commas_are_decimal:
            line, field = self._doubtful
            problem = f"the comma in {field} may mark decimals or thousands."
            raise InputError(
                self.path, line, f"{problem} Save the numbers with a decimal point and no commas."
            )

    def _number(self, line: int, key: str, field: str) -> float:
        if not is_number(field):
            found = f"{field[:40]!r}" if field else "an empty cell"
            raise InputError(self.path, line, f"{key[:60]!r} has {found} where a number belongs.")
        if _GROUPED.fullmatch(field):
            self._doubtful = self._doubtful or (line, field)
        elif "," in field:
            self._commas_are_decimal = True
        return float(field.replace(",", "."))


def not_finite(key: str, value: object) -> str:
    return f"{key[:60]!r} has the value {value}, which is not a finite 32-bit number. Correct or remove it."


def labelled(path: Path, keys: Sequence[str], matrix: Matrix, columns: Sequence[str] | None = None) -> Space:
    """The space of a file's rows. Published files do repeat keys, so the first of each is kept."""
    if not keys:
        raise InputError(path, None, "there are no vectors in this file.")
    space = Space(matrix, Axis(keys), Axis(columns) if columns else Axis.numbered(matrix.shape[1]))
    distinct = Labels(dict.fromkeys(keys))
    if len(distinct) == len(keys):
        return space
    first = np.unique(distinct.positions(keys), return_index=True)[1]
    again = space.terms.take(np.setdiff1d(np.arange(len(keys)), first))
    examples = ", ".join(repr(key[:60]) for key in again[:5])
    warn(f"{path.name} repeats {len(again):,} of its keys ({examples}). The first vector of each is kept.")
    return space.take(first)
