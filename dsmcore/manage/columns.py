"""The columns of a corpus's metadata, each with a line on its values."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from dsmcore.data.dates import Days, readings
from dsmcore.data.groups import span
from dsmcore.data.metadata import missing_values, without_times
from dsmcore.data.where import comparable, members
from dsmcore.errors import DsmError
from dsmcore.results import Table

_LINE, _LEAST_ROOM, _OTHER_COLUMNS = 80, 30, 23
_LONGEST_DATE, _LONGEST_YEAR, _LARGEST = 40, 10, 1e12


def columns_table(metadata: Mapping[str, Sequence[str]]) -> Table:
    """A row for each column: how many values it has, how many documents lack one, and what they are."""
    room = max(_LINE - _OTHER_COLUMNS - max(map(len, ["column", *metadata])), _LEAST_ROOM)
    rows = []
    for name, column in metadata.items():
        cells = Counter(column)
        empty = sum(map(cells.pop, missing_values(cells)))
        if (summary := _range(cells, name)) is None:
            cells = _members(cells)
        rows.append((name, len(cells), empty, summary or _commonest(cells, room)))
    return Table(("column", "values", "empty", "which"), rows, "Metadata, for --where and --by")


def _members(cells: Mapping[str, int]) -> Counter[str]:
    """How many documents have each value, in any letter case and in lists too."""
    spellings, values = dict[str, str](), Counter[str]()
    for cell, count in cells.items():
        for member in dict.fromkeys(members(cell)):
            values[spellings.setdefault(comparable(member), member.strip())] += count
    return values


def _range(values: Collection[str], name: str) -> str | None:
    """From the least to the greatest, if they are all numbers or dates."""
    days = set(without_times(values))
    try:
        return span(days, name) if len(values) > 1 and all(map(_is_amount, days)) else None
    except DsmError:  # The day or the month may be first.
        return None


def _is_amount(value: str) -> bool:
    """Whether it is a number or a date, and not a long code or a name with a year in it."""
    amount = readings(value)[0] if len(value) <= _LONGEST_DATE else None
    if isinstance(amount, Days) and amount == Days.of_year(amount.first.year):
        return len(value) <= _LONGEST_YEAR
    return isinstance(amount, Days) or (amount is not None and abs(amount) < _LARGEST)


def _commonest(values: Counter[str], room: int) -> str:
    """As many as there is room for, each with its number of documents unless all are unique."""
    common, listed = values.most_common(room), list[str]()
    for value, count in common:
        number = f" ({count:,})" * (common[0][1] > 1)
        text, most = " ".join(value.split()), room - len(number) - len(", …")
        entry = (text if len(text) <= most else text[: most - 1] + "…") + number
        if len(", ".join([*listed, entry, "…"])) > room:
            return ", ".join([*listed, "…"])
        listed.append(entry)
    return ", ".join(listed)
