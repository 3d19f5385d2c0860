"""Labels of a context's own. They stay numbers for as long as they can, and are spelled out once each."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from dsmcore.stages import Labels, Layer, Spelling
from dsmcore.toolkit import Array, offsets_of

fold = Spelling(lowercase=True).fold


def compounds(keys: Array, heads: Sequence[str], joiner: str, tails: Sequence[str]) -> Labels:
    """The labels of keys made as `head * len(tails) + tail`."""
    parts = zip(*np.array(np.divmod(keys, len(tails) or 1)).tolist(), strict=True)
    return Labels(f"{heads[head]}{joiner}{tails[tail]}" for head, tail in parts)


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
