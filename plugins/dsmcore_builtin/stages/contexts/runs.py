"""Runs of consecutive positions, handled without a loop over them."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from dsmcore.stages import Labels, Layer
from dsmcore.toolkit import Array, offsets_of


def spread(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Every member of some runs: the number of its run, and its position."""
    runs = np.repeat(np.arange(len(sizes)), sizes)
    return runs, np.arange(len(runs)) + (starts - offsets_of(sizes)[:-1])[runs]


def spelled_runs(symbols: Layer, starts: Array, sizes: Array, spell: Callable[[list[str]], str]) -> Layer:
    """A label for each run of symbols. Equal runs are found as numbers, so each is spelled only once."""
    nodes, growing, used = np.zeros(len(starts), np.int64), np.arange(len(starts)), 1
    for depth in range(sizes.max(initial=0)):
        growing = growing[sizes[growing] > depth]
        keys = nodes[growing] * len(symbols.labels) + symbols.ids[starts[growing] + depth]
        distinct, ids = np.unique(keys, return_inverse=True)
        nodes[growing], used = used + ids, used + len(distinct)
    _, examples, ids = np.unique(nodes, return_index=True, return_inverse=True)
    words = symbols.labels.take(symbols.ids[spread(starts[examples], sizes[examples])[1]])
    bounds = offsets_of(sizes[examples]).tolist()
    return Layer(ids, Labels(spell(list(words[a:b])) for a, b in pairwise(bounds)))
