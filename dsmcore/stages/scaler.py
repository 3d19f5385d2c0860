"""Scalers change the numbers in a matrix, and leave its rows and columns as they are."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, TypeAlias

import numpy as np

from dsmcore._base.arrays import Matrix, arrays_of, csr, is_sparse, row_blocks, sparse, values, with_values
from dsmcore._base.memory.scratch import zeros
from dsmcore._base.memory.spool import stacked
from dsmcore._base.runtime import observer, parallel, tracked
from dsmcore.data.space import Space
from dsmcore.errors import DsmError
from dsmcore.stages.base import Stage, Traits

Scaling: TypeAlias = Callable[[Space], Matrix]
"""A function from a block of rows, as a `Space` of float64, to a matrix of their new numbers.

It is called on several threads at once, and must leave the block as it is.
"""


class Scaler(Stage):
    """Changes the numbers in a matrix, and keeps its rows and columns. A subclass needs `name` and `fit`.

    One that turns sparse rows dense needs a parameter `dense`, by which a spec consents.
    """

    kind = "scaler"
    whole_rows: ClassVar[bool] = False
    """Whether it must see a row whole. Until the first such scaler, each context is scaled by itself."""

    @abstractmethod
    def fit(self, space: Space) -> Scaling:
        """Learn what is needed from the whole space, and return the function that scales a block of rows."""

    def after(self, before: Traits) -> Traits:
        """What is known of the result, given the input's traits. Raise `DsmError` if those do not suit."""
        return Traits(dense=before.dense)

    @property
    def fits_by_axes(self) -> bool:
        """Whether `fit` never looks at the cells. Such a scaler shares the pass of the one before it."""
        return type(self).fit is RowScaler.fit

    def apply(self, space: Space) -> Space:
        """The space with all its rows scaled, as float32."""
        return Pass([self], space).result()


def apart_and_together(scalers: Sequence[Scaler]) -> tuple[Sequence[Scaler], Sequence[Scaler]]:
    """The scalers that see each context alone, and the rest, from the first that needs whole rows."""
    first = next((place for place, scaler in enumerate(scalers) if scaler.whole_rows), len(scalers))
    return scalers[:first], scalers[first:]


class RowScaler(Scaler):
    """A scaler that needs to know nothing about the other rows. A subclass needs `name` and `scale`."""

    @abstractmethod
    def scale(self, block: Space) -> Matrix:
        """Return the new numbers of a block of rows, in a matrix of its shape. Leave the block as it is."""

    def fit(self, space: Space) -> Scaling:
        return self.scale


class Pass:
    """Scalers that share one pass over a space. Only the first may have to look at its cells to be fitted.

    `filled` tells afterwards, for each scaler, whether it left any cell other than zero.
    """

    def __init__(self, scalers: Sequence[Scaler], space: Space) -> None:
        self._space, self._scalers, rescaled = space, scalers, space.with_matrix(space.cells)
        self._scalings = [scaler.fit(rescaled if place else space) for place, scaler in enumerate(scalers)]
        self.filled = [False] * len(scalers)

    def result(self) -> Space:
        space = self._space
        if is_sparse(self._scaled((0, min(1, len(space.rows))), first=True)):
            ranges = row_blocks(space.cells, 1 << 17)
            blocks = tracked(parallel(self._scaled, ranges), len(ranges))
            return space.with_matrix(stacked(map(arrays_of, map(sparse, blocks)), len(space.columns)))
        result = zeros(space.shape, np.float32)
        ranges = row_blocks(result)
        blocks = tracked(parallel(self._scaled, ranges), len(ranges))
        for (start, stop), block in zip(ranges, blocks, strict=True):
            result[start:stop] = block
        return space.with_matrix(result)

    def _scaled(self, rows: tuple[int, int], first: bool = False) -> Matrix:
        """Some rows after all the scalers. Each rounds as the store would, so sharing changes no number."""
        block = self._space.block(*rows)
        matrix = block.cells
        for place, (scaler, scale) in enumerate(zip(self._scalers, self._scalings, strict=True)):
            if place:
                block = block.with_matrix(with_values(matrix, values(matrix).astype(np.float64)))
            matrix = _stored(scale(block), scaler)
            if first and block.is_sparse and not is_sparse(matrix):
                _check_consent(scaler, *self._space.shape)
            if not is_sparse(matrix) or matrix.nnz:
                self.filled[place] = True
        return matrix


def _stored(block: Matrix, scaler: Scaler) -> Matrix:
    """The block in single precision, and if it is sparse, without the cells that became zero."""
    with np.errstate(over="ignore"):
        data = values(block).astype(np.float32)
    if not np.isfinite(data).all():
        raise DsmError(f"The scaler {scaler.name!r} gave a number that is not finite, or is above 3e38.")
    if not is_sparse(block) or (kept := data != 0).all():
        return with_values(block, data)
    filled = np.flatnonzero(kept)
    starts = np.searchsorted(filled, block.indptr)
    return csr(data.take(filled), block.indices.take(filled), starts, block.shape[1])


def _check_consent(scaler: Scaler, height: int, width: int) -> None:
    from rich.filesize import decimal

    size = f"{height:,} by {width:,} cells, which take {decimal(4 * height * width)}"
    if not getattr(scaler, "dense", False):
        raise DsmError(
            f"The scaler {scaler.name!r} would make the sparse matrix dense: {size}. "
            "To allow that, give it `dense: true`. Or move it after a reducer."
        )
    observer().noted(f"The scaler {scaler.name!r} makes the matrix dense: {size}.")
