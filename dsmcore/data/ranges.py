"""Ranges of numbers and of dates, as `where` states them."""

import re

from attrs import frozen

from dsmcore.data.dates import Days, Quantity, readings
from dsmcore.errors import DsmError

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")
_RANGE = re.compile(r"([\d.-]*?) *\.\. *([\d.-]*)|(\d{4}) *[-–] *(\d{4})")


@frozen
class Range:
    """From `low` to `high`, with both included. An open end is None.

    A `single` year, month or day is a range too, but covers only the dates that name a month.
    """

    low: Quantity
    high: Quantity
    single: bool = False

    @classmethod
    def of(cls, key: str, text: str, required: bool = False) -> "Range | None":
        """The range that a value under `where.key` states, if it states one."""
        if found := _RANGE.fullmatch(text):
            ends = [end for end in found.groups() if end is not None]
            if all(_bound(end) is not None for end in ends if end):
                return cls(_bound(ends[0]), _bound(ends[1]))
        if found or required:
            raise DsmError(f"where.{key}: a range runs between numbers, or dates such as 1945-05-08.")
        bound = _bound(text) if _DATE.fullmatch(text) else None
        return None if bound is None else cls(bound, bound, single=True)

    @property
    def may_be_of_dates(self) -> bool:
        """Whether each end is a date, or a number that looks like a year."""
        return all(
            end is None or isinstance(end, Days) or 1000 <= end <= 2200 for end in (self.low, self.high)
        )

    def covers(self, value: Quantity) -> bool | None:
        """Whether the value lies inside. None if it is no number or date, or a date that lies partly so."""
        if self.single and not (isinstance(value, Days) and value != Days.of_year(value.first.year)):
            return False
        if value is None:
            return None
        answers = _reaches(value, self.low, 1), _reaches(value, self.high, -1)
        return False if False in answers else None if None in answers else True


def _bound(text: str) -> Quantity:
    if _NUMBER.fullmatch(text):
        return float(text)
    days = readings(text)[0] if _DATE.fullmatch(text) else None
    return days if isinstance(days, Days) and days.first.isoformat().startswith(text) else None


def _reaches(value: float | Days, bound: Quantity, direction: int) -> bool | None:
    """Whether a value is at the bound or beyond it, upwards for the `direction` 1 and downwards for -1."""
    if bound is None:
        return True
    if not isinstance(bound, Days):
        if isinstance(value, Days):  # The bound is a year, or a day written as 19450508.
            value = value.first.year if bound < 10**7 else int(value.first.isoformat().replace("-", ""))
        return direction * (value - bound) >= 0
    if not isinstance(value, Days):
        if not (value.is_integer() and 1 <= value <= 9999):
            return None
        value = Days.of_year(int(value))
    first, last = (day >= bound.first if direction > 0 else day <= bound.last for day in value)
    return first if first == last else None
