"""A word through many periods."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.toolkit import Array, Groups, only_for
from dsmcore_builtin.queries.options import CutOption, EveryOption, OutputOption, WhereOption, at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.queries.usage.courses import Course, courses_of
from dsmcore_builtin.queries.usage.studies import ClusterOption, VectorsOption
from dsmcore_builtin.queries.usage.tables import cells
from dsmcore_builtin.shared.text.occurrences import finder, has_text

if TYPE_CHECKING:
    from rich.console import RenderableType

PeriodsOption: TypeAlias = Annotated[str, "The column of the documents' metadata that makes the periods."]
TowardOption: TypeAlias = Annotated[Sequence[str], "Measure closeness to this word. Repeat it, or write a,b."]
NearestOption: TypeAlias = Annotated[int, "How many nearest words to give for each period."]
_COLUMNS = "term", "group", "count", "effect", "low", "high", "drift"
_RATES = "per_million", "per_million_low", "per_million_high"
_ENDS = "", "_low", "_high"


class Trend(Report):
    """Words through the periods."""

    periods: Table
    """A row for each `term` and `group`: `count`, the distance from the first period as `effect`, `low` and
    `high`, the `drift` of a typical word, `per_million`, `toward_WORD` for each such word, and `nearest`.
    The rate and each closeness have an interval in `_low` and `_high`. What cannot be known is None."""
    nearest: Table
    """A row for each `term`, `group` and nearest `word`, with its `closeness`, `low` and `high`."""

    def __init__(self, courses: Sequence[Course], groups: Groups, notes: Sequence[str]) -> None:
        parts = {"periods": periods_table(courses, groups), "nearest": _nearest_table(courses, groups)}
        super().__init__("", parts, notes)
        tables = (table for course in courses for table in _for_reading(course, groups))
        self._shown = Report("", {table.title: table for table in tables}, [*_key(courses), *notes])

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
    n: NearestOption = 5,
    output: OutputOption = None,
) -> Trend:
    """Follow words through periods: how common they are, how far their use moves, and toward what.

    The distance from the first period is the effect of `contrast`: 0 for the same company, and about 1 for
    nothing in common. The 95% intervals say what other documents of the same kind might have given.
    """
    at_least(0, n=n)
    check_output(output)
    groups = Groups.of(finder(model).corpus, where, by, cut, every)
    courses, notes = courses_of(model, words, groups, toward, cluster, vectors, n)
    found = Trend(courses, groups, notes)
    written(found.periods, output)
    return found


def periods_table(courses: Sequence[Course], groups: Groups) -> Table:
    """All the figures of some words, with a row for each word and period."""
    toward = [f"toward_{word}{end}" for word in courses[0].toward for end in _ENDS]
    rows: list[tuple[Any, ...]] = []
    for own in courses:
        closeness = (row for figures in own.toward.values() for row in figures)
        figures = cells(*own.distance, own.drift, *own.rate, *closeness)
        periods = zip(groups.labels, own.counts, figures, own.nearest, strict=True)
        rows += [(own.term, name, count, *numbers, words) for name, count, numbers, words in periods]
    return Table((*_COLUMNS, *_RATES, *toward, "nearest"), rows, f"By {groups.column}")


def _nearest_table(courses: Sequence[Course], groups: Groups) -> Table:
    rows = (
        (own.term, name, word, *figures)
        for own in courses
        for period, name in enumerate(groups.labels)
        for word, figures in zip(own.nearest[period], cells(*own.nearness[:, period]), strict=False)
    )
    return Table(("term", "group", "word", "closeness", "low", "high"), rows, "Nearest words")


def _for_reading(course: Course, groups: Groups) -> Iterator[Table]:
    """The same figures in tables that fit a screen, each with its interval beside it."""
    name, labels = str(groups.column), groups.labels
    rates = _with_intervals(course.rate, 0 if np.nanmax(course.rate[0], initial=0) >= 30 else 1)
    distances = _with_intervals(course.distance, 2)
    if course.first is not None:
        distances[course.first] = "the start"
    rows = zip(labels, course.counts, rates, distances, (own for (own,) in cells(course.drift)), strict=True)
    columns = name, "count", "per million (95%)", "distance (95%)", "drift"
    yield Table(columns, rows, f"{course.term}, by {name}", decimals={"drift": 2})
    closeness = zip(labels, *(_with_intervals(own, 2) for own in course.toward.values()), strict=True)
    if measured := [row for row in closeness if any(row[1:])]:
        aims = (f"to {word} (95%)" for word in course.toward)
        yield Table((name, *aims), measured, f"Closeness of {course.term}")
    company = ([word + "?" * (not clear) for word, clear in course.company(p)] for p in range(len(labels)))
    if nearest := [row for row in zip(labels, company, strict=True) if row[1]]:
        yield Table((name, "nearest words"), nearest, f"The company of {course.term}")


def _with_intervals(figures: Array, decimals: int) -> list[str]:
    """Rows of value, low and high as texts, whose values stand in line."""
    rows = [["" if n is None else f"{n:z,.{decimals}f}" for n in row] for row in cells(*figures)]
    width = max(len(value) for value, _, _ in rows)
    return [(value.rjust(width) + f" ({low} to {high})" * bool(low)).rstrip() for value, low, high in rows]


def _key(courses: Sequence[Course]) -> Iterator[str]:
    yield "distance runs from 0 (the same company) to about 1. drift is a typical word's."
    if courses[0].toward:
        yield "closeness is 0 if the uses are no nearer to a word than all the period's text."
    if not all(clear for own in courses for p in range(len(own.counts)) for _, clear in own.company(p)):
        yield "? marks a word that may be near by chance."
