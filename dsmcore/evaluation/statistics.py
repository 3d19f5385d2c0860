"""Correlations, and the bootstrap."""

from collections.abc import Callable

import numpy as np

from dsmcore.values.arrays import Array

RESAMPLES = 1000


def pearson(x: Array, y: Array) -> float:
    """NaN if either side never varies."""
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def spearman(x: Array, y: Array) -> float:
    return pearson(ranks(x), ranks(y))


def ranks(values: Array) -> Array:
    """From 1, with ties sharing their mean. A bootstrap is over before scipy.stats has been imported."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[places])


def bootstrap(score: Callable[[Array], float], rows: Array, resamples: int, seed: int) -> Array:
    """The score of each resample. One seed draws the same rows for every model, which pairs their scores."""
    random = np.random.default_rng(seed)
    samples = (rows[random.integers(len(rows), size=len(rows))] for _ in range(resamples))
    return np.fromiter(map(score, samples), float, resamples)


def interval(resampled: Array) -> tuple[float, float] | None:
    """The middle 95% of the resamples that have a score."""
    finite = resampled[np.isfinite(resampled)]
    return tuple(np.percentile(finite, [2.5, 97.5]).tolist()) if len(finite) else None


def p_value(differences: Array) -> float | None:
    """Two-sided: twice the share of resampled differences that lie on the far side of zero."""
    finite = differences[np.isfinite(differences)]
    beyond = min((finite <= 0).sum(), (finite >= 0).sum())
    return min(1.0, float(2 * (beyond + 1) / (len(finite) + 1))) if len(finite) else None
