"""Runs of consecutive positions, handled without a loop."""

import numpy as np

from dsmcore.values.arrays import Array, offsets_of


def spread(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Every member of some runs: the number of its run, and its position."""
    runs = np.repeat(np.arange(len(sizes)), sizes)
    return runs, np.arange(len(runs)) + (starts - offsets_of(sizes)[:-1])[runs]
