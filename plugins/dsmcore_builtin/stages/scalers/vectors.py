"""Scalers that treat rows or columns as vectors: their length, their spread and their mean."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.stages import RowScaler, Scaler, Scaling, Space, Traits, param
from dsmcore.toolkit import Array, Matrix, dense, is_sparse, parallel, row_blocks, values, warn, with_values
from dsmcore_builtin.shared.sums import by_column, by_row, row_maxima

_CONSENT = "Allow centring to make a sparse matrix dense."


@frozen
class Normalize(RowScaler):
    """Divides each row by its p-norm, (Σ |x|ᵖ)^(1/p). A row of zeros stays as it is."""

    name = "normalize"
    whole_rows = True

    p: float | Literal["inf"] = param(2.0, "2 is length, 1 the sum, inf the largest number.", at_least=0.2)

    def scale(self, block: Space) -> Matrix:
        matrix = block.matrix
        return with_values(matrix, values(matrix) / by_row(matrix, or_one(self._norms(matrix))))

    def _norms(self, matrix: Matrix) -> Array:
        p, sizes = float(self.p), np.abs(values(matrix))
        if p <= 2:
            return np.asarray(row_sums(matrix, sizes**p) ** (1 / p))
        largest = or_one(row_maxima(with_values(matrix, sizes)))  # A high power overflows.
        return np.asarray(largest * row_sums(matrix, (sizes / by_row(matrix, largest)) ** p) ** (1 / p))

    def after(self, before: Traits) -> Traits:
        if before.unit_rows or before.weighted == "target":
            warn("'normalize' undoes the normalising or weighting of rows just before it. Keep one of them.")
        return Traits(non_negative=before.non_negative, dense=before.dense, unit_rows=True)


@frozen
class Standardize(Scaler):
    """Divides each column by its standard deviation (with n − 1). With `center`, this gives z-scores.

    A column with no spread is not divided.
    """

    name = "standardize"

    center: bool = param(False, "Subtract each column's mean first.")
    spread: Literal["deviation", "rms"] = param("deviation", "rms measures it from zero, not from the mean.")
    dense: bool = param(False, _CONSENT)

    def fit(self, space: Space) -> Scaling:
        means = column_sums(space, values) / max(1, len(space.rows))
        spreads = _spreads(space, means if self.spread == "deviation" else np.zeros_like(means))
        if self.center:
            return lambda block: (dense(block.matrix) - means) / spreads
        return lambda rows: with_values(rows.matrix, values(rows.matrix) / by_column(rows.matrix, spreads))

    def after(self, before: Traits) -> Traits:
        if before.unit_rows:
            warn("'standardize' undoes 'normalize': the rows lose their unit length. Put 'normalize' last.")
        if before.weighted == "feature":
            warn("'standardize' undoes the weighting of features just before it. Keep one of them.")
        if self.center:
            return Traits(non_negative=False, dense=True)
        return Traits(non_negative=before.non_negative, dense=before.dense, weighted="feature")


def _spreads(space: Space, centers: Array) -> Array:
    height = len(space.rows)
    squares = column_sums(space, lambda matrix: (values(matrix) - by_column(matrix, centers)) ** 2)
    if space.is_sparse:
        squares += (height - column_sums(space, lambda matrix: np.ones(len(values(matrix))))) * centers**2
    spreads = np.sqrt(squares / max(1, height - 1))
    return np.where(spreads > 1e-12 * np.abs(centers), spreads, 1)  # Less than this is the mean's rounding.


@frozen
class Center(Scaler):
    """Subtracts the mean vector. Rows of zeros take no part: they are not in the mean, and stay zero."""

    name = "center"
    whole_rows = True

    dense: bool = param(False, _CONSENT)

    def fit(self, space: Space) -> Scaling:
        rows = sum(np.count_nonzero(_has_direction(block.matrix)) for block in space.blocks())
        mean = column_sums(space, values) / max(1, rows)
        return lambda block: dense(block.matrix) - np.outer(_has_direction(block.matrix), mean)

    def after(self, before: Traits) -> Traits:
        return Traits(non_negative=False, dense=True)


def _has_direction(matrix: Matrix) -> Array:
    return row_sums(matrix, filled(matrix)) > 0


def row_sums(matrix: Matrix, numbers: Array) -> Array:
    """The sum in each row of `numbers`, which has an entry for each stored number."""
    return np.asarray(with_values(matrix, numbers).sum(axis=1, dtype=np.float64))


def column_sums(space: Space, numbers: Callable[[Matrix], Array]) -> Array:
    """The sum in each column of what `numbers` gives for a block's stored numbers."""

    def of_block(rows: tuple[int, int]) -> Array:
        matrix = space.block(*rows).matrix
        if is_sparse(matrix):
            return np.bincount(matrix.indices, numbers(matrix), len(space.columns))
        return np.asarray(numbers(matrix).sum(axis=0))

    return sum(parallel(of_block, row_blocks(space.cells)), np.zeros(len(space.columns)))


def filled(matrix: Matrix) -> Array:
    """For each stored number, whether it is other than zero."""
    return np.asarray(values(matrix) != 0)


def or_one(divisors: Array) -> Array:
    """The divisors with 1 in place of zero, so that what has no length or spread stays as it is."""
    return np.where(divisors > 0, divisors, 1)
