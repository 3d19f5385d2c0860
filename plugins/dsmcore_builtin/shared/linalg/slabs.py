"""Some rows of a sparse matrix, which are multiplied from both sides while they are in memory."""

from functools import cached_property

from dsmcore_builtin.shared.linalg.tiles import Tiles
from dsmcore_builtin.shared.linalg.types import Matrix, Singles


class Slab:
    """Consecutive rows of a CSR matrix with sorted indices."""

    def __init__(self, matrix: Matrix, rows: slice) -> None:
        self._matrix, self._rows = matrix, rows

    def forward(self, x: Singles, out: Singles) -> None:
        """`out[rows] = A[rows] @ x`."""
        self._tiles.multiply(x, out[self._rows])

    def add_backward(self, x: Singles, out: Singles) -> None:
        """`out += A[rows].T @ x[rows]`."""
        self._tiles.add_transposed(x[self._rows], out)

    @cached_property
    def _tiles(self) -> Tiles:
        """Made at the first product, so that the solver's own arrays get the memory first."""
        return Tiles.of(self._matrix, self._rows)
