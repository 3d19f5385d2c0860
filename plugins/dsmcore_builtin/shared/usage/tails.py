"""Small chances, worked out and not drawn by lot, so that they are fine enough for thousands of tests."""

import math

import numpy as np

from dsmcore.toolkit import Array

_HALVINGS = 30
_OFF_CENTRE = 1e-3


def chance_above(value: float, weights: Array) -> float:
    """The chance that a weighted sum of squared standard normals exceeds `value`, by Kuonen's saddlepoint.

    The weights must have both signs.
    """
    if not weights.min() < 0 < weights.max():
        return 1.0
    scale = float(np.linalg.norm(weights))
    weights, value = weights / scale, value / scale
    inverses = 1 / weights[weights != 0]
    low, high = 1 / float(weights.min()), 1 / float(weights.max())
    for _ in range(_HALVINGS):
        point = (low + high) / 2
        low, high = (point, high) if (1 / (inverses - point)).sum() < value else (low, point)
    point = math.copysign(max(abs(point), _OFF_CENTRE), point)  # At the mean the formula is 0 / 0.
    tilted = 1 / (inverses - point)
    root = math.copysign(math.sqrt(point * tilted.sum() + np.log1p(-point * weights).sum()), point)
    curvature = point * math.sqrt(tilted @ tilted / 2)
    return math.erfc((root + math.log(curvature / root) / root) / math.sqrt(2)) / 2


def false_discovery_rates(chances: Array) -> Array:
    """Benjamini and Hochberg's q for each p. scipy's takes longer to import than a word takes to test."""
    order = np.argsort(chances, kind="stable")
    scaled = chances[order] * len(order) / np.arange(1, len(order) + 1)
    return np.asarray(np.minimum.accumulate(scaled[::-1])[::-1][np.argsort(order)])
