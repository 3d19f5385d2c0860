"""What items are made from. Items that share a source, such as a word, tend to fail or succeed together."""

from collections.abc import Hashable, Sequence

import numpy as np

from dsmcore.evaluation.matching import folded, split_tag
from dsmcore.values.arrays import Array

TUNING, HELD_OUT, NEITHER = 0, 1, -1


def bare(word: str) -> str:
    """A word as a source: `Dog`, `dog` and `dog-n` are one."""
    return folded(split_tag(word)[0])


def numbered(sources: Sequence[Sequence[Hashable]]) -> Array:
    """A row of two rising numbers for each item. An item with one source has its number twice.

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

    Items come in a seeded order. Each follows its sources, or takes them to the smaller half if they are new.
    """
    placed: dict[int, int] = {}
    found, sizes = np.full(len(sources), NEITHER), [0, 0]
    for item in np.random.default_rng(seed).permutation(len(sources)):
        own = sources[item].tolist()
        taken = {placed[source] for source in own if source in placed} or {sizes.index(min(sizes))}
        if len(taken) == 1:
            found[item] = side = taken.pop()
            placed.update(dict.fromkeys(own, side))
            sizes[side] += 1
    return found
