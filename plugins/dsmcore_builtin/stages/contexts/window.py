"""Fractional weights as whole multiples of one unit, so that their sums are exact."""

import math
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np
from attrs import frozen

from dsmcore.stages import Corpus
from dsmcore.toolkit import Array

FINEST = 720_720
"""The least common multiple of 1 to 16. A weight that needs a finer unit is rounded to this one."""


def denominator_of(weights: Array) -> int:
    """The smallest denominator that writes all the weights exactly, or else the finest."""
    denominator = 1
    for weight in np.unique(weights).tolist():
        fraction = Fraction(weight).limit_denominator(FINEST)
        denominator = math.lcm(denominator, fraction.denominator)
        if denominator > FINEST or not math.isclose(fraction, weight, rel_tol=1e-14):
            return FINEST
    return denominator


def in_units(weights: Array, denominator: int) -> Array:
    return np.asarray(np.rint(weights * denominator), np.int64)


Weighting: TypeAlias = Literal["uniform", "triangular", "inverse-distance", "gaussian"]
Structure: TypeAlias = Literal[False, True, "position"]
_TARGET_SIDES = "r", "l"  # A feature on the left has its target on the right.


@frozen(eq=False)
class Window:
    """`weights` and `slots` go by side (left, right) and distance. A slot is a position in `suffixes`."""

    sizes: tuple[int, int]
    weights: Array
    denominator: int
    slots: Array
    suffixes: tuple[str, ...]

    @classmethod
    def of(
        cls, sizes: tuple[int, int], weighting: Weighting, sigma: float | None, structured: Structure
    ) -> "Window":
        weights, slots = np.zeros((2, max(sizes) + 1)), np.zeros((2, max(sizes) + 1), np.int64)
        suffixes: dict[str, int] = {}
        for side, size in enumerate(sizes):
            weights[side, 1 : size + 1] = _weights(weighting, size, sigma)
            for distance in range(1, size + 1) if structured else ():
                suffix = _TARGET_SIDES[side] + (str(distance) if structured == "position" else "")
                slots[side, distance] = suffixes.setdefault(suffix, len(suffixes))
        denominator = denominator_of(weights)
        return cls(sizes, in_units(weights, denominator), denominator, slots, tuple(suffixes))


def _weights(weighting: Weighting, size: int, sigma: float | None) -> Array:
    distances = np.arange(1, size + 1)
    match weighting:
        case "uniform":
            return np.ones(size)
        case "triangular":
            return distances[::-1] / size
        case "inverse-distance":
            return 1 / distances
        case "gaussian":
            return np.asarray(np.exp(-0.5 * (distances / (sigma or size / 2)) ** 2))


def character_edges(corpus: Corpus) -> tuple[Array, Array]:
    """Where each token's first and last characters stand in the text."""
    form = corpus.layers["form"]
    ids, inverse = np.unique(form.ids, return_inverse=True)
    lengths = np.fromiter(map(len, form.labels.take(ids)), np.int64, len(ids)).clip(min=1)[inverse]
    ends = np.cumsum(lengths + corpus.spaces) - corpus.spaces
    return ends - lengths, ends - 1
