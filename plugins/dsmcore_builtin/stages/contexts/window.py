"""What a window is made of: its weights as exact fractions, and what subsampling leaves of each token."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from attrs import frozen

from dsmcore.stages import Corpus, Vocabulary
from dsmcore.toolkit import Array

FINEST = 720_720
"""The least common multiple of 1 to 16. A weight that needs a finer unit is rounded to this one."""

BITS = 12
WHOLE = 1 << BITS
"""A token's share, and a distance under subsampling, are multiples of 1 / WHOLE."""
_LEAST_UNITS = 1 << 14  # Under subsampling, two common words add a thousandth of a count.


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
    """A window's weights, and the suffix that each place in it gives a feature.

    `weights` and `slots` go by side (left, right) and distance, up to one beyond the window, where the weight
    is 0. A slot is a position in `suffixes`.
    """

    sizes: tuple[int, int]
    weights: Array
    denominator: int
    slots: Array
    suffixes: tuple[str, ...]

    @classmethod
    def of(
        cls,
        sizes: tuple[int, int],
        weighting: Weighting,
        sigma: float | None,
        structured: Structure,
        subsampled: bool,
    ) -> "Window":
        weights, slots = np.zeros((2, max(sizes) + 2)), np.zeros((2, max(sizes) + 2), np.int64)
        suffixes: dict[str, int] = {}
        for side, size in enumerate(sizes):
            weights[side, 1 : size + 1] = _weights(weighting, size, sigma)
            for distance in range(1, size + 1) if structured else ():
                suffix = _TARGET_SIDES[side] + (str(distance) if structured == "position" else "")
                slots[side, distance : distance + 2] = suffixes.setdefault(suffix, len(suffixes))
        denominator = denominator_of(weights)
        while subsampled and denominator < _LEAST_UNITS:
            denominator *= 2
        return cls(sizes, in_units(weights, denominator), denominator, slots, tuple(suffixes))

    def weigh(self, side: int, distances: Array, shares: Array) -> tuple[Array, Array]:
        """The weights and slots of pairs, given their distances and the products of their two shares.

        Between two whole distances the weight falls evenly, and the slot is that of the nearer.
        """
        steps, rest = np.divmod(distances, WHOLE)
        near, far = self.weights[side, steps], self.weights[side, steps + 1]
        weights = ((near * WHOLE + (far - near) * rest) * shares + WHOLE**3 // 2) // WHOLE**3
        return weights, self.slots[side, (distances + WHOLE // 2) // WHOLE]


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


def shares_by_type(vocabulary: Vocabulary, threshold: float | None) -> Array:
    """What subsampling leaves of a token of each type, in units of 1 / WHOLE.

    That is √(threshold / its relative frequency) and at most 1, or 0 if the token holds no place.
    """
    left = np.sqrt(threshold * vocabulary.placed_tokens / vocabulary.frequencies) if threshold else 1.0
    return np.asarray(np.rint(np.clip(left * WHOLE, 1, WHOLE)) * vocabulary.holds_place, np.int16)


@lru_cache(maxsize=2)  # Every shard of a count asks for the same.
def shares_of(vocabulary: Vocabulary, threshold: float | None) -> Array:
    """The same for each id of the term layer."""
    return np.append(shares_by_type(vocabulary, threshold), np.int16(0))[vocabulary.type_of]
