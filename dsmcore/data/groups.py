"""Documents in groups: by the values of a column of their metadata, or by periods of it."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import Corpus
from dsmcore.data.dates import Days, Quantity, notation, readings
from dsmcore.data.metadata import chosen_documents, metadata_column, missing_values, without_times
from dsmcore.data.ranges import Range
from dsmcore.data.where import comparable, members
from dsmcore.errors import DsmError


@frozen(eq=False)
class Groups:
    """The documents that a query's `where` keeps, in the groups that its `by`, `cut` and `every` make."""

    column: str | None
    """The column that makes the groups. Without one, there is the single group "all"."""
    labels: tuple[str, ...]
    """The groups' names. Numbers, dates and periods are in rising order, and others alphabetical."""
    of_document: Array
    """Each document's place in `labels`, or -1 if it is left out. No group is empty."""
    places: Array | None = None
    """The middle of each group on a line of numbers or years, if the groups have such an order."""
    notes: tuple[str, ...] = ()
    """What a reader should be told, such as how many documents have no value."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        where: Mapping[str, Any] | None = None,
        by: str | None = None,
        cut: Iterable[str | float] | str | float | None = (),
        every: float | None = None,
    ) -> "Groups":
        """Group a corpus's documents. A cut at X starts a period at X, and `every` cuts at its multiples.

        Values that differ only in letter case are one group. A period is named by its first and last value.
        """
        chosen = chosen_documents(corpus, where)
        cuts: list[Any] = (
            list(cut) if isinstance(cut, Iterable) and not isinstance(cut, str) else [cut] * (cut is not None)
        )
        _check(by, cuts, every)
        if by is None:
            return cls(None, ("all",), chosen.astype(np.int64) - 1)
        name, column = metadata_column(corpus, by)
        if periodic := bool(cuts) or every is not None:
            column = without_times(column)
        present, missing = dict.fromkeys(compress(column, chosen.tolist())), missing_values(set(column))
        values = {v: text for v in present if v not in missing and (text := _only_member(v, name))}
        found = _periods(values, column, name, cuts, every) if periodic else _categories(values, name)
        if not found:
            lack = "number or date" if periodic else "value"
            raise DsmError(f"None of the documents has a {lack} in {name!r}{_such_as(present)}.")
        number = {value: place for place, group in enumerate(found) for value in group.values}
        of_document = np.where(chosen, [number.get(value, -1) for value in column], -1)
        labels, notes = tuple(group.label for group in found), []
        if lost := int(np.count_nonzero(chosen & (of_document < 0))):
            lack = "exact enough number or date" if periodic else "value"
            example = _such_as(value for value in present if value not in number)
            subject = "1 document is" if lost == 1 else f"{lost:,} documents are"
            notes.append(f"{subject} left out, with no {lack} in {name!r}{example}.")
        if cuts and len(found) <= len(set(map(comparable, cuts))):
            notes.append(f"A `cut` leaves a period with no document. There are: {', '.join(labels)}.")
        places = [group.place for group in found]
        ordered = None if None in places else np.array(places)
        return cls(name, labels, of_document, ordered, tuple(notes))

    def __len__(self) -> int:
        return len(self.labels)


def span(values: Collection[str], name: str) -> str:
    """The range from the least to the greatest of a column's numbers or dates, as `where` takes it."""
    return _spanning([amount for amount in map(notation(values, name), values) if amount is not None])[0]


@frozen
class _Group:
    label: str
    values: Sequence[str]
    place: float | None = None


def _check(by: str | None, cuts: Sequence[object], every: float | None) -> None:
    if by is None and (cuts or every is not None):
        raise DsmError("`cut` and `every` make periods of a column. Name it with `by`, as in --by year.")
    if cuts and every is not None:
        raise DsmError("Give `cut` or `every`, not both.")
    if every is not None and not (isinstance(every, Real) and 0 < every < math.inf):
        raise DsmError(f"`every` must be a number above 0, not {every!r}.")


def _only_member(value: str, name: str) -> str:
    if len(listed := members(value)) > 1:
        advice = f"Choose by one member at a time, as in --where {name}={listed[0]}."
        raise DsmError(f"A document can be in one group only, but {name!r} has the list {value}. {advice}")
    return "".join(listed).strip()


def _such_as(values: Iterable[str]) -> str:
    return next((f", as in {value!r}" for value in values if value.strip()), "")


def _categories(values: Mapping[str, str], name: str) -> list[_Group]:
    alike: dict[str, list[str]] = {}
    for value, text in values.items():
        alike.setdefault(comparable(text), []).append(value)
    groups = [_Group(values[own[0]], own) for _, own in sorted(alike.items())]
    if not all(readings(group.label)[0] is not None for group in groups):
        return groups
    try:
        read = notation(list(values.values()), name)
        amounts = [read(group.label) for group in groups]
    except DsmError:  # Dates that may have the day or the month first are still different values.
        return groups
    placed = [_Group(g.label, g.values, _place(a, a)) for g, a in zip(groups, amounts, strict=True)]
    return sorted(placed, key=lambda group: group.place or 0)


def _periods(
    values: Mapping[str, str],
    column: Sequence[str],
    name: str,
    cuts: Sequence[str | float],
    every: float | None,
) -> list[_Group]:
    starts = [_start(cut, name) for cut in cuts]
    in_years = not any(isinstance(start.low, Days) for start in starts)
    read = notation({text: None for value in set(column) for text in members(value)}, name)
    periods: dict[Hashable, dict[str, float | Days]] = {}
    for value, text in values.items():
        first = readings(text)[0]  # The year is known even where day and month may be swapped.
        amount = first if in_years and isinstance(first, Days) else read(text)
        if isinstance(amount, Days) and in_years:
            _check_whole_years([every, *(start.low for start in starts)], name)
            amount = float(amount.first.year)
        if amount is not None and (period := _period(amount, starts, every)) is not None:
            periods.setdefault(period, {})[value] = amount
    groups = []
    for amounts in periods.values():
        label, place = _spanning(amounts.values())
        groups.append(_Group(label, list(amounts), place))
    return sorted(groups, key=lambda group: group.place or 0)


def _check_whole_years(numbers: Iterable[object], name: str) -> None:
    if any(isinstance(number, float) and number % 1 for number in numbers):
        advice = "For shorter periods, cut at dates, as in --cut 2001-04 --cut 2001-07."
        raise DsmError(f"{name!r} has dates, so a number in `cut` or `every` is of whole years. {advice}")


def _spanning(amounts: Collection[float | Days]) -> tuple[str, float]:
    """The name and the middle of the period that holds them."""
    low, high = (end(amounts, key=lambda amount: _place(amount, amount)) for end in (min, max))
    return _label(low, high), _place(low, high)


def _start(cut: str | float, name: str) -> Range:
    try:
        start = Range.of(name, f"{comparable(cut)}..")
    except DsmError:
        start = None
    if start is None or start.low is None:
        problem = f"`cut` takes one number, or a date such as 1945-05-08, not {cut!r}."
        raise DsmError(f"{problem} Repeat it for more periods.")
    return start


def _period(amount: float | Days, starts: Sequence[Range], every: float | None) -> int | None:
    """The number of a value's period, or None for a date that lies on both sides of a cut."""
    if every is not None and isinstance(amount, float):
        return math.floor(round(amount / every, 9))  # 0.3 / 0.1 is a little less than 3.
    reached = [start.covers(amount) for start in starts]
    return None if None in reached else reached.count(True)


def _place(low: Quantity, high: Quantity) -> float:
    def on_line(amount: Quantity, end: int) -> float:
        if isinstance(amount, Days):
            return amount[end].year + (amount[end].timetuple().tm_yday - 1) / 366
        return amount or 0.0

    return (on_line(low, 0) + on_line(high, 1)) / 2


def _label(low: float | Days, high: float | Days) -> str:
    """A period's name, which `where` takes too."""
    first = low.first.isoformat() if isinstance(low, Days) else f"{low:.12g}"
    last = high.last.isoformat() if isinstance(high, Days) else f"{high:.12g}"
    are_years = all(len(end) == 4 and end.isdigit() for end in (first, last))
    return first if first == last else f"{first}{'–' if are_years else '..'}{last}"
