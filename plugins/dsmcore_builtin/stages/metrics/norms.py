"""Distances made of the differences between two vectors' numbers."""

from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.stages import Scorer, Space, param
from dsmcore.toolkit import Array, Matrix, is_sparse, row_range
from dsmcore_builtin.shared.sums import ratio
from dsmcore_builtin.stages.metrics.cellwise import TINY, Aligned, CellScorer, Cellwise, dense_rows
from dsmcore_builtin.stages.metrics.cosine import exact_products, squares

_STABLE_POWER = 4  # Higher powers can overflow, and in a sparse scan they cancel each other's digits.


class _Difference(Cellwise):
    is_distance = triangle_inequality = places_zero = True

    def sizes(self, matrix: Matrix) -> Array:
        return np.zeros(matrix.shape[0])  # No formula here needs them.

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return np.asarray(np.maximum(sums, 0))


class Manhattan(_Difference):
    """Σ |x − y|, the city block distance."""

    name = "manhattan"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return np.abs(x - y)


class Euclidean(_Difference):
    """√Σ (x − y)², the straight line."""

    name = "euclidean"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return (x - y) * (x - y)

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return np.asarray(np.sqrt(np.maximum(sums, 0)))

    def scorer(self, space: Space) -> Scorer:
        return (CellScorer if space.is_sparse else _DenseEuclideanScorer)(self, space)


class Maximum(Manhattan):
    """max |x − y|, also called the Chebyshev distance."""

    name = "maximum"

    def scorer(self, space: Space) -> Scorer:
        return _MaximumScorer(self, space)


@frozen
class Minkowski(_Difference):
    """(Σ |x − y|ᵖ)^(1/p). It obeys the triangle inequality for p ≥ 1, and tends to `maximum` as p grows."""

    name = "minkowski"

    p: float = param(2.0, "The power: 1 gives `manhattan`, and 2 `euclidean`.", at_least=0.1)

    @property
    def triangle_inequality(self) -> bool:  # type: ignore[override]
        return self.p >= 1

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return np.abs(x - y) ** k

    def constants(self, space: Space) -> float:
        return self.p

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return np.asarray(np.maximum(sums, 0) ** (1 / self.p))

    def scorer(self, space: Space) -> Scorer:
        return _MinkowskiScorer(self, space)


class Canberra(_Difference):
    """Σ |x − y| / (|x| + |y|), over the features where either is not zero (Lance and Williams 1967)."""

    name = "canberra"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return np.abs(x - y) / (np.abs(x) + np.abs(y) + TINY)


class _DenseEuclideanScorer(CellScorer):
    def against(self, x: Matrix, start: int, stop: int) -> Array:
        products = exact_products(x, self.space.matrix[start:stop])
        return np.asarray(np.sqrt((squares(x)[:, None] + self._squares[start:stop] - 2 * products).clip(0)))

    @cached_property
    def _squares(self) -> Array:
        return squares(self.space.matrix)


class _MaximumScorer(CellScorer):
    def against(self, x: Matrix, start: int, stop: int) -> Array:
        if not is_sparse(self.space.matrix):
            return super().against(x, start, stop)
        from dsmcore_builtin.stages.metrics.kernels import largest_differences

        def largest(query: Array) -> Array:
            filled = np.flatnonzero(query)
            by_size = filled[np.argsort(-np.abs(query[filled]))]
            return self.scan(lambda _, *cells: largest_differences(query, by_size, *cells), start, stop)

        return np.array([largest(query) for query in dense_rows(x)]).reshape(-1, stop - start)

    def _paired(self, x: Matrix, y: Matrix, x_sizes: Array, y_sizes: Array) -> Array:
        cells = Aligned(x, y)
        return cells.totals(np.abs(cells.x - cells.y), np.maximum)


class _MinkowskiScorer(CellScorer):
    metric: Minkowski

    @cached_property
    def _plain(self) -> Scorer | None:
        """The same distance without the cost of raising to a power, if there is one."""
        plain = {1.0: Manhattan(), 2.0: Euclidean()}.get(self.metric.p)
        return plain.scorer(self.space) if plain else None

    def against(self, x: Matrix, start: int, stop: int) -> Array:
        if self.metric.p > _STABLE_POWER:
            return self.between(x, row_range(self.space.matrix, start, stop))
        return self._plain.against(x, start, stop) if self._plain else super().against(x, start, stop)

    def _paired(self, x: Matrix, y: Matrix, x_sizes: Array, y_sizes: Array) -> Array:
        cells, p = Aligned(x, y), self.metric.p
        differences = np.abs(cells.x - cells.y)
        largest = cells.totals(differences, np.maximum)
        return np.asarray(largest * cells.totals(ratio(differences, cells.spread(largest)) ** p) ** (1 / p))
