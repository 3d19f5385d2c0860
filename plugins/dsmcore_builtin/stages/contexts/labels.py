"""Labels of a context's own. They stay numbers for as long as they can, and are spelled out once each."""

from collections.abc import Callable, Sequence

import numpy as np

from dsmcore.stages import Labels, Layer, Spelling
from dsmcore.toolkit import Array

fold = Spelling(lowercase=True).fold


def compounds(keys: Array, heads: Sequence[str], joiner: str, tails: Sequence[str]) -> Labels:
    """The labels of keys made as `head * len(tails) + tail`."""
    parts = zip(*np.array(np.divmod(keys, len(tails) or 1)).tolist(), strict=True)
    return Labels(f"{heads[head]}{joiner}{tails[tail]}" for head, tail in parts)


def occurring(layer: Layer, relabel: Callable[[str], str] = str) -> Layer:
    """The layer with only the labels that it uses, each once. A shard shares those of its whole corpus."""
    seen = np.zeros(len(layer.labels), bool)
    seen[layer.ids] = True
    used, renumbered = np.flatnonzero(seen), np.empty(len(seen), np.int32)
    few = Layer.of(list(map(relabel, layer.labels.take(used))))
    renumbered[used] = few.ids
    return Layer(renumbered[layer.ids], few.labels)
