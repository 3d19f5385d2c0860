"""Correlations and ranks, without scipy.stats, which takes longer to import than an evaluation to run."""

import numpy as np

from dsmcore.toolkit import Array


def pearson(x: Array, y: Array) -> float:
    """The linear correlation, or NaN if either side never varies."""
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def spearman(x: Array, y: Array) -> float:
    """The rank correlation, or NaN if either side never varies."""
    middle = (len(x) + 1) / 2
    x, y = ranks(x) - middle, ranks(y) - middle
    scale = float((x @ x) * (y @ y)) ** 0.5
    return min(1.0, max(-1.0, float(x @ y) / scale)) if scale else np.nan


def ranks(values: Array) -> Array:
    """The rank of each value, from 1. Ties share their mean."""
    order = values.argsort()
    ranked, found = values[order], np.empty(len(values))
    found[order] = (ranked.searchsorted(ranked, "left") + ranked.searchsorted(ranked, "right") + 1) / 2
    return found
