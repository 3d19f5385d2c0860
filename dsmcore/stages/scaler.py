"""Scalers change the numbers in a matrix, and leave its rows and columns as they are."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.runtime import parallel, tracked
from dsmcore.stages.base import Stage, Traits
from dsmcore.values.arrays import Matrix, csr, is_sparse, row_blocks, stack_rows, values
from dsmcore.values.space import Space


class Scaler(Stage):
    kind = "scaler"
    whole_rows: ClassVar[bool] = False
    """Whether it must see a row whole. Until the first such scaler, each context is scaled by itself."""

    @abstractmethod
    def fit(self, space: Space) -> Callable[[Space], Matrix]:
        """Learn what is needed from the whole space, and return what scales a block of its rows."""

    def after(self, before: Traits) -> Traits:
        """What holds of the result. Raise `DsmError` if this scaler makes no sense after `before`."""
        return Traits(dense=before.dense)

    def apply(self, space: Space) -> Space:
        scale, ranges = self.fit(space), row_blocks(space.cells)
        blocks = parallel(lambda rows: self._stored(scale(space.block(*rows))), ranges)
        return space.with_matrix(stack_rows(list(tracked(blocks, len(ranges)))))

    def _stored(self, block: Matrix) -> Matrix:
        """The block as float32, without the cells that became zero."""
        with np.errstate(over="ignore"):
            data = values(block).astype(np.float32)
        if not np.isfinite(data).all():
            raise DsmError(f"The scaler {self.name!r} gave a number that is not finite.")
        if not is_sparse(block):
            return data
        filled = np.flatnonzero(data != 0)
        return csr(data[filled], block.indices[filled], np.searchsorted(filled, block.indptr), block.shape[1])


class RowScaler(Scaler):
    """A scaler that needs to know nothing about the other rows."""

    @abstractmethod
    def scale(self, block: Space) -> Matrix: ...

    def fit(self, space: Space) -> Callable[[Space], Matrix]:
        return self.scale
