"""The compiled loops of counting.

A row is summed in a dense accumulator by `add_to_row` and written out by `finish_row`. That needs no hash
table and no sort: a bitmap of the touched columns gives them back in order.
"""

from typing import TypeAlias

import numpy as np
from numba import extending
from numba.cpython.unsafe.numbers import trailing_zeros

from dsmcore._base.arrays import Array
from dsmcore._base.kernels import kernel

Accumulator: TypeAlias = tuple[Array, Array, Array]
"""The sums, a bit for each touched column, and a flag for each 4,096 columns that have such a bit."""
Block: TypeAlias = tuple[Array, Array, Array]
"""The cells, columns and row offsets of some rows."""


def accumulator(width: int) -> Accumulator:
    """An empty accumulator for a row of `width` columns."""
    groups = width // 4096 + 1
    return np.zeros(width, np.int64), np.zeros(64 * groups, np.uint64), np.zeros(groups, np.bool_)


@extending.register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def add_to_row(row: Accumulator, column: int, weight: int) -> None:
    """In a kernel given to `count_rows`, add an integer `weight` to a column of the row being summed."""
    sums, touched, groups = row
    at = np.uint64(column)  # Unsigned indices spare the check for negative ones.
    sums[at] += weight
    touched[at >> np.uint64(6)] |= np.uint64(1) << (at & np.uint64(63))
    groups[at >> np.uint64(12)] = True


@extending.register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def finish_row(row: Accumulator, block: Block, number: int) -> None:
    """In a kernel given to `count_rows`, write the sums out as row `number` of `block`, and empty `row`."""
    (sums, touched, groups), (cells, columns, offsets) = row, block
    filled = offsets[number]
    for group in range(len(groups)):
        if groups[group]:
            groups[group] = False
            for word in range(64 * group, 64 * group + 64):
                bits, touched[word] = touched[word], 0
                while bits:
                    column = 64 * word + np.int64(trailing_zeros(bits))
                    bits &= bits - np.uint64(1)
                    cells[filled], columns[filled], sums[column] = sums[column], column, 0
                    filled += cells[filled] != 0
    offsets[number + 1] = filled


@kernel
def sum_pairs(
    row: Accumulator, block: Block, runs: Array, order: Array, columns: Array, weights: Array | None
) -> None:
    """The kernel of `count_pairs`: an occurrence is one pair, which adds its weight to its column."""
    for number in range(len(runs)):
        for at in range(runs[number, 0], runs[number, 1]):
            add_to_row(row, columns[order[at]], 1 if weights is None else weights[order[at]])
        finish_row(row, block, number)


@kernel
def sum_runs(
    row: Accumulator,
    block: Block,
    runs: Array,
    order: Array,
    starts: Array,
    factors: Array,
    columns: Array,
    cells: Array,
) -> None:
    """The kernel of `sum_counts`: an occurrence is a row of some part, and adds its cells times a factor."""
    for number in range(len(runs)):
        for part in order[runs[number, 0] : runs[number, 1]]:
            for cell in range(np.uint64(starts[part]), np.uint64(starts[part + 1])):
                add_to_row(row, columns[cell], cells[cell] * factors[part])
        finish_row(row, block, number)


def histogram(keys: Array, size: int) -> Array:
    """How often each key occurs. Negative keys are left out."""
    _count_keys(keys, counts := np.zeros(size, np.int64))
    return counts


@kernel
def _count_keys(keys: Array, counts: Array) -> None:
    for position in range(len(keys)):
        if keys[position] >= 0:
            counts[keys[position]] += 1


@kernel
def scatter(keys: Array, first: int, next_free: Array, order: Array) -> None:
    """The second half of a counting sort, for keys whose positions start at `first`."""
    for position in range(len(keys)):
        key = keys[position]
        if key >= 0:
            order[next_free[key]] = first + position
            next_free[key] += 1
