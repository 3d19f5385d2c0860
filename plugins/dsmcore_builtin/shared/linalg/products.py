"""A matrix as Lanczos sees it: something that multiplies a panel, from either side."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from dsmcore.toolkit import cut, memory_budget, parallel, release_mapped_pages
from dsmcore_builtin.shared.linalg import panels, tall
from dsmcore_builtin.shared.linalg.slabs import Slab
from dsmcore_builtin.shared.linalg.tiles import Tiles
from dsmcore_builtin.shared.linalg.types import Matrix, Offset, Singles

Product = Callable[[Singles, Singles], None]  # Given a panel, overwrites another.

BUDGET_A_CELL = 96  # So a slab takes a twelfth of the memory.
LEAST_SLAB = 1 << 22


class Operator(NamedTuple):
    """The products with a matrix and with its transpose.

    `round_trip(x, halfway)` sets `x` to `A.T @ A @ x`, and uses the panel `halfway` for `A @ x`.
    """

    shape: tuple[int, int]
    forward: Product
    backward: Product
    one_pass: Product | None = None
    rough: bool = False  # Whether it computes in half precision.

    def round_trip(self, x: Singles, halfway: Singles) -> None:
        if self.one_pass:
            self.one_pass(x, halfway)
        else:
            self.forward(x, halfway)
            self.backward(halfway, x)

    def transposed(self) -> "Operator":
        return Operator(self.shape[::-1], self.backward, self.forward, rough=self.rough)


def rough_operator(matrix: Matrix) -> Operator:
    """The products with a sparse matrix whose cells and panels are rounded to half precision.

    Sums need single precision, so scattering them would gain nothing. It keeps the transpose instead.
    """
    ahead = cache(lambda: Tiles.of(_sorted(matrix), slice(0, matrix.shape[0]), half=True))
    back = cache(lambda: ahead().transposed())
    halves = panels.new_panel(max(matrix.shape), panels.HALF).view(np.uint32)

    def product(tiles: Callable[[], Tiles], x: Singles, out: Singles) -> None:
        list(parallel(lambda strip: panels.halve(x[strip], halves[strip]), tall.strips(len(x))))
        tiles().multiply(halves, out)

    return Operator(matrix.shape, partial(product, ahead), partial(product, back), rough=True)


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

    return Operator(matrix.shape, partial(tall.multiply, cells), partial(tall.multiply, cells.T))


def _sorted(matrix: Matrix) -> Matrix:
    return matrix if matrix.has_sorted_indices else matrix.sorted_indices()


def _sparse(matrix: Matrix) -> Operator:
    """The products with a sparse matrix. A round trip reads each slab once, as it may come from the disk."""
    matrix = _sorted(matrix)
    spans = cut(matrix.indptr, max(LEAST_SLAB, memory_budget() // BUDGET_A_CELL))
    slabs = [Slab(matrix, slice(*span)) for span in spans]

    def each_slab() -> Iterator[Slab]:
        for slab in slabs:
            yield slab
            if len(slabs) > 1:
                release_mapped_pages()

    def forward(x: Singles, out: Singles) -> None:
        for slab in each_slab():
            slab.forward(x, out)

    def backward(x: Singles, out: Singles) -> None:
        out[:] = 0
        for slab in each_slab():
            slab.add_backward(x, out)

    spare = cache(lambda: panels.new_panel(matrix.shape[1]))

    def one_pass(x: Singles, halfway: Singles) -> None:
        tall.copy(x, spare())
        x[:] = 0
        for slab in each_slab():
            slab.forward(spare(), halfway)
            slab.add_backward(halfway, x)

    return Operator(matrix.shape, forward, backward, one_pass if len(slabs) > 1 else None)
