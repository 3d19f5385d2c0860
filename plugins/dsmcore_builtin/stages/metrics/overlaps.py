"""Similarities, from 0 to 1, that measure how much of two vectors is shared."""

from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.stages import Space, param
from dsmcore.toolkit import Array, Matrix
from dsmcore_builtin.shared.sums import ratio, row_sums
from dsmcore_builtin.stages.metrics.cellwise import Cellwise


class _Shared(Cellwise):
    needs_non_negative = True

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return np.minimum(x, y)


class Lin(_Shared):
    """Σ (x + y) over the features where both are positive, divided by Σ x + Σ y (Lin 1998)."""

    name = "lin"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return x * (y > 0) + y * (x > 0)

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return _share(sums, x_sizes + y_sizes)


@frozen
class Dice(_Shared):
    """Twice the number of features where both are not zero, divided by the sum of their numbers of features.

    Weighted, it is 2 Σ min(x, y) / (Σ x + Σ y).
    """

    name = "dice"

    weighted: bool = param(False, "Use the numbers in the cells, not only which cells are filled.")

    @property
    def needs_non_negative(self) -> bool:  # type: ignore[override]
        return self.weighted

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return k * np.minimum(x, y) + (1 - k) * ((x != 0) & (y != 0))

    def constants(self, space: Space) -> float:
        return float(self.weighted)

    def sizes(self, matrix: Matrix) -> Array:
        return row_sums(matrix) if self.weighted else row_sums(matrix, lambda numbers: numbers != 0)

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return _share(2 * sums, x_sizes + y_sizes)


class Jaccard(_Shared):
    """How much two vectors share, of all that either has: Σ min(x, y) / Σ max(x, y)."""

    name = "jaccard"
    triangle_inequality = True

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return _share(sums, x_sizes + y_sizes - sums)


class Overlap(_Shared):
    """Σ min(x, y) / Σ x: how much of x lies within y."""

    name = "overlap"
    symmetric = False

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return _share(sums, x_sizes)


def _share(part: Array, whole: Array) -> Array:
    return np.asarray(np.minimum(ratio(part, whole), 1))
