"""Chances that are fine enough for thousands of tests."""

import math
from functools import cache

import numpy as np

from dsmcore.toolkit import Array

_NARROWINGS, _CUTS = 6, np.arange(1, 32) / 32
_OFF_CENTRE = 1e-3
_DRAWS = 2000


def chance_of_signs(value: float, pairs: Array) -> float:
    """The chance that the sum of `pairs` reaches `value`, if each row and its column get a sign by lot.

    Normal numbers in place of the signs give the same variance and skew, a formula for tiny chances, and a
    longer tail. But a few large pairs make the signs' own chance the larger one nearer in, so it is drawn.
    """
    chance = chance_above(value, np.linalg.eigvalsh(pairs))
    if not 1e-4 < chance < 0.3:
        return chance
    signs = _signs(len(pairs))
    sums = np.einsum("ij,ij->i", signs @ pairs.astype(np.float32), signs)
    return max(chance, float(np.mean(sums >= value)))


@cache
def _signs(count: int) -> Array:
    return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (_DRAWS, count))


def chance_above(value: float, weights: Array) -> float:
    """The chance that a weighted sum of squared standard normals exceeds `value`, by Kuonen's saddlepoint.

    The weights must have both signs.
    """
    if not weights.min() < 0 < weights.max():
        return 1.0
    scale = float(np.linalg.norm(weights))
    weights, value = weights / scale, value / scale
    inverses = 1 / weights[weights != 0]
    low, width = 1 / float(weights.min()), 1 / float(weights.max()) - 1 / float(weights.min())
    for _ in range(_NARROWINGS):
        slopes = np.reciprocal(inverses - (low + width * _CUTS)[:, None]).sum(axis=1)
        width /= len(_CUTS) + 1
        low += width * np.count_nonzero(slopes < value)
    point = low + width / 2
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
