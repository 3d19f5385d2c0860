"""A matrix as Lanczos sees it: something that multiplies a panel, from either side."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dsmcore.runtime import parallel
from dsmcore_builtin.linalg import panels, tall
from dsmcore_builtin.linalg.arrays import Integers, Matrix, Offset, Singles

Product = Callable[[Singles, Singles], None]  # Given a panel, overwrites another.

BAND_COLUMNS = 1024  # So many rows of a panel stay in a core's own cache.
BAND_RUN = 16  # With fewer cells than this in a row, a band costs more to visit than it saves.


class Operator(NamedTuple):
    """The products with a matrix and with its transpose."""

    shape: tuple[int, int]
    forward: Product
    backward: Product

    def transposed(self) -> "Operator":
        return Operator(self.shape[::-1], self.backward, self.forward)


def as_operator(matrix: Matrix, offset: Offset | None) -> Operator:
    """The products with `matrix`, less `outer(*offset)` if that is given."""
    plain = _dense(matrix) if isinstance(matrix, np.ndarray) else _sparse(matrix)
    if offset is None:
        return plain
    a, b = (np.asarray(vector, np.float32)[:, None] for vector in offset)
    return Operator(plain.shape, _less(plain.forward, a, b), _less(plain.backward, b, a))


def _less(product: Product, a: Singles, b: Singles) -> Product:
    def shifted(x: Singles, out: Singles) -> None:
        product(x, out)
        tall.subtract(a, tall.inner(b, x), out)

    return shifted


def _dense(matrix: Matrix) -> Operator:
    cells = np.asarray(matrix, np.float32)

    def backward(x: Singles, out: Singles) -> None:
        tall.multiply(cells.T, x, out)

    return Operator(matrix.shape, lambda x, out: tall.multiply(cells, x, out), backward)


def _sparse(matrix: Matrix) -> Operator:
    """Walks the CSR arrays where they lie, a band of columns at a time, so nothing is copied or transposed.

    One thread computes each row of a result, always in the same order.
    """
    if not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()
    indices, data = _frozen(matrix.indices), _frozen(np.asarray(matrix.data, np.float32))
    cuts = _band_cuts(matrix.indptr, indices, matrix.shape[1])
    bands = range(len(cuts) - 1)

    def forward(x: Singles, out: Singles) -> None:
        def fill(strip: slice) -> None:
            out[strip] = 0
            for band in bands:
                panels.gather(cuts[band, strip], cuts[band + 1, strip], indices, data, x, out[strip])

        list(parallel(fill, tall.strips(len(out))))

    def backward(x: Singles, out: Singles) -> None:
        out[:] = 0
        list(parallel(lambda band: panels.scatter(cuts[band], cuts[band + 1], indices, data, x, out), bands))

    return Operator(matrix.shape, forward, backward)


def _frozen(array: Matrix) -> Matrix:
    """A read-only view, so that memory maps and ordinary arrays share one compiled kernel."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def _band_cuts(indptr: Integers, indices: Integers, columns: int) -> Integers:
    """Where each band begins in each row, and last where the rows end."""
    rows = len(indptr) - 1
    before = np.zeros(columns + 1, np.int64)
    panels.tally(indices, before[1:])
    before = before.cumsum()
    edges = [0]
    while edges[-1] < columns:
        filled = int(before.searchsorted(before[edges[-1]] + BAND_RUN * rows))
        edges.append(max(filled, edges[-1] + BAND_COLUMNS))
    cuts = np.empty((len(edges), rows), indptr.dtype)
    panels.cut(_frozen(indptr), indices, np.array(edges), cuts)
    return cuts
