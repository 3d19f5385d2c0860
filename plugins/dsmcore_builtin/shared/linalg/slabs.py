"""Some rows of a sparse matrix, multiplied where they lie, so that nothing is copied or transposed.

Every number of a result is summed in the order of the cells, so slabs, bands and threads change no bit.
"""

from functools import reduce
from itertools import pairwise, starmap
from operator import iadd

import numpy as np

from dsmcore.toolkit import cut, parallel, threads
from dsmcore_builtin.shared.linalg import panels
from dsmcore_builtin.shared.linalg.types import Integers, Matrix, Singles

BAND_COLUMNS = 1024  # So many rows of a panel stay in a core's own cache.
BAND_RUN = 16  # With fewer cells than this in a row, a band costs more to visit than it saves.
STRIP_ROWS = 2048


class Slab:
    """Consecutive rows of a sparse matrix, whose cells are multiplied a band of columns at a time."""

    def __init__(self, matrix: Matrix, rows: slice) -> None:
        starts = matrix.indptr[rows.start : rows.stop + 1]
        cells, starts = slice(starts[0], starts[-1]), starts - starts[0]
        self._rows, self._strips = rows, _strips(starts)
        self._cells = _frozen(matrix.indices[cells]), _frozen(np.asarray(matrix.data[cells], np.float32))
        self._cuts = self._band_cuts(starts, matrix.shape[1])
        self._bands = range(len(self._cuts) - 1)

    def forward(self, x: Singles, out: Singles) -> None:
        """`out[rows] = A[rows] @ x`."""
        cuts, own = self._cuts, out[self._rows]

        def fill(strip: slice) -> None:
            own[strip] = 0
            for band in self._bands:
                panels.gather(cuts[band, strip], cuts[band + 1, strip], *self._cells, x, own[strip])

        list(parallel(fill, self._strips))

    def add_backward(self, x: Singles, out: Singles) -> None:
        """`out += A[rows].T @ x[rows]`."""
        cuts, own = self._cuts, x[self._rows]

        def add(band: int) -> None:
            panels.scatter(cuts[band], cuts[band + 1], *self._cells, own, out)

        list(parallel(add, self._bands))

    def _band_cuts(self, starts: Integers, columns: int) -> Integers:
        """Where each band begins in each row, and last where the rows end."""
        indices, rows = self._cells[0], len(starts) - 1
        tallies = parallel(lambda part: panels.tally(part, columns), np.array_split(indices, threads()))
        before, edges = np.append(0, reduce(iadd, tallies).cumsum()), [0]
        while edges[-1] < columns:
            filled = int(before.searchsorted(before[edges[-1]] + BAND_RUN * rows))
            edges.append(max(filled, edges[-1] + BAND_COLUMNS))
        cuts, marks = np.empty((len(edges), rows), starts.dtype), np.array(edges)

        def mark(strip: slice) -> None:
            panels.cut(starts, indices, marks, strip.start, strip.stop, cuts)

        list(parallel(mark, self._strips))
        return cuts


def _strips(starts: Integers) -> list[slice]:
    """Runs of rows that fit the cache, and that share out the cells evenly enough among the threads."""
    marks = {first for first, _ in cut(starts, int(starts[-1]) // (2 * threads()) + 1)}
    rows = len(starts) - 1
    return list(starmap(slice, pairwise(sorted({*marks, *range(0, rows, STRIP_ROWS), rows}))))


def _frozen(array: Matrix) -> Matrix:
    """A read-only view, so that memory maps and ordinary arrays share one compiled kernel."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
