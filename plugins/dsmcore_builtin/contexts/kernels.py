"""The compiled count of a window."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from dsmcore.kernels import kernel
from dsmcore.values.arrays import Array


@kernel
def sort_positions(targets: Array, next_free: Array, positions: Array) -> None:
    """A counting sort of the positions of a stream by their target. Negative entries are boundaries."""
    for position in range(len(targets)):
        target = targets[position]
        if target >= 0:
            positions[next_free[target]] = position
            next_free[target] += 1


@kernel
def count_rows(
    features: Array, positions: Array, starts: Array, weights: Array, width: int
) -> tuple[Array, Array, Array]:
    """Some rows of the matrix, each summed in a dense accumulator: their cells, columns and sizes.

    `starts` bounds each row's run in `positions`. `weights[d - 1]` is the weight at distance d.
    A bitmap of the touched columns gives them back in order, with no sort.
    """
    sums, touched = np.zeros(width, np.int64), np.zeros(width // 64 + 1, np.uint64)
    room = min((starts[-1] - starts[0]) * 2 * len(weights), (len(starts) - 1) * width)
    cells, columns = np.empty(room, np.int64), np.empty(room, np.int32)
    sizes, filled = np.zeros(len(starts) - 1, np.int64), 0
    for row in range(len(sizes)):
        for position in positions[starts[row] : starts[row + 1]]:
            for step in (-1, 1):
                for distance in range(1, len(weights) + 1):
                    feature = features[position + step * distance]
                    if feature < 0:
                        break
                    sums[feature] += weights[distance - 1]
                    touched[feature >> 6] |= np.uint64(1) << np.uint64(feature & 63)
        for word in range(len(touched)):
            while touched[word]:
                column = 64 * word + np.int64(trailing_zeros(touched[word]))
                touched[word] &= touched[word] - np.uint64(1)
                cells[filled], columns[filled], sums[column] = sums[column], column, 0
                filled += 1
                sizes[row] += 1
    return cells[:filled], columns[:filled], sizes
