"""The cosine."""

from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore.stages.metric import Metric, Scorer
from dsmcore.values.arrays import Array, Matrix, dense, is_sparse
from dsmcore.values.space import Space


@frozen
class Cosine(Metric):
    """x·y / (‖x‖ ‖y‖). Its distance is 1 − cosine."""

    name = "cosine"

    def between(self, x: Matrix, y: Matrix) -> Array:
        x, y = x.astype(np.float64), y.astype(np.float64)
        cosines: Array = dense(x @ y.T) * np.outer(_inverse_lengths(x), _inverse_lengths(y))
        return cosines.clip(-1, 1)

    def scorer(self, space: Space) -> Scorer:
        return _CosineScorer(self, space)


class _CosineScorer(Scorer):
    @cached_property
    def _inverse(self) -> Array:
        return _inverse_lengths(self.space.matrix)

    @property
    def comparable(self) -> Array:
        return self._inverse > 0

    def against_all(self, x: Matrix) -> Array:
        unit = (dense(x) * _inverse_lengths(x)[:, None]).astype(self.space.matrix.dtype)
        return np.asarray((self.space.matrix @ unit.T).T * self._inverse)


def _inverse_lengths(matrix: Matrix) -> Array:
    squares = (matrix * matrix).sum(axis=1) if is_sparse(matrix) else np.vecdot(matrix, matrix)
    return np.asarray(np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0))
