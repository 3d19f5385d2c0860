"""The figures that `trend` prints and `plot trend` draws."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dsmcore import Model
from dsmcore.toolkit import Array, Groups
from dsmcore_builtin.queries.corpus.rates import rates
from dsmcore_builtin.queries.corpus.tallies import document_lengths
from dsmcore_builtin.queries.usage.gauges import vectors_of
from dsmcore_builtin.queries.usage.studies import study_notes, study_of, types_of
from dsmcore_builtin.queries.words.vectors import listed
from dsmcore_builtin.shared.usage.closeness import Gauge
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.periods import periods_of, usual_distances
from dsmcore_builtin.shared.usage.study import Usage
from dsmcore_builtin.shared.word_lists import some

_MOST_WITH_DRIFT = 10


class Course(NamedTuple):
    """One word's figures. An array has a column for each period, and NaN for what cannot be known."""

    term: str
    counts: Array
    rate: Array
    """Rows of the value, and the low and high ends of its interval. So are `distance` and each of `toward`."""
    distance: Array
    toward: dict[str, Array]
    drift: Array
    first: int | None
    """The period that distances are measured from."""
    nearest: list[list[str]]


def courses_of(
    model: Model,
    words: Sequence[str],
    groups: Groups,
    toward: Sequence[str],
    cluster: str | None,
    vectors: Model | str | None,
    nearest: int,
) -> tuple[list[Course], list[str]]:
    """Each word's course, and what a reader must be told about them."""
    types, study = types_of(model, words), study_of(model, groups, (), cluster, vectors)
    aims = vectors_of(model, study, listed(model, toward))
    gauge = Gauge(study, np.array(list(aims.values())))
    usages, courses, notes = study.each(types, lambda usage: usage), [], []
    for word, positions, usage in zip(types.tolist(), study.positions(types), usages, strict=True):
        periods = periods_of(study, usage, nearest)
        few = len(types) <= _MOST_WITH_DRIFT
        course = Course(
            study.uses.types[word],
            usage.counts,
            _rate(model, study.design, positions),
            np.array([periods.effect, periods.low, periods.high]),
            dict(zip(aims, _closeness(gauge, usage), strict=True)) if aims else {},
            usual_distances(study, word, periods) if few else np.full(len(groups), np.nan),
            periods.first,
            periods.nearest,
        )
        courses.append(course)
        notes += _gaps(course, study.design, usage)
    if groups.places is None:
        notes.append(f"{groups.column!r} has no numbers or dates, so its values go by the alphabet.")
    return courses, [*notes, *study_notes(study)]


def _closeness(gauge: Gauge, usage: Usage) -> Array:
    scores = gauge.closeness(usage)
    return np.array([scores.values, *scores.interval]).transpose(2, 0, 1)


def _rate(model: Model, design: Design, positions: Array) -> Array:
    """The rate with its interval, for which all that a cluster has in a period is one unit."""
    counts, kept = np.diff(np.searchsorted(positions, model.corpus.offsets["document"])), design.groups >= 0
    width = len(design.labels)
    units, own = np.unique((design.clusters * width + design.groups)[kept], return_inverse=True)
    summed = (np.bincount(own, values[kept]) for values in (counts, document_lengths(model)))
    found = rates(next(summed), next(summed), units % width, width)
    return np.array([found.per_million, found.low, found.high])


def _gaps(course: Course, design: Design, usage: Usage) -> Iterator[str]:
    """Why some periods have no figures for a word's use."""
    labels, enough, term = np.array(design.labels), usage.sizes >= FEWEST, repr(course.term)
    unmeasured = enough & np.isnan(course.distance[0])
    if absent := labels[usage.counts == 0].tolist():
        yield f"{term} does not occur in {some(absent)}."
    if rare := labels[(usage.counts > 0) & ~enough].tolist():
        yield f"{term} is too rare to measure in {some(rare)}: fewer than {FEWEST} {design.unit} use it."
    if enough.sum() == 1:
        yield f"{term} has no distances, since only {labels[enough][0]} has enough uses."
    elif unmeasured.any():
        yield f"{term} has no distance in {some(labels[unmeasured].tolist())}: a few {design.unit} hold most uses."
    if course.first and np.isfinite(course.distance).any():
        yield f"The distances of {term} are from {labels[course.first]}, the first period with enough uses."
