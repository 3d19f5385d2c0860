"""Thinning out frequent words, so that rarer ones come within reach of a window."""

from functools import lru_cache

import numpy as np

from dsmcore.stages import Shard, Vocabulary
from dsmcore.toolkit import Array, warn

_LEAST_SHARE = 0.1


def placed_tokens(shard: Shard, threshold: float | None, seed: int) -> Array:
    """The tokens that hold a place, each kept with probability √(threshold / its relative frequency).

    A token's lot is a hash of the seed and its position in the whole corpus, so shards and threads cannot
    change it.
    """
    from dsmcore_builtin.stages.contexts.kernels import draw_tokens

    first_lot = (shard.corpus.origin.get("token", 0) + seed * 0xD1342543DE82EF95 + 1) % 2**64
    return draw_tokens(shard.corpus.term_ids, _chances(shard.vocabulary, threshold), np.uint64(first_lot))


def check_enough_text(vocabulary: Vocabulary, threshold: float) -> None:
    """In a small corpus every word is frequent, so next to nothing would be left."""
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
