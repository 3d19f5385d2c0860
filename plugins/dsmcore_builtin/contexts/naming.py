"""Labels of a context's own. They stay numbers for as long as they can, and are spelled out once each."""

from collections.abc import Iterable, Sequence

import numpy as np

from dsmcore.values.arrays import Array
from dsmcore.values.labels import Labels


def compounds(keys: Array, heads: Sequence[str], joiner: str, tails: Sequence[str]) -> Labels:
    """The labels of keys made as `head * len(tails) + tail`."""
    parts: Iterable[tuple[int, int]] = zip(*np.array(np.divmod(keys, len(tails) or 1)).tolist(), strict=True)
    return Labels(f"{heads[head]}{joiner}{tails[tail]}" for head, tail in parts)
