"""Scalers that weight each count by how common its word is, or how widely it is spread."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Scaler, Scaling, Space, Traits, param
from dsmcore.toolkit import Array, Matrix, values, warn, with_values
from dsmcore_builtin.shared.sums import by_column, by_row
from dsmcore_builtin.stages.scalers.vectors import column_sums, filled, or_one, row_sums


@frozen
class _Weighting(Scaler):
    tf: Literal["log", "raw"] = param("log", "Whether the count is damped by a logarithm.")

    def _weighted(self, weights: Callable[[Space], Array]) -> Scaling:
        """The scaling that multiplies each damped count by its entry in `weights(block)`."""

        def scale(block: Space) -> Matrix:
            counts = self._counts(block.matrix)
            damped = self._log1p(counts) if self.tf == "log" else counts
            return with_values(block.matrix, damped * weights(block))

        return scale

    def _log1p(self, counts: Array) -> Array:
        return np.asarray(np.log1p(counts))

    def _counts(self, matrix: Matrix) -> Array:
        if values(matrix).min(initial=0) < 0:
            raise DsmError(f"The scaler {self.name!r} weights counts, but some numbers are negative.")
        return values(matrix)

    def _after(self, before: Traits, by: Literal["target", "feature"] | None) -> Traits:
        if before.non_negative is False:
            raise DsmError(f"{self.name!r} weights counts, but these numbers can be negative. Put it first.")
        if before.unit_rows:
            warn(f"{self.name!r} undoes 'normalize': the rows lose their unit length. Put 'normalize' last.")
        elif self.tf == "log" and not before.counts:
            warn(f"{self.name!r} takes the logarithm of counts that are already rescaled. Put it first.")
        return Traits(non_negative=True, dense=before.dense, weighted=by)


@frozen
class Tfidf(_Weighting):
    """log(1 + count) · log(documents / document frequency), in base 10 unless told otherwise.

    Where no document frequencies were counted, the lines of the matrix's other axis are the documents.
    """

    name = "tfidf"

    by: Literal["auto", "target", "feature"] = param(
        "auto", "Whose document frequency. auto takes the feature's if it has one, else the target's."
    )
    base: float | Literal["e"] = param(10.0, "The base of both logarithms.", above=1)

    def fit(self, space: Space) -> Scaling:
        known = space.columns.document_frequencies
        if self.by == "target" or (self.by == "auto" and known is None):
            return self._weighted(lambda block: by_row(block.matrix, self._target_weights(block)))
        if known is None:
            weights = self._idf(len(space.rows), column_sums(space, filled))
        else:
            weights = self._idf(space.documents, known)
        return self._weighted(lambda block: by_column(block.matrix, weights))

    def _target_weights(self, block: Space) -> Array:
        if (known := block.rows.document_frequencies) is not None:
            return self._idf(block.documents, known)
        return self._idf(_width(block), row_sums(block.matrix, filled(block.matrix)))

    def _idf(self, documents: int, frequencies: Array) -> Array:
        return np.asarray(np.log(np.maximum(documents / or_one(frequencies), 1)) * self._per_nat)

    def _log1p(self, counts: Array) -> Array:
        return super()._log1p(counts) * self._per_nat

    @property
    def _per_nat(self) -> float:
        return 1.0 if self.base == "e" else float(1 / np.log(self.base))

    def after(self, before: Traits) -> Traits:
        return self._after(before, None if self.by == "auto" else self.by)


@frozen
class Entropy(_Weighting):
    """ln(1 + count) · (1 − H / ln D), where H = −Σ p ln p is the entropy of a word over D documents.

    `weighting: inverse` divides by H instead (Landauer and Dumais 1997), or by 1 where H is 0.
    `by: feature` with `weighting: entropy` multiplies by the feature's H over the targets (Rapp 2003).
    """

    name = "entropy"

    by: Literal["target", "feature"] = param("target", "Whose entropy: the row's, or the column's.")
    weighting: Literal["complement", "inverse", "entropy"] = param("complement", "1 − H / ln D, 1 / H, or H.")

    def fit(self, space: Space) -> Scaling:
        if self.by == "target":
            return self._weighted(lambda block: by_row(block.matrix, self._target_weights(block)))
        weights = self._weights(column_sums(space, values), column_sums(space, self._x_ln_x), len(space.rows))
        return self._weighted(lambda block: by_column(block.matrix, weights))

    def _target_weights(self, block: Space) -> Array:
        matrix = block.matrix
        totals, x_ln_x = row_sums(matrix, values(matrix)), row_sums(matrix, self._x_ln_x(matrix))
        return self._weights(totals, x_ln_x, _width(block))

    def _x_ln_x(self, matrix: Matrix) -> Array:
        counts = self._counts(matrix)
        return np.asarray(counts * np.log(or_one(counts)))

    def _weights(self, totals: Array, x_ln_x: Array, documents: int) -> Array:
        entropies = _or_zero(np.log(or_one(totals)) - x_ln_x / or_one(totals))
        if self.weighting == "complement":
            return _or_zero(1 - entropies / np.log(max(documents, 2)))
        return entropies if self.weighting == "entropy" else 1 / or_one(entropies)

    def after(self, before: Traits) -> Traits:
        return self._after(before, self.by)


@frozen
class Rarity(Scaler):
    """Divides each column by its feature's frequency to a power, so that specific features count for more.

    Features that are not words have their total count for a frequency.
    """

    name = "rarity"
    fits_by_axes = True

    power: float = param(0.1, "0 changes nothing, and below 0 common features gain.", at_least=-1, at_most=1)

    def fit(self, space: Space) -> Scaling:
        if (frequencies := space.columns.commonness) is None:
            raise DsmError("'rarity' needs the frequencies of features. Put it before any reducer.")
        weights = or_one(frequencies).astype(np.float64) ** -self.power
        return lambda rows: with_values(rows.matrix, values(rows.matrix) * by_column(rows.matrix, weights))

    def after(self, before: Traits) -> Traits:
        return Traits(non_negative=before.non_negative, dense=before.dense, weighted="feature")


def _width(space: Space) -> int:
    """The number of columns. If they are not words, documents that left no column count too."""
    are_words = space.columns.document_frequencies is not None
    return len(space.columns) if are_words else max(len(space.columns), space.documents)


def _or_zero(differences: Array) -> Array:
    """The differences, with zero in place of those that are only rounding errors."""
    return np.where(differences > 1e-12, differences, 0)
