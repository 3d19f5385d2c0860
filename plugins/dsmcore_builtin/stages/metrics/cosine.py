"""The dot product, and the two metrics of direction that come from it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dsmcore.stages import FittedMetric, Scorer, Space
from dsmcore.toolkit import Array, Matrix, dense, is_sparse, row_blocks, row_range, sparse
from dsmcore_builtin.shared.sums import ratio, row_sums, scaled_by

if TYPE_CHECKING:
    from dsmcore_builtin.stages.metrics.sketch_kernels import Sketch

_ROUNDING = 1e-14
# A sketch costs loading numba, which only a large space that is asked again and again repays.
_QUERIES_BEFORE_SKETCH, _FEWEST_CELLS_TO_SKETCH, _WIDEST_TO_SKETCH = 10, 5_000_000, 100_000


class Dot(FittedMetric):
    """The dot product x·y. Its distance is −x·y, which only serves to rank."""

    name = "dot"

    def distance(self, scores: Array) -> Array:
        return 0 - scores

    def scorer(self, space: Space) -> Scorer:
        return _DotScorer(self, space)


class Cosine(FittedMetric):
    """How alike two vectors are in direction: x·y / (‖x‖ ‖y‖).

    Its distance is 1 − cosine. A zero vector has no direction, so it cannot be compared.
    """

    name = "cosine"

    def scorer(self, space: Space) -> Scorer:
        return _CosineScorer(self, space)


class Angle(FittedMetric):
    """The angle between two vectors, in degrees. Its similarity is the cosine."""

    name = "angle"
    is_distance = triangle_inequality = True

    def similarity(self, scores: Array) -> Array:
        return np.asarray(np.sin(np.radians(90 - scores)))  # Unlike the cosine, exactly 0 at a right angle.

    def scorer(self, space: Space) -> Scorer:
        return _AngleScorer(self, space)


def products(x: Matrix, y: Matrix) -> Array:
    """The dot product of every row of `x` with every row of `y`, in the precision of `y`."""
    if not is_sparse(y):
        return np.asarray(dense(x).astype(y.dtype, copy=False) @ y.T)
    if x.shape[0] == 1:
        return np.asarray(y @ dense(x)[0].astype(y.dtype))[np.newaxis]
    return np.ascontiguousarray((y @ sparse(x).astype(y.dtype).T).toarray().T)


def exact_products(x: Matrix, y: Matrix) -> Array:
    return np.hstack([products(x, row_range(y, *rows).astype(np.float64)) for rows in row_blocks(y)])


def squares(matrix: Matrix) -> Array:
    """Each row's squared length."""
    return row_sums(matrix, np.square) if is_sparse(matrix) else _paired_products(matrix, matrix)


def _quick_squares(matrix: Matrix) -> Array:
    """Each row's squared length in the matrix's own precision, or in double where that is too narrow."""
    if is_sparse(matrix):
        return squares(matrix)
    with np.errstate(over="ignore"):
        rough: Array = np.vecdot(matrix, matrix).astype(np.float64)
    extreme = np.flatnonzero((rough < 1e-30) | (rough > 1e30))
    rough[extreme] = squares(matrix[extreme])
    return rough


def _paired_products(x: Matrix, y: Matrix) -> Array:
    if is_sparse(y):
        return row_sums(y.astype(np.float64).multiply(sparse(x)).tocsr())
    return np.asarray(np.einsum("ij,ij->i", dense(x), y, dtype=np.float64))


class _DotScorer(Scorer):
    def between(self, x: Matrix, y: Matrix) -> Array:
        return exact_products(x, y)

    def paired(self, x: Matrix, y: Matrix) -> Array:
        return _paired_products(x, y)

    def against(self, x: Matrix, start: int, stop: int) -> Array:
        return exact_products(x, row_range(self.space.matrix, start, stop))  # float32 could overflow.


class _CosineScorer(Scorer):
    _lone_queries = 0

    @cached_property
    def comparable(self) -> Array:
        return self._inverse_lengths > 0

    def places(self, x: Matrix) -> Array:
        return squares(x) > 0

    def between(self, x: Matrix, y: Matrix) -> Array:
        return self._score(ratio(exact_products(x, y), np.sqrt(np.outer(squares(x), squares(y)))))

    def paired(self, x: Matrix, y: Matrix) -> Array:
        return self._score(ratio(_paired_products(x, y), np.sqrt(squares(x) * squares(y))))

    def against(self, x: Matrix, start: int, stop: int) -> Array:
        rows, inverse = row_range(self.space.matrix, start, stop), self._inverse_lengths[start:stop]
        x = scaled_by(x.astype(np.float64), ratio(1, np.sqrt(squares(x))))
        if not is_sparse(rows) and x.shape[0] > rows.shape[1]:  # The rows have fewer cells than the scores.
            return products(x, rows * inverse[:, None])
        cosines = products(x, rows)
        cosines *= inverse
        return cosines

    def shortlists(self, x: Matrix, count: int, leave_out: Sequence[Sequence[int]]) -> Sequence[Array]:
        height, width = self.space.shape
        suited = not self.space.is_sparse and height * width >= _FEWEST_CELLS_TO_SKETCH
        if suited and width <= _WIDEST_TO_SKETCH and x.shape[0] == 1:
            self._lone_queries += 1
            if self._lone_queries > _QUERIES_BEFORE_SKETCH:
                return [self._sketch.shortlist(ratio(dense(x)[0], np.sqrt(squares(x))), count, leave_out[0])]
        return super().shortlists(x, count, leave_out)

    @cached_property
    def _sketch(self) -> "Sketch":
        from dsmcore_builtin.stages.metrics.sketch_kernels import Sketch

        return Sketch(dense(self.space.matrix), self._inverse_lengths)

    def _score(self, cosines: Array) -> Array:
        """The cosines as scores, with exactly 1 or −1 for parallel vectors."""
        return np.where(np.abs(cosines) > 1 - _ROUNDING, np.sign(cosines), cosines)

    @cached_property
    def _inverse_lengths(self) -> Array:
        inverse = ratio(1, np.sqrt(_quick_squares(self.space.matrix)))
        return inverse.astype(self.space.matrix.dtype) if inverse.max(initial=0) < 1e30 else inverse


class _AngleScorer(_CosineScorer):
    def against(self, x: Matrix, start: int, stop: int) -> Array:
        return np.asarray(np.degrees(np.arccos(super().against(x, start, stop).clip(-1, 1))))

    def _score(self, cosines: Array) -> Array:
        return np.asarray(np.degrees(np.arccos(super()._score(cosines))))
