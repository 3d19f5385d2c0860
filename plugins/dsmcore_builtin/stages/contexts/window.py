"""What a window is made of: its weights as exact fractions, the tokens that it sees, and their places."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from attrs import frozen

from dsmcore.stages import Corpus, Shard, Vocabulary
from dsmcore.toolkit import Array, warn

FINEST = 720_720
"""The least common multiple of 1 to 16. A weight that needs a finer unit is rounded to this one."""

_LEAST_SHARE = 0.1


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

    `weights` and `slots` go by side (left, right) and distance. A slot is a position in `suffixes`.
    """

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


def placed_tokens(shard: Shard, threshold: float | None, seed: int) -> Array:
    """The tokens that hold a place, each kept with probability √(threshold / its relative frequency).

    A token's lot is a hash of the seed and its position in the whole corpus, so shards and threads cannot
    change it.
    """
    from dsmcore_builtin.stages.contexts.kernels import draw_tokens

    first_lot = (shard.corpus.origin.get("token", 0) + seed * 0xD1342543DE82EF95 + 1) % 2**64
    return draw_tokens(shard.corpus.term_ids, _chances(shard.vocabulary, threshold), np.uint64(first_lot))


def check_enough_text(vocabulary: Vocabulary, threshold: float) -> None:
    """Warn if subsampling would leave little, as in a small corpus, where every word is frequent."""
    placed = vocabulary.frequencies[vocabulary.holds_place]
    share = np.minimum(placed, np.sqrt(threshold * placed.sum() * placed)).sum() / placed.sum()
    if share < _LEAST_SHARE:
        warn(
            f"`subsample` keeps only {share:.0%} of the tokens of so small a corpus. "
            "To keep them all, add --set context.subsample=null."
        )


@lru_cache(maxsize=2)  # Every shard of a count, and every document of a concordance, asks for the same.
def _chances(vocabulary: Vocabulary, threshold: float | None) -> Array:
    """For each id of the term layer, the chance that a token is kept."""
    chances = np.sqrt(threshold * vocabulary.placed_tokens / vocabulary.frequencies) if threshold else 1.0
    return np.append(chances * vocabulary.holds_place, 0)[vocabulary.type_of]
