"""Correlations."""

import numpy as np

from dsmcore.toolkit import Array


def pearson(x: Array, y: Array) -> float:
    """NaN if either side never varies."""
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def spearman(x: Array, y: Array) -> float:
    """NaN if either side never varies."""
    middle = (len(x) + 1) / 2
    x, y = ranks(x) - middle, ranks(y) - middle
    scale = float((x @ x) * (y @ y)) ** 0.5
    return min(1.0, max(-1.0, float(x @ y) / scale)) if scale else np.nan


def ranks(values: Array) -> Array:
    """From 1, with ties sharing their mean. An evaluation is over before scipy.stats has been imported."""
    order = values.argsort()
    ranked, found = values[order], np.empty(len(values))
    found[order] = (ranked.searchsorted(ranked, "left") + ranked.searchsorted(ranked, "right") + 1) / 2
    return found
