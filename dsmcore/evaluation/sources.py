"""What items are made from. Items that share a source, such as a word, tend to fail or succeed together."""

from collections.abc import Hashable, Sequence
from itertools import cycle

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore.stages.matching import folded, split_tag

TUNING, HELD_OUT, NEITHER = 0, 1, -1


def bare(word: str) -> str:
    """Return a word without case or tag, so that `Dog`, `dog` and `dog-n` count as one source of items."""
    return folded(split_tag(word)[0])


def numbered(sources: Sequence[Sequence[Hashable]]) -> Array:
    """Number the items' sources: a row of two rising numbers for each item, equal if it has one source.

    A source that every item has, such as the one word that all others are rated against, is left out.
    """
    everywhere = set.intersection(*map(set, sources)) if sources else set()
    numbers: dict[Hashable, int] = {}
    rows = []
    for own in sources:
        found = sorted(numbers.setdefault(s, len(numbers)) for s in own if s not in everywhere)
        found = found or [numbers.setdefault(tuple(everywhere), len(numbers))]
        rows.append((found[0], found[-1]))
    return np.array(rows, np.int64).reshape(-1, 2)


def sides(sources: Array, seed: int) -> Array:
    """Each item's half, such that no source is in both. An item with a source in each is in `NEITHER`.

    In a seeded order, items whose sources are all new go to the halves in turn. The rest follow.
    """
    placed: dict[int, int] = {}
    shuffled, turns = np.random.default_rng(seed).permutation(sources).tolist(), cycle((TUNING, HELD_OUT))
    for own in shuffled:
        if placed.keys().isdisjoint(own):
            placed.update(dict.fromkeys(own, next(turns)))
    for first, second in shuffled:
        placed.setdefault(second, placed.setdefault(first, placed.get(second, NEITHER)))
    halves = np.reshape([placed[source] for source in sources.ravel().tolist()], (-1, 2))
    return np.where(halves[:, 0] == halves[:, 1], halves[:, 0], NEITHER)
