"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset(["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf"])
"""How tables say that a number is missing, in lower case."""
_GAPS = str.maketrans("−", "-", " \xa0\u202f'’")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN = {
    point: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{group} \xa0\u202f'’]\d{{3}})+|\d+)(?:[{point}]\d*)?|[{point}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}


def marks_of(cell: str) -> list[str]:
    """The decimal marks under which a cell is a number."""
    return [mark for mark, written in _WRITTEN.items() if written.fullmatch(cell.replace("−", "-"))]


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that all the numbers agree on, if any of them shows it."""
    shown = {marks[0] for marks in map(marks_of, cells) if len(marks) == 1}
    return shown.pop() if len(shown) == 1 else None


def parse_number(cell: str, mark: str | None) -> float:
    """A finite number, or a `ValueError` that says what is wrong. `mark` settles `1,234` and `1.234`."""
    if cell.isascii() and cell.isdigit() and len(cell) < 16:
        return float(cell)
    marks = marks_of(cell)
    if not marks:
        raise ValueError(f"expected a number, not {cell[:60]!r}." if cell else "a number is missing.")
    if _EITHER.fullmatch(cell) and mark is None:
        problem = "may have a decimal mark or a thousands separator. Save the numbers without separators"
        raise ValueError(f"{cell!r} {problem}, or with another number of decimals.")
    point = mark if mark in marks else marks[0]
    number = float(cell.translate(_GAPS).replace("," if point == "." else ".", "").replace(",", "."))
    if not math.isfinite(number):
        raise ValueError(f"{cell[:60]!r} is too large a number.")
    return number
