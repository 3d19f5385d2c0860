"""The figures that `trend` prints and `plot trend` draws."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, one_blas_thread, tracked
from dsmcore_builtin.queries.corpus.rates import rates
from dsmcore_builtin.queries.corpus.tallies import document_lengths
from dsmcore_builtin.queries.usage.gauges import vectors_of
from dsmcore_builtin.queries.usage.studies import study_notes, study_of, types_of
from dsmcore_builtin.queries.words.vectors import listed
from dsmcore_builtin.shared.usage.closeness import Gauge
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.periods import MOST_DRIFTS, periods_of, usual_distances
from dsmcore_builtin.shared.usage.study import Usage
from dsmcore_builtin.shared.word_lists import some

_MOST_WITH_DRIFT = 10
_THIN_START = 20


class Course(NamedTuple):
    """One word's figures. An array has a column for each period, and NaN for what cannot be known."""

    term: str
    counts: Array
    rate: Array
    """Rows of the value and of its interval's low and high ends. So are `distance` and each of `toward`."""
    distance: Array
    toward: dict[str, Array]
    drift: Array
    first: int | None
    """The period that distances are measured from."""
    nearest: list[list[str]]
    nearness: Array
    """The closeness to each of `nearest`, with its interval: 3 × periods × words."""

    def company(self, period: int) -> list[tuple[str, bool]]:
        """The nearest words of a period, each with whether it is clearly closer than to words in general."""
        return list(zip(self.nearest[period], (self.nearness[1, period] > 0).tolist(), strict=False))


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
    if groups.column is None:
        raise DsmError("Name the column that makes the periods, as in --by year.")
    if not words:
        raise DsmError("Name a word to follow. `contrast` with no word finds those that changed most.")
    types, study = types_of(model, words), study_of(model, groups, (), cluster, vectors)
    aims, gauge = vectors_of(model, study, listed(model, toward)), Gauge(study)
    with_drift, courses, notes = len(types) <= _MOST_WITH_DRIFT, [], list[str]()
    with one_blas_thread():
        for word, positions in tracked(zip(types.tolist(), study.positions(types), strict=True), len(types)):
            usage = study.usage(positions)
            periods = periods_of(study, usage, nearest)
            course = Course(
                study.uses.types[word],
                usage.counts,
                rate_at(model, study.design, positions),
                periods.distance,
                {aim: gauge.closeness(usage, vector[None]).figures[..., 0] for aim, vector in aims.items()},
                usual_distances(study, word, periods) if with_drift else np.full(len(groups), np.nan),
                periods.first,
                periods.nearest,
                _nearness(gauge, usage, periods.nearest),
            )
            courses.append(course)
            notes += _gaps(course, study.design, usage)
    if not with_drift:
        notes.append(f"The drift is measured only for {_MOST_WITH_DRIFT} words or fewer at once.")
    elif any(np.isfinite(course.distance[0]).sum() > MOST_DRIFTS + 1 for course in courses):
        notes.append(f"The drift is measured in {MOST_DRIFTS} of the periods, at even steps.")
    if groups.places is None:
        notes.append(f"{groups.column!r} has no numbers or dates, so its values go by the alphabet.")
    return courses, [*notes, *study_notes(study)]


def rate_at(model: Model, design: Design, positions: Array) -> Array:
    """The rate with its interval, for which all that a cluster has in a period is one unit."""
    counts, kept = np.diff(np.searchsorted(positions, model.corpus.offsets["document"])), design.groups >= 0
    own, groups = design.rate_units()
    summed = (np.bincount(own, values[kept]) for values in (counts, document_lengths(model)))
    found = rates(next(summed), next(summed), groups, len(design.labels))
    return np.array([found.per_million, found.low, found.high])


def _nearness(gauge: Gauge, usage: Usage, nearest: list[list[str]]) -> Array:
    uses = gauge.study.uses
    directions = np.zeros((len(nearest), max(map(len, nearest)), uses.words.shape[1]), np.float32)
    if not directions.size:
        return np.zeros((3, len(nearest), 0))
    for own, words in zip(directions, nearest, strict=True):
        own[: len(words)] = uses.words[uses.rows[uses.types.positions(words)]]
    return gauge.closeness(usage, directions).figures


def _gaps(course: Course, design: Design, usage: Usage) -> Iterator[str]:
    """Why some periods have no figures for a word's use, or rough ones."""
    labels, enough, term, unit = (
        np.array(design.labels),
        usage.sizes >= FEWEST,
        repr(course.term),
        design.unit,
    )
    large = design.is_large  # `study_notes` names the others.
    if absent := labels[usage.counts == 0].tolist():
        yield f"{term} does not occur in {some(absent)}."
    if rare := labels[(usage.counts > 0) & large & ~enough].tolist():
        yield f"{term} is too rare to measure in {some(rare)}: fewer than {FEWEST} {unit} use it."
    if enough.sum() == 1:
        yield f"{term} has no distances, since only {labels[enough][0]} has enough uses."
    elif lopsided := labels[enough & np.isnan(course.distance[0])].tolist():
        yield f"{term} has no distance in {some(lopsided)}: a few {unit} hold most of the uses to compare."
    if course.first:
        yield f"The distances of {term} are from {labels[course.first]}, the first period that has enough."
    if course.first is not None and (count := usage.counts[course.first]) < _THIN_START:
        advice = "Make longer periods, or start later with `where`."
        yield f"The distances of {term} are rough, as they start from {count} uses. {advice}"
