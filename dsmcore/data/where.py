"""`where`, in a spec or a query: choosing documents, or rows of counts, by their metadata."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, TypeAlias
from unicodedata import normalize

from dsmcore._base.runtime import warn
from dsmcore.data.dates import Days, Quantity, notation, readings
from dsmcore.data.ranges import Range
from dsmcore.errors import DsmError, did_you_mean

Value: TypeAlias = str | bool | float
Wanted: TypeAlias = Mapping[str, Value] | tuple[Value, ...]

NAME = "document"
"""Under `where`, this stands for a document's name, unless its metadata has such a key."""
_WHOLE = re.compile(r"^(-?\d+)\.0+$")
_NAME_OF_DATES = re.compile(
    r"(?<![a-z])(pub)?(dat[eu]m?|datetime|timestamp|year|jahr|année|fecha|created|published|posted|utc)(?![a-z])"
)
_NAME_OF_TIMES = re.compile(r"time(?![a-z])")
_LAST_YEAR, _LONGEST_DURATION = 9999, 10**8


def comparable(value: Value) -> str:
    """One spelling for `1990`, `1990.0` and `"1990"`, and for `Whig` and `whig`."""
    text = normalize("NFC", str(value).strip().casefold())
    return _WHOLE.sub(r"\1", text) if text.endswith("0") else text


def members(value: str) -> list[str]:
    """The members of a list, which metadata holds as JSON, or else the value itself."""
    if value.startswith("["):
        with suppress(ValueError, RecursionError):
            return [str(item) for item in json.loads(value) if item is not None]
    return [value]


class Condition:
    """Holds for a value that is listed, fits a pattern with `*`, or lies in a range or a listed date."""

    def __init__(self, key: str, wanted: Wanted) -> None:
        if isinstance(wanted, Mapping):
            if not wanted or wanted.keys() - {"from", "to"}:
                raise DsmError(f"where.{key}: a range has the keys `from` and `to`, or one of them.")
            wanted = (f"{comparable(wanted.get('from', ''))}..{comparable(wanted.get('to', ''))}",)
            Range.of(key, str(wanted[0]), required=True)
        self.key, self.values = key, {comparable(value) for value in wanted}
        self.ranges = {value: found for value in self.values if (found := Range.of(key, value))}
        self._patterns = {value: value.replace("[", "[[]") for value in self.values if "*" in value}
        self._answers: dict[str, bool] = {}
        self.column: Callable[[], Iterable[str]] = self._answers.keys
        """Gives all the values that there are, if a date cannot be read without them."""
        self._covered: dict[tuple[str, tuple[Quantity, ...]], set[bool | None]] = {}
        self._read: Callable[[str], Quantity] | None = None
        self._met: set[str] = set()
        self._unclear: str | None = None
        self._words = re.sub("(?<=[a-z])(?=[A-Z])", " ", key).casefold()
        self._has_dates = bool(_NAME_OF_DATES.search(self._words))
        self._serial: str | None = None
        if self._has_dates:  # Here `c. 1850` is surely a date in 1850, and not a title or a code.
            self.ranges = {value: Range(own.low, own.high) for value, own in self.ranges.items()}

    def holds(self, value: str) -> bool:
        """Whether a value of the metadata meets it."""
        if value not in self._answers:
            self._answers[value] = self._judge(value)
        return self._answers[value]

    def doubts(self) -> Iterable[str]:
        """What the values seen so far suggest is a mistake."""
        if unmet := sorted(self.values - self._met):
            seen = {comparable(item): item for value in self._answers for item in members(value)}
            known = ", ".join(sorted(filter(None, seen.values()))[:12])[:300]
        for value in unmet:
            near = "" if value in self.ranges else did_you_mean(value, seen)
            hint = near or f" Its values include: {known}."
            hint = " Write a range as 1845.. or ..1900." if value.startswith(("<", ">")) else hint
            if "," in value and all(comparable(part) in seen for part in value.split(",")):
                hint = " For several values, give a list, or repeat the option."
            yield f"{self.key} is never {repr(value) if value else 'empty'}.{hint}"
        starts, ends = ([v for v in self.ranges if test(v, "..")] for test in (str.endswith, str.startswith))
        if starts and ends and self.ranges[ends[0]].covers(self.ranges[starts[0]].low):
            both = starts[0] + ends[0].removeprefix("..")
            yield f"every {self.key} is in {starts[0]} or in {ends[0]}. For those in both, write {both}."
        if self._unclear is not None and not self._unclear.strip():
            yield f"left out where {self.key} is empty."
        elif self._unclear is not None:
            vague = any(readings(self._unclear))
            problem = "is no date that is exact enough" if vague else "is no number or date"
            hint = " A year needs four digits." * (not vague and bool(re.search(r"\d\d$", self._unclear)))
            yield f"left out where {self.key} {problem}, as in {self._unclear!r}.{hint}"

    def _judge(self, value: str) -> bool:
        items = members(value)
        texts = {comparable(value)} if items == [value] else set(map(comparable, [value, *items]))
        if self.key.lower() == NAME:  # A document goes by its file's name too, in whichever folder that lies.
            texts |= {text.rpartition("/")[2] for text in texts}
        met = texts & self.values
        if self._patterns:
            met |= {own for own, glob in self._patterns.items() if any(fnmatchcase(t, glob) for t in texts)}
        answers = [(own, self._within(own, item)) for own in self.ranges for item in items]
        met |= {own for own, answer in answers if answer}
        if not met and not (self._unclear or "").strip() and any(answer is None for _, answer in answers):
            self._unclear = value
        self._met |= met
        return bool(met)

    def _within(self, wanted: str, item: str) -> bool | None:
        """The rest of the column is read only if the answer depends on it."""
        span, meant = self.ranges[wanted], readings(item)
        if span.may_be_of_dates:
            self._check_serial(item, meant)
        if (answers := self._covered.get((wanted, meant))) is None:  # Many timestamps share a day.
            answers = self._covered[wanted, meant] = set(map(span.covers, meant))
        if len(answers) == 1:
            return next(iter(answers))
        if self._read is None:
            self._read = notation(
                {item: None, **{i: None for v in self.column() for i in members(v)}}, self.key
            )
        return span.covers(self._read(item))

    def _check_serial(self, item: str, meant: tuple[Quantity, ...]) -> None:
        """Compared with a year, a date that is saved as a count of days or seconds is always the later."""
        if len(meant) == 1 and isinstance(meant[0], float) and meant[0] > _LAST_YEAR:
            self._serial = item
            self._has_dates |= meant[0] > _LONGEST_DURATION and bool(_NAME_OF_TIMES.search(self._words))
        self._has_dates |= isinstance(meant[0], Days)
        if self._serial and self._has_dates:
            problem = f"{self._serial!r} is no year or date. It may count days or seconds, or lack its day."
            advice = "Save the dates as in 2001-04-03, or give the range in such numbers."
            raise DsmError(f"where.{self.key}: {problem} {advice}")


class Where:
    """The `conditions` of `corpus.where`, which an item must all meet. Each has the `key` that it tests.

    It remembers the values that it was shown, to tell a typing error from a choice.
    """

    def __init__(self, wanted: Mapping[str, Wanted]) -> None:
        self.conditions = [Condition(key, values) for key, values in wanted.items()]
        self._kept = 0

    def described(self) -> dict[str, Any]:
        """The conditions as plain data, for the model's id."""
        return {condition.key: sorted(condition.values) for condition in self.conditions}

    def look_ahead(self, items: Callable[[], Iterable[Sequence[str]]]) -> None:
        """Give a function that yields every item's values, as `keeps` takes them.

        It is called only for a date such as 03/04/2001, which the rest of its column must settle.
        """

        def column(place: int) -> Iterable[str]:
            return (values[place] for values in items())

        for place, condition in enumerate(self.conditions):
            condition.column = partial(column, place)

    def keeps(self, values: Iterable[str]) -> bool:
        """Whether an item passes, given its value for each condition."""
        answers = list(map(Condition.holds, self.conditions, values))
        self._kept += all(answers)
        return all(answers)

    def report(self, setting: str = "corpus.where") -> None:
        """After the last item: fail if none passed, and warn of values that never occurred.

        The messages call the conditions by the name of their `setting`.
        """
        doubts = [f"`{setting}`: {doubt}" for condition in self.conditions for doubt in condition.doubts()]
        if self.conditions and not self._kept:
            raise DsmError(" ".join([f"Nothing meets all of `{setting}`.", *doubts]))
        for doubt in doubts:
            warn(doubt)
