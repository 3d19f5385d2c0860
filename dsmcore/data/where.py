"""`corpus.where`: choosing documents, or rows of counts, by their metadata."""

import re
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, TypeAlias
from unicodedata import normalize

from dsmcore._base.runtime import warn
from dsmcore.errors import DsmError, did_you_mean

Value: TypeAlias = str | bool | float
Wanted: TypeAlias = Mapping[str, Value] | tuple[Value, ...]

NAME = "document"
"""Under `where`, this stands for a document's name, unless its metadata has such a key."""
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?(?!\d)")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_RANGE = re.compile(r"([\d.-]*?) *\.\. *([\d.-]*)|(\d{4}) *[-–] *(\d{4})")


def _text(value: Value) -> str:
    """One spelling for `1990`, `1990.0` and `"1990"`, and for `Whig` and `whig`."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", normalize("NFC", str(value).strip().casefold()))


class Condition:
    """Holds for a value that is listed, fits a pattern with `*`, or lies in a range."""

    def __init__(self, key: str, wanted: Wanted) -> None:
        if isinstance(wanted, Mapping):
            if not wanted or wanted.keys() - {"from", "to"}:
                raise DsmError(f"where.{key}: a range has the keys `from` and `to`, or one of them.")
            wanted = (f"{_text(wanted.get('from', ''))}..{_text(wanted.get('to', ''))}",)
            if not _RANGE.fullmatch(str(wanted[0])):
                raise DsmError(f"where.{key}: a range runs between numbers, or dates such as 1945-05-08.")
        self.key, self.values = key, {_text(value) for value in wanted}
        self._tests = {value: test for value in self.values if (test := self._test(value))}
        self._answers: dict[str, bool] = {}

    def holds(self, value: str) -> bool:
        if value not in self._answers:
            self._answers[value] = any(
                own in self.values or any(test(own) for test in self._tests.values())
                for own in self._spellings(value)
            )
        return self._answers[value]

    def doubts(self) -> Iterable[str]:
        """What the values seen so far suggest is a mistake."""
        seen = {own: value for value in self._answers for own in self._spellings(value)}
        for value in sorted(self.values - seen.keys()):
            if value not in self._tests or not any(map(self._tests[value], seen)):
                known = ", ".join(sorted(filter(None, seen.values()))[:12])[:300]
                hint = did_you_mean(value, seen) or f" Its values include: {known}."
                hint = " Write a range as 1845.. or ..1900." if value.startswith(("<", ">")) else hint
                yield f"`corpus.where`: {self.key} is never {value!r}.{hint}"
        if any(map(_RANGE.fullmatch, self.values)):
            for text in [text for text in seen if _quantity(text) is None and text not in self.values][:1]:
                yield f"`corpus.where`: left out where {self.key} is no number or date, as in {seen[text]!r}."

    def _spellings(self, value: str) -> set[str]:
        """A document goes by its file's name too, in whichever folder that lies."""
        text = _text(value)
        return {text, text.rpartition("/")[2]} if self.key.lower() == NAME else {text}

    def _test(self, value: str) -> Callable[[str], bool] | None:
        if found := _RANGE.fullmatch(value):
            low, high = (bound for bound in found.groups() if bound is not None)
            if not all(_NUMBER.fullmatch(b) or _ISO_DATE.fullmatch(b) for b in filter(None, (low, high))):
                raise DsmError(
                    f"where.{self.key}: a range runs between numbers, or dates such as 1945-05-08."
                )
            return lambda text: _reaches(text, low, 1) and _reaches(text, high, -1)
        return (lambda text: fnmatchcase(text, value.replace("[", "[[]"))) if "*" in value else None


def _quantity(text: str) -> float | None:
    """A number, or the year of a date in any notation."""
    found = _NUMBER.fullmatch(text) or _YEAR.search(text)
    return float(found[0]) if found else None


def _reaches(text: str, bound: str, direction: int) -> bool:
    if not bound:
        return _quantity(text) is not None
    if _NUMBER.fullmatch(bound):
        quantity = _quantity(text)
        return quantity is not None and direction * (quantity - float(bound)) >= 0
    if text and not _ISO_DATE.match(text):
        raise DsmError(
            f"`corpus.where`: {text!r} is not written like {bound}. Give a range of years instead."
        )
    return bool(text) and (text[: len(bound)] >= bound if direction > 0 else text[: len(bound)] <= bound)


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

    def keeps(self, values: Iterable[str]) -> bool:
        """Whether an item passes, given its value for each condition."""
        answers = list(map(Condition.holds, self.conditions, values))
        self._kept += all(answers)
        return all(answers)

    def report(self) -> None:
        """After the last item: fail if none passed, and warn of values that never occurred."""
        doubts = [doubt for condition in self.conditions for doubt in condition.doubts()]
        if self.conditions and not self._kept:
            raise DsmError(" ".join(["Nothing meets all of `corpus.where`.", *doubts]))
        for doubt in doubts:
            warn(doubt)
