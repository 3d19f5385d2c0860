"""Metadata as numbers and dates. dateutil parses the dates, and Babel knows the months' names."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import date, datetime
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from dsmcore.errors import DsmError

LIBRARIES = "python-dateutil", "babel"
"""Those whose versions may change how a date is read."""
_LANGUAGES = "en", "de", "fr", "es", "it", "pt", "nl", "da", "nb", "sv", "fi", "pl", "cs", "ru"

_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+|,(?!\d{3}$)\d+)?|\.\d+)(?:e[-+]?\d+)?")
_TIME = re.compile(r"(?:(?<=\d)t|(?<!\d))\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[a-z]{0,4} ?[-+]\d\d:?\d\d)?")
_YEAR = re.compile(r"(?<![\d+])(?!0000)\d{4}(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)\d{4}([./-])\d\d?\1\d\d?(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4})(?!\d)")
_COMPACT = re.compile(r"[12]\d{3}[01]\d[0-3]\d")
_MONTH_DOT_YEAR = re.compile(r"(?:0?[1-9]|1[0-2])\.(?:1[4-9]|20)\d\d")
_BEFORE_CHRIST = re.compile(r"^-\d|(?<![a-z])b\.?c\.?e?\b|\bv\. ?chr")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST = 80


class Days(NamedTuple):
    """A date, as the `first` and `last` day that it may mean. `March 1850` covers 31 days."""

    first: date
    """The earliest day."""
    last: date
    """The latest day."""

    @classmethod
    def of_year(cls, year: int) -> "Days":
        """The whole of a year from 1 to 9999."""
        return cls(date(year, 1, 1), date(year, 12, 31))


Quantity: TypeAlias = float | Days | None


def quantities(column: Sequence[str], name: str) -> list[Quantity]:
    """Each value of a column of metadata as a number, as `Days`, or as None if it is neither.

    A bare year is a number, and a timestamp is the day that it names. Where the other values do not show
    whether 03/04/2001 is in March or April, a DsmError names the column by its `name`.
    """
    distinct = dict.fromkeys(column)
    read = notation(distinct, name)
    known = {value: read(value) for value in distinct}
    return [known[value] for value in column]


def readings(value: str) -> tuple[Quantity, ...]:
    """What one value may mean, without the rest of its column. There are two readings at most."""
    text = _plain(value)
    if _NUMBER.fullmatch(text):
        dated = _COMPACT.fullmatch(text) or _MONTH_DOT_YEAR.fullmatch(text)
        number, days = float(text.replace(",", ".")), dated and _parsed(text.replace(".", "/"))
        return (number, days) if days else (number,)
    return _dates(text) if len(text) <= _LONGEST else (None,)


def notation(column: Collection[str], name: str) -> Callable[[str], Quantity]:
    """A function that reads values in the way that all those in `column` agree on."""
    texts = {_plain(value): value for value in column}
    numbers = (text for text in texts if _NUMBER.fullmatch(text) and not _YEAR.fullmatch(text))
    numbers_are_dates = all(len(readings(text)) == 2 for text in numbers)  # As 20010304 and 03.2001 are.
    shown: dict[bool, str] = {}
    for text, value in texts.items():
        found = _YEAR_LAST.search(text)
        if found and min(int(found[1]), int(found[2])) <= 12 < max(int(found[1]), int(found[2])):
            shown.setdefault(int(found[1]) > 12, value)

    def read(value: str) -> Quantity:
        own = readings(value)
        if len(own) == 1 or isinstance(own[0], float):
            return own[-1] if numbers_are_dates else own[0]
        if len(shown) == 1:
            return own[True in shown]
        reason = (
            f"it has both {shown[True]!r} and {shown[False]!r}" if shown else "no other value shows which"
        )
        problem = f"{value!r} in {name!r} may have the day or the month first, and {reason}."
        raise DsmError(f"{problem} Write the dates as in 2001-04-03, or go by whole years.")

    return read


def _plain(value: str) -> str:
    """Without the time of day, a column of timestamps has few distinct values to parse."""
    text = value.strip().casefold()
    return _TIME.sub(" ", text) if ":" in text else text


@lru_cache(1 << 17)
def _dates(text: str) -> tuple[Days | None, ...]:
    """With the month first, and with the day first if that differs. A year must have four digits."""
    if not (year := _YEAR.search(text)) or _BEFORE_CHRIST.search(text):
        return (None,)
    if found := _YEAR_FIRST.search(text):
        parsed = [_parsed(found[0])]
    elif found := _YEAR_LAST.search(text):
        parsed = [_parsed("/".join(found.groups()), day_first) for day_first in (False, True)]
    else:
        parsed = [_parsed(_in_english(text))]
    # dateutil would fill in a century, and take 0050 for 2050.
    sound = [days for days in parsed if days and f"{days.first.year:04}" in text]
    return tuple(dict.fromkeys(sound)) or (Days.of_year(int(year[0])),)


def _in_english(text: str) -> str:
    """The numbers and the month's name. Among other words, as in `week 3, 2001`, a number is no month."""
    if not (words := _WORD.findall(text)):
        return text
    months, numbers = [_months()[word] for word in words if word in _months()], re.findall(r"\d+", text)
    if len(months) == len(numbers) == 2 and words[0] == "mar":  # Tuesday, in `mar. 3 avril 2001`.
        del months[0]
    return " ".join([*months, *numbers]) if len(months) == 1 else ""


def _parsed(text: str, day_first: bool = False) -> Days | None:
    from dateutil.parser import parse

    try:
        ends = datetime(4, 1, 1), datetime(4, 12, 31)  # What the text does not state comes from these.
        return Days(*(parse(text, default=end, dayfirst=day_first).date() for end in ends))
    except (ValueError, OverflowError):
        return None


@cache
def _months() -> dict[str, str]:
    """The English name for each name of a month. The earlier language wins where two differ."""
    from babel.dates import get_month_names

    english = get_month_names(locale="en")
    return {
        name.casefold().rstrip("."): english[number]
        for language in reversed(_LANGUAGES)
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }
