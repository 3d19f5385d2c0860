"""A word's use in each period, against its use in the first."""

from collections.abc import Iterable

import numpy as np
from attrs import evolve, frozen

from dsmcore.toolkit import Array
from dsmcore_builtin.shared.usage.difference import difference
from dsmcore_builtin.shared.usage.leaning import leaning_words
from dsmcore_builtin.shared.usage.study import Study, Usage, by_document, sound_fit

MOST_DRIFTS = 12
"""The drift is slow to measure and changes little, so among more periods it is taken at even steps."""
_PEERS, _FEWEST_PEERS, _USES_OF_A_PEER = 25, 8, 600


@frozen(eq=False)
class Periods:
    """One word's figures, with an entry for each group of the design. What cannot be known is NaN."""

    first: int | None
    """The period that the others are set against: the first that can be compared with a later one."""
    distance: Array
    """Rows of the effect of `contrast` between that period and each, and of its interval's two ends."""
    nearest: list[list[str]]
    """The words around it that are nearest to its mean use."""


def periods_of(study: Study, usage: Usage, nearest: int = 5) -> Periods:
    """A word's way through the groups, with so many `nearest` words in each. Needs `one_blas_thread`."""
    used, width = np.unique(study.design.groups[usage.documents]).tolist(), len(usage.counts)
    words = dict(zip(used, _nearest(study, usage, nearest), strict=True)) if used and nearest else {}
    company = [words.get(period, []) for period in range(width)]
    for place, first in enumerate(used):
        figures = _distances(study, usage, first, used[place + 1 :])
        if np.isfinite(figures).any():
            figures[:, first] = 0
            return Periods(first, figures, company)
    return Periods(None, np.full((3, width), np.nan), company)


def usual_distances(study: Study, word: int, periods: Periods) -> Array:
    """For each period of a type, the median distance of words that are as common, between the same two."""
    later, first = np.flatnonzero(np.isfinite(periods.distance[0]))[1:], periods.first
    found, design = np.full(len(periods.nearest), np.nan), study.design
    if first is None or study.uses.encoder:  # An encoder would take minutes.
        return found
    later = later[np.unique(np.linspace(0, len(later) - 1, MOST_DRIFTS).round().astype(int))]
    others = np.setdiff1d(np.flatnonzero((study.counts > 0) & (study.uses.rows >= 0)), [word])
    gaps = np.abs(np.log(study.counts[others] / study.counts[word]))
    peers = others[np.argsort(gaps, kind="stable")[:_PEERS]]
    groups = np.where(np.isin(design.groups, [first, *later]), design.groups, -1)
    part = evolve(study, design=evolve(design, groups=groups))
    effects = part.each(peers, lambda usage: _distances(part, usage, first, later)[0], _USES_OF_A_PEER)
    known = np.isfinite(table := np.reshape(effects, (-1, len(found)))).sum(axis=0) >= _FEWEST_PEERS
    if known.any():
        found[known] = np.nanmedian(table[:, known], axis=0).clip(0)
    return found


def _distances(study: Study, usage: Usage, first: int, later: Iterable[int]) -> Array:
    """Rows of effect, low and high. Each pair is fitted alone, so that other periods have no say in it."""
    summed = by_document(usage.documents, usage.vectors)
    groups, found = study.design.groups[summed[0]], np.full((3, len(usage.counts)), np.nan)
    for period in later:
        both = (groups == first) | (groups == period)
        if both.all():
            apart = usage.difference()
        else:
            fit = sound_fit(study.design, *(part[both] for part in summed))
            apart = None if fit is None else difference(study.beyond_shift(fit), study.floor)
        if apart:
            found[:, period] = apart.effect, *apart.interval
    return found


def _nearest(study: Study, usage: Usage, n: int) -> list[list[str]]:
    if usage.fit is None:  # A word of one period has company all the same.
        fit = study.design.fit(*by_document(usage.documents, usage.vectors))
        usage = evolve(usage, fit=fit.less(study.centre + study.shifts[fit.groups]))
    return leaning_words(study, usage, n, apart=False)
