"""Scalers change the numbers in a matrix, and leave its rows and columns as they are."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, TypeAlias

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.runtime import observer, parallel, tracked
from dsmcore.stages.base import Stage, Traits
from dsmcore.values.arrays import Array, Matrix, csr, is_sparse, row_blocks, values
from dsmcore.values.space import Space

Scaling: TypeAlias = Callable[[Space], Matrix]
"""Takes a block of rows as float64, and gives their new numbers. It must leave the block as it is."""


class Scaler(Stage):
    """One that turns sparse rows dense needs a parameter `dense`, by which a spec consents."""

    kind = "scaler"
    whole_rows: ClassVar[bool] = False
    """Whether it must see a row whole. Until the first such scaler, each context is scaled by itself."""

    @abstractmethod
    def fit(self, space: Space) -> Scaling:
        """Learn what is needed from the whole space, and return what scales a block of its rows."""

    def after(self, before: Traits) -> Traits:
        """What holds of the result. Raise `DsmError` if this scaler makes no sense after `before`."""
        return Traits(dense=before.dense)

    def apply(self, space: Space) -> Space:
        scale = self.fit(space)
        stays_sparse = is_sparse(scale(space.block(0, min(1, len(space.rows)))))
        return space.with_matrix((self._sparse_result if stays_sparse else self._dense_result)(scale, space))

    def _sparse_result(self, scale: Scaling, space: Space) -> Matrix:
        """Each block is copied out as it comes, so that the next ones can reuse its memory."""
        ranges, room = row_blocks(space.cells, 1 << 17), values(space.cells).size
        data, columns = np.empty(room, np.float32), np.empty(room, np.int32)
        starts = np.zeros(len(space.rows) + 1, np.int64)
        blocks = parallel(lambda rows: self._compact(scale(space.block(*rows))), ranges)
        for (start, stop), (numbers, places, offsets) in zip(
            ranges, tracked(blocks, len(ranges)), strict=True
        ):
            starts[start : stop + 1] = starts[start] + offsets
            if starts[stop] > len(data):  # The scaler fills cells that were empty.
                data, columns = np.resize(data, 2 * starts[stop]), np.resize(columns, 2 * starts[stop])
            data[starts[start] : starts[stop]], columns[starts[start] : starts[stop]] = numbers, places
        return csr(data[: starts[-1]], columns[: starts[-1]], starts, len(space.columns))

    def _dense_result(self, scale: Scaling, space: Space) -> Array:
        if space.is_sparse:
            self._check_consent(*space.shape)
        result = np.empty(space.shape, np.float32)
        ranges = row_blocks(result)
        blocks = parallel(lambda rows: self._stored(scale(space.block(*rows))), ranges)
        for (start, stop), block in zip(ranges, tracked(blocks, len(ranges)), strict=True):
            result[start:stop] = block
        return result

    def _check_consent(self, height: int, width: int) -> None:
        from rich.filesize import decimal

        size = f"{height:,} by {width:,} cells, which take {decimal(4 * height * width)}"
        if not getattr(self, "dense", False):
            raise DsmError(
                f"The scaler {self.name!r} would make the sparse matrix dense: {size}. "
                "To allow that, give it `dense: true`. Or move it after a reducer."
            )
        observer().noted(f"The scaler {self.name!r} makes the matrix dense: {size}.")

    def _stored(self, block: Matrix) -> Array:
        with np.errstate(over="ignore"):
            data = values(block).astype(np.float32)
        if not np.isfinite(data).all():
            raise DsmError(f"The scaler {self.name!r} gave a number that is not finite, or is above 3e38.")
        return data

    def _compact(self, block: Matrix) -> tuple[Array, Array, Array]:
        """The block's three CSR arrays, without the cells that became zero."""
        data = self._stored(block)
        filled = np.flatnonzero(data != 0)
        if len(filled) == len(data):
            return data, block.indices, block.indptr
        return data[filled], block.indices[filled], np.searchsorted(filled, block.indptr)


class RowScaler(Scaler):
    """A scaler that needs to know nothing about the other rows."""

    @abstractmethod
    def scale(self, block: Space) -> Matrix: ...

    def fit(self, space: Space) -> Scaling:
        return self.scale
