"""One dense query against many sparse rows, in a single pass over their filled cells."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import extending

from dsmcore.toolkit import Array, kernel


@cache
def sums_kernel(cell: Callable[..., Any]) -> Callable[..., Array]:
    """A kernel that adds up `cell` for each row, given its sum for an empty row."""
    extending.register_jitable(error_model="numpy")(cell)

    def sums(
        starts: Array,
        columns: Array,
        data: Array,
        scales: Array,
        query: Array,
        constants: Array,
        alone: float,
    ) -> Array:
        totals = np.empty(len(scales))
        for row in range(len(scales)):
            total, scale = 0.0, scales[row]
            for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                column = np.uint64(columns[at])  # Unsigned, it needs no check for a negative index.
                x, k = query[column], constants[column]
                total += cell(x, data[at] * scale, k) - cell(x, 0.0, k)
            totals[row] = alone + total
        return totals

    # Numba files machine code under this name, and would not notice that the formula has changed.
    formula = cell.__code__.co_code + repr((cell.__code__.co_consts, cell.__code__.co_names)).encode()
    sums.__qualname__ = f"sums_{zlib.crc32(formula):x}"
    return kernel(sums)


@kernel
def largest_differences(query: Array, by_size: Array, starts: Array, columns: Array, data: Array) -> Array:
    """For each row, max |query − row|. `by_size` lists the query's filled columns, largest value first."""
    largest = np.zeros(len(starts) - 1)
    for row in range(len(largest)):
        filled, most = columns[starts[row] : starts[row + 1]], 0.0
        for at in range(starts[row], starts[row + 1]):
            most = max(most, abs(query[columns[at]] - data[at]))
        for column in by_size:
            at = np.searchsorted(filled, column)
            if at == len(filled) or filled[at] != column:
                most = max(most, abs(query[column]))
                break
        largest[row] = most
    return largest
