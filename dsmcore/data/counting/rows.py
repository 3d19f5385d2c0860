"""The path that all counting shares: sort occurrences by target, then fill each row by itself.

No row depends on another, so there is nothing to merge and the thread count cannot change a cell.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array, Sparse, cut, offsets_of
from dsmcore._base.memory.spool import stacked
from dsmcore._base.runtime import parallel, threads, tracked
from dsmcore.errors import DsmError

MAX_CELLS, MAX_CELLS_A_TOKEN = 1_000_000_000, 10
"""A matrix may have as many cells as either allows."""
_BLOCK_WORK = 1 << 20
_SAMPLE_EVERY = 256


@frozen(eq=False)
class Occurrences:
    """Where each target occurs in a stream: row r at the positions `order[starts[r] : starts[r + 1]]`."""

    starts: Array
    """Where each row's positions begin in `order`, and where the last ones end."""
    order: Array
    """The positions in the stream, sorted by row."""

    @classmethod
    def of(cls, targets: Array, height: int) -> "Occurrences":
        """Index `targets`, an array of row numbers below `height`. Negative entries are left out."""
        from dsmcore.data.counting.kernels import histogram, scatter

        stretches = list(pairwise(np.linspace(0, len(targets), threads() + 1, dtype=np.int64).tolist()))
        counts = np.array(list(parallel(lambda span: histogram(targets[slice(*span)], height), stretches)))
        starts = offsets_of(counts.sum(axis=0))
        next_free = starts[:-1] + np.cumsum(counts, axis=0) - counts
        order = np.empty(starts[-1], np.int32 if len(targets) < 2**31 else np.int64)

        def place(number: int) -> None:
            first, stop = stretches[number]
            scatter(targets[first:stop], first, next_free[number], order)

        list(parallel(place, range(len(stretches))))
        return cls(starts, order)

    @property
    def sizes(self) -> Array:
        """How often each row occurs."""
        return np.diff(self.starts)


def count_rows(
    fill: Callable[..., None],
    occurrences: Occurrences,
    work: Array,
    width: int,
    *arguments: Any,
    limited: bool = True,
) -> Sparse:
    """Count a sparse matrix of `width` columns with a kernel of your own, on all threads.

    The kernel is called as `fill(row, block, runs, order, *arguments)`, for some rows at a time. For each
    `number` below `len(runs)`, it visits the positions `order[runs[number, 0] : runs[number, 1]]`, calls
    `add_to_row(row, column, weight)` for what it finds there, and then `finish_row(row, block, number)`.

    `work[r]` must be at least the number of columns that row r gets: nothing checks it. If `limited`, a
    matrix of over a billion cells, and over ten for each occurrence, is refused.
    """
    from dsmcore.data.counting.kernels import accumulator

    runs = np.column_stack([occurrences.starts[:-1], occurrences.starts[1:]])
    room = np.minimum(work, width)

    def block(rows: slice) -> tuple[Array, Array, Array]:
        size, own = room[rows].sum(), np.ascontiguousarray(runs[rows])
        cells, columns = np.empty(size, np.int64), np.empty(size, np.int32)
        offsets = np.zeros(len(own) + 1, np.int64)
        fill(accumulator(width), (cells, columns, offsets), own, occurrences.order, *arguments)
        return _narrowed(cells[: offsets[-1]]), columns[: offsets[-1]], offsets

    if limited and room.sum() > (limit := max(MAX_CELLS, MAX_CELLS_A_TOKEN * len(occurrences.order))):
        _check_size(block, room, limit)
    blocks = [slice(*span) for span in cut(offsets_of(work), max(_BLOCK_WORK, width))]
    return stacked(tracked(parallel(block, blocks), len(blocks)), width)


def count_pairs(rows: Array, columns: Array, weights: Array | None, shape: tuple[int, int]) -> Sparse:
    """The sparse matrix of `shape` in which each cell (`rows[i]`, `columns[i]`) gains `weights[i]`.

    Weights are integers, and None counts each pair once. Positions must lie within the shape.
    """
    from dsmcore.data.counting.kernels import sum_pairs

    occurrences = Occurrences.of(np.ascontiguousarray(rows, np.int32), shape[0])
    weights = None if weights is None else weights.astype(np.int64, casting="same_kind")
    return count_rows(sum_pairs, occurrences, occurrences.sizes, shape[1], columns.astype(np.int32), weights)


def _narrowed(cells: Array) -> Array:
    """A copy of integers, in 32 bits if they fit."""
    fits = cells.min(initial=0) >= -(2**31) and cells.max(initial=0) < 2**31
    return cells.astype(np.int32 if fits else np.int64)


def _check_size(block: Callable[[slice], tuple[Array, ...]], room: Array, limit: int) -> None:
    """Count a sample of the rows first, so that a hopeless matrix is refused before it fills the memory."""
    sample = range(_SAMPLE_EVERY // 2, len(room), _SAMPLE_EVERY)
    expected = _SAMPLE_EVERY * sum(parallel(lambda row: len(block(slice(row, row + 1))[0]), sample))
    if expected > limit:
        raise DsmError(
            f"This context would fill about {expected:,} cells, and the limit is {limit:,}. "
            "Use a narrower window or a smaller unit, or keep fewer words in the `vocabulary`."
        )
