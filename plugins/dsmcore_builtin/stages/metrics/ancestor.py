"""Closeness in a taxonomy."""

import numpy as np

from dsmcore.stages import Metric, Scorer, Space
from dsmcore.toolkit import Array, Matrix, dense
from dsmcore_builtin.shared.sums import ratio, row_sums


class Ancestor(Metric):
    """The largest 1 / (1/x + 1/y − 1) over the shared features, with each row divided by its largest number.

    If a feature is an ancestor, and its number is 1 / (1 + the way up to it), this is 1 / (1 + the shortest
    way between the two words). It is meant for the learner `wordnet`.
    """

    name = "ancestor"
    needs_non_negative = True

    def between(self, x: Matrix, y: Matrix) -> Array:
        from scipy.sparse import csc_array, csr_array

        x, y, scores = csr_array(x), csc_array(y), np.zeros((x.shape[0], y.shape[0]))
        tops = dense(y.max(axis=1)).ravel()
        for row in np.flatnonzero(row_sums(x)):
            own = slice(x.indptr[row], x.indptr[row + 1])
            shared = y[:, x.indices[own]].tocoo()
            a = (x.data[own] / x.data[own].max())[shared.col].astype(np.float64)
            b = ratio(shared.data, tops[shared.row].astype(np.float64))
            np.maximum.at(scores[row], shared.row, ratio(a * b, a + b - a * b))
        return scores

    def scorer(self, space: Space) -> Scorer:
        return _Scorer(self, space)


class _Scorer(Scorer):
    def places(self, x: Matrix) -> Array:
        return row_sums(x) > 0
