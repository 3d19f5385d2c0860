"""The compiled loop of reading."""

import numpy as np

from dsmcore.kernels import kernel
from dsmcore.values.arrays import Array


@kernel
def renumber(ids: Array, seen: Array) -> tuple[Array, Array]:
    """The ids numbered as they first appear, and the old id of each new one. `seen` starts as zeros."""
    new, old, count = np.empty(len(ids), np.int32), np.empty(min(len(ids), len(seen)), np.int32), 0
    for token, own in enumerate(ids):
        if not seen[own]:
            old[count] = own
            count += 1
            seen[own] = count
        new[token] = seen[own] - 1
    return new, old[:count]
