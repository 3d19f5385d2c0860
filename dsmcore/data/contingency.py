"""The two-by-two tables that association measures score."""

from functools import cached_property
from typing import TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from dsmcore._base.arrays import Array, sparse
from dsmcore.data.space import Space
from dsmcore.errors import DsmError

Floats: TypeAlias = NDArray[np.float64]
"""A numpy array of float64."""


@frozen(eq=False)
class Contingency:
    """The tables of many cells at once, one array entry each.

              feature   other
    target       a        b     R
    other        c        d
                 C              N
    """

    a: Floats
    """How often the target occurs with the feature."""
    R: Floats
    """The target's total, a + b."""
    C: Floats
    """The feature's total, a + c."""
    N: float
    """The sample size, a + b + c + d."""

    @classmethod
    def of(cls, block: Space) -> "Contingency":
        """The tables of the cells that a sparse block stores."""
        cells, by_row, by_column = sparse(block.matrix), block.rows.totals, block.columns.totals
        if by_row is None or by_column is None:
            raise DsmError("An association measure needs counts with their marginals, and these have none.")
        rows = np.repeat(by_row.astype(np.float64, copy=False), np.diff(cells.indptr))
        columns = by_column.astype(np.float64, copy=False).take(cells.indices)
        return cls(cells.data, rows, columns, float(block.sample_size))

    @cached_property
    def b(self) -> Floats:
        """How often the target occurs with other features."""
        return self._count(self.R - self.a)

    @cached_property
    def c(self) -> Floats:
        """How often the feature occurs with other targets."""
        return self._count(self.C - self.a)

    @cached_property
    def d(self) -> Floats:
        """How many pairs have neither the target nor the feature."""
        return self._count(self.N - self.R - self.c)

    @cached_property
    def E(self) -> Floats:
        """The count expected if target and feature were independent."""
        return self.R * self.C / self.N

    @cached_property
    def excess(self) -> Floats:
        """a − E, which is also (ad − bc) / N."""
        return self.a - self.E

    @property
    def observed(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The four counts a, b, c and d."""
        return self.a, self.b, self.c, self.d

    @property
    def expected(self) -> tuple[Floats, Floats, Floats, Floats]:
        """What independence predicts for a, b, c and d."""
        other_rows, other_columns = 1 - self.R / self.N, self.N - self.C
        return self.E, self.R * other_columns / self.N, other_rows * self.C, other_rows * other_columns

    def take(self, chosen: Array | slice) -> "Contingency":
        """Only the chosen tables, by position or mask."""
        return Contingency(self.a[chosen], self.R[chosen], self.C[chosen], self.N)

    def plus(self, amount: float) -> "Contingency":
        """The tables with `amount` added to each of the four cells."""
        return Contingency(self.a + amount, self.R + 2 * amount, self.C + 2 * amount, self.N + 4 * amount)

    def _count(self, difference: Floats) -> Floats:
        """The difference, with zero in place of the rounding errors that fractional counts leave."""
        difference[difference < self.N * 1e-15] = 0
        return difference
