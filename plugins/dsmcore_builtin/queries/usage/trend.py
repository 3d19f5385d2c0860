"""A word through many periods."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Groups, only_for
from dsmcore_builtin.queries.evidence.occurrences import finder
from dsmcore_builtin.queries.needs import has_text
from dsmcore_builtin.queries.options import CutOption, EveryOption, OutputOption, WhereOption, at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.queries.usage.courses import Course, courses_of
from dsmcore_builtin.queries.usage.gauges import cells
from dsmcore_builtin.queries.usage.studies import ClusterOption, VectorsOption

if TYPE_CHECKING:
    from rich.console import RenderableType

PeriodsOption: TypeAlias = Annotated[str, "The column of the documents' metadata that makes the periods."]
TowardOption: TypeAlias = Annotated[Sequence[str], "Measure closeness to this word. Repeat it, or write a,b."]
_COLUMNS = "term", "group", "count", "effect", "low", "high", "drift"
_RATES = "per_million", "per_million_low", "per_million_high"
_ENDS = "", "_low", "_high"


class Trend(Report):
    """Words through the periods."""

    periods: Table
    """A row for each `term` and `group`: `count`, the distance from the first period as `effect`, `low` and
    `high`, the `drift` of a typical word, `per_million`, `toward_WORD` for each such word, and `nearest`.
    The rate and each closeness have an interval in `_low` and `_high`. What cannot be known is None."""

    def __init__(self, courses: Sequence[Course], groups: Groups, notes: Sequence[str]) -> None:
        super().__init__("", {"periods": periods_table(courses, groups)}, notes)
        tables = (table for course in courses for table in _for_reading(course, groups))
        self._shown = Report("", {table.title: table for table in tables}, notes)

    def __rich__(self) -> "RenderableType":
        return self._shown.__rich__()

    def _repr_html_(self) -> str:
        return self._shown._repr_html_()


@only_for(has_text)
def trend(
    model: Model,
    *words: str,
    by: PeriodsOption = "year",
    cut: CutOption = (),
    every: EveryOption = None,
    toward: TowardOption = (),
    cluster: ClusterOption = None,
    where: WhereOption = None,
    vectors: VectorsOption = None,
    n: Annotated[int, "How many nearest words to give for each period."] = 5,
    output: OutputOption = None,
) -> Trend:
    """Follow words through periods: how common they are, how far their use moves, and toward what.

    The distance from the first period is the effect of `contrast`: 0 for the same company, and about 1 for
    nothing in common. The 95% intervals say what other documents of the same kind might have given.
    """
    at_least(0, n=n)
    check_output(output)
    if not words:
        raise DsmError("Name a word to follow. `contrast` with no word finds those that changed most.")
    groups = Groups.of(finder(model).corpus, where, by, cut, every)
    courses, notes = courses_of(model, words, groups, toward, cluster, vectors, n)
    key = ["distance: from 0 (the same company) to about 1. drift: that of a typical word."]
    key += ["closeness: the uses' mean cosine with a word, above that of all the period's words."] * bool(
        toward
    )
    found = Trend(courses, groups, [*key, *notes])
    written(found.periods, output)
    return found


def periods_table(courses: Sequence[Course], groups: Groups) -> Table:
    """All the figures of some words, with a row for each word and period."""
    toward = [f"toward_{word}{end}" for word in courses[0].toward for end in _ENDS]
    rows: list[tuple[Any, ...]] = []
    for own in courses:
        figures = cells(
            *own.distance, own.drift, *own.rate, *(row for to in own.toward.values() for row in to)
        )
        periods = zip(groups.labels, own.counts, figures, own.nearest, strict=True)
        rows += [(own.term, name, count, *numbers, words) for name, count, numbers, words in periods]
    return Table((*_COLUMNS, *_RATES, *toward, "nearest"), rows, f"By {groups.column}")


def _for_reading(course: Course, groups: Groups) -> Iterator[Table]:
    """The same figures in tables that fit a screen, each with its interval beside it."""
    name, labels = str(groups.column), groups.labels
    rates = _with_intervals(course.rate, 0 if np.nanmax(course.rate[0], initial=0) >= 30 else 1)
    distances = _with_intervals(course.distance, 2)
    if course.first is not None and distances[course.first]:
        distances[course.first] = "the start"
    rows = zip(labels, course.counts, rates, distances, (own for (own,) in cells(course.drift)), strict=True)
    columns = name, "count", "per million (95%)", "distance (95%)", "drift"
    yield Table(columns, rows, f"{course.term}, by {name}", decimals={"drift": 2})
    if course.toward:
        closeness = zip(labels, *(_with_intervals(own, 2) for own in course.toward.values()), strict=True)
        yield Table(
            (name, *(f"to {word} (95%)" for word in course.toward)), closeness, f"Closeness of {course.term}"
        )
    if nearest := [row for row in zip(labels, course.nearest, strict=True) if row[1]]:
        yield Table((name, "nearest words"), nearest, f"The company of {course.term}")


def _with_intervals(figures: Any, decimals: int) -> list[str]:
    """Rows of value, low and high as texts, whose values stand in line."""
    rows = [["" if n is None else f"{n:z,.{decimals}f}" for n in row] for row in cells(*figures)]
    width = max(len(value) for value, _, _ in rows)
    return [(value.rjust(width) + f" ({low} to {high})" * bool(low)).rstrip() for value, low, high in rows]
