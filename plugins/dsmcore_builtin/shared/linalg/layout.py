"""Where to cut a sparse matrix into strips of rows and bands of columns. It changes speed, and no result."""

from itertools import pairwise, starmap

import numpy as np

from dsmcore.toolkit import threads
from dsmcore_builtin.shared.linalg.types import Integers

CACHED_BYTES = 1 << 19  # So much of a panel stays in a core's own cache.
LEAST_RUN = 32  # With fewer cells than this in a row, a tile costs more to visit than it saves.
WIDEST = 1 << 16  # A tile numbers its rows and columns in 16 bits.
SAMPLE = 1 << 16  # So many cells show where the others lie.


def strips_and_bands(starts: Integers, indices: Integers, width: int, row_bytes: int) -> list[list[slice]]:
    """The cuts for a CSR matrix of `width` columns, if a row of the panel takes `row_bytes`."""
    step, height, cached = len(indices) // SAMPLE + 1, len(starts) - 1, CACHED_BYTES // row_bytes
    rows = starts.searchsorted(np.arange(0, len(indices), step), "right") - 1
    return [
        _runs(rows, height, cached, LEAST_RUN * width // step),
        _runs(np.sort(indices[::step]), width, cached, LEAST_RUN * height // step),
    ]


def _runs(sample: Integers, length: int, cached: int, least: int) -> list[slice]:
    """Cut one side into runs of `cached` lines, or longer ones to hold the `least` number of sampled cells.

    A run is shortened if it would hold too much of a thread's work.
    """
    sample, edges = np.append(sample, length), [0]
    counts = np.array([least, max(least, len(sample) // (2 * threads()))])
    while (start := edges[-1]) < length:
        shortest, longest = sample.take(sample.searchsorted(start) + counts, mode="clip").tolist()
        edges.append(max(start + 1, min(max(start + cached, shortest), longest, start + WIDEST)))
    return list(starmap(slice, pairwise(edges)))
