"""The pictures of `trend` and `contrast`."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Groups, only_for, warn
from dsmcore_builtin.queries.options import CutOption, EveryOption, WhereOption, at_least
from dsmcore_builtin.queries.usage.contrast import contrast
from dsmcore_builtin.queries.usage.courses import courses_of
from dsmcore_builtin.queries.usage.studies import ClusterOption, ComparedOption, ControlOption, VectorsOption
from dsmcore_builtin.queries.usage.trend import NearestOption, PeriodsOption, TowardOption, periods_table
from dsmcore_builtin.queries.words.vectors import listed
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.text.occurrences import finder, has_text
from dsmcore_builtin.shared.wording import described

if TYPE_CHECKING:
    from dsmcore.toolkit import Picture

_Title: TypeAlias = Annotated[str | None, "The title.  [default: what is compared]"]
_MOST_LINES, _MOST_NEAREST, _MOST_ROWS = 6, 12, 60
_ROUTINE = (
    *("A clear difference", "A difference", "No clear difference", "effect runs", "drift is", "Held fixed"),
    *("Documents count as", "The groups' language", "The drift is measured"),
)
"""How the notes begin that need no warning: the picture says the same, or they hold for most studies."""


@only_for(has_text)
def plot_trend(
    model: Model,
    *words: str,
    by: PeriodsOption = "year",
    cut: CutOption = (),
    every: EveryOption = None,
    toward: TowardOption = (),
    cluster: ClusterOption = None,
    where: WhereOption = None,
    vectors: VectorsOption = None,
    n: NearestOption = 4,
    title: _Title = None,
) -> "Picture":
    """Draw words through the periods: their rate, how far their use moves, and toward what."""
    from dsmcore_builtin.queries.usage.trend_chart import trend_chart

    if max(len(words), len(listed(model, toward))) > _MOST_LINES:
        raise DsmError(f"A picture holds {_MOST_LINES} words, and as many in `toward`. `trend` takes more.")
    if not 0 <= n <= _MOST_NEAREST:
        raise DsmError(f"Draw from 0 to {_MOST_NEAREST} nearest words, not {n}.")
    groups = Groups.of(finder(model).corpus, where, by, cut, every)
    courses, notes = courses_of(model, words, groups, toward, cluster, vectors, n)
    subject = f"{', '.join(course.term for course in courses)} in {model.name}"
    picture = trend_chart(courses, groups, _titled(title, subject, where), _caption(cluster))
    return _with_numbers(picture, periods_table(courses, groups), notes)


@only_for(has_text)
def plot_contrast(
    model: Model,
    *words: str,
    by: ComparedOption,
    cut: CutOption = (),
    every: EveryOption = None,
    control: ControlOption = (),
    cluster: ClusterOption = None,
    where: WhereOption = None,
    vectors: VectorsOption = None,
    n: Annotated[int, "With no words: how many of the ranking to draw."] = 10,
    limit: Annotated[int, "With no words: rank this many of the commonest. 0 ranks all."] = 5000,
    title: _Title = None,
) -> "Picture":
    """Draw how much the groups differ in their use of words, and what each leans toward."""
    from dsmcore_builtin.queries.usage.contrast_chart import contrast_chart

    at_least(1, n=n)
    if (count := len(words) or n) > _MOST_ROWS:
        raise DsmError(f"A picture holds {_MOST_ROWS} words, not {count:,}. `contrast` takes more.")
    chosen: dict[str, Any] = {"by": by, "cut": cut, "every": every, "where": where}
    ask = partial(contrast, model, **chosen, control=control, cluster=cluster, vectors=vectors, lines=0)
    found = ask(*words, n=n, limit=limit)
    explained = found if words else ask(*found.words.column("term"))  # A ranking explains only its first.
    table = _with_leanings(found.words, explained.groups)
    picture = contrast_chart(table, _titled(title, found.title, where), _caption(cluster, control))
    return _with_numbers(picture, table, [*found.words.notes, *found.notes])


def _with_leanings(words: Table, groups: Table) -> Table:
    """The table of words, with a column `leans_GROUP` for each group."""
    leans = {(row["term"], row["group"]): row["leans"] for row in groups.to_json()}
    names = list(dict.fromkeys(group for _, group in leans))
    rows = ((*row, *(leans.get((row[0], name), []) for name in names)) for row in words)
    return Table((*words.columns, *(f"leans_{name}" for name in names)), rows)


def _titled(title: str | None, subject: str, where: WhereOption) -> str:
    return subject + f", {described(where)}" * bool(where) if title is None else title


def _caption(cluster: str | None, control: Sequence[str] = ()) -> str:
    held = ", ".join(as_list(control))
    return f"95% intervals, with each {cluster or 'document'} as one unit." + f" Held fixed: {held}." * bool(
        held
    )


def _with_numbers(picture: "Picture", table: Table, notes: list[str]) -> "Picture":
    """The picture with its table. What it leaves out is said in warnings."""
    for note in notes:
        if not note.startswith(_ROUTINE):
            warn(note)
    picture.table = Table(table.columns, table.rows, table.title, notes)
    return picture
