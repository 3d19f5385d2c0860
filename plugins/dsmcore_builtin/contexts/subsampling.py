"""Thinning out frequent words, so that rarer ones come within reach of a window."""

import numpy as np

from dsmcore.values.arrays import Array
from dsmcore.values.pairs import Shard


def placed_tokens(shard: Shard, threshold: float | None, seed: int) -> Array:
    """The tokens that hold a place, each kept with probability √(threshold / its relative frequency).

    A token's lot is a hash of the seed and its position in the whole corpus, so shards and threads cannot
    change it.
    """
    positions = np.flatnonzero(shard.targets >= 0)
    if not threshold:
        return positions
    vocabulary = shard.vocabulary
    frequencies = vocabulary.frequencies[vocabulary.type_of[shard.corpus.term_ids[positions]]]
    lots = _uniform(positions + shard.corpus.origin.get("token", 0), seed)
    return np.asarray(positions[lots * lots * frequencies < threshold * vocabulary.placed_tokens])


def _uniform(numbers: Array, seed: int) -> Array:
    """SplitMix64's output function, scaled to [0, 1)."""
    mixed = (
        numbers.astype(np.uint64) + np.uint64((seed * 0xD1342543DE82EF95 + 1) % 2**64)
    ) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB
    return np.asarray(((mixed ^ (mixed >> 31)) >> 11).view(np.int64) / 2**53)
