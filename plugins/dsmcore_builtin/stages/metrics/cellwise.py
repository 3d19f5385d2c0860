"""Metrics that add up one formula over the features of two vectors."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from dsmcore.stages import FittedMetric, Scorer, Space
from dsmcore.toolkit import Array, Matrix, cut, dense, is_sparse, parallel, row_range, sparse, stored_like
from dsmcore_builtin.shared.sums import ratio, row_sums, run_totals

TINY = 1e-300
"""Added below a fraction bar, it makes 0/0 zero and changes nothing else."""
_CELLS_AT_ONCE = 1 << 16


class Cellwise(FittedMetric):
    """A metric that sums `cell` over the features of two vectors, and passes the sum to `finish`."""

    takes_shares: ClassVar[bool] = False
    """Whether each row is scaled to sum to one first."""
    places_zero: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        """What one feature adds to the sum. Two zeros add nothing.

        The same formula runs on numpy arrays and, compiled, on the single numbers of a sparse matrix.
        """

    def constants(self, space: Space) -> Array | float:
        """The `k` of the formula: one for all features, or one for each."""
        return 0.0

    def sizes(self, matrix: Matrix) -> Array:
        return row_sums(matrix, np.abs)

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        """The scores, from the sums of the formula and the sizes of the rows."""
        return sums

    def scorer(self, space: Space) -> Scorer:
        return CellScorer(self, space)


class Aligned:
    """The cells of paired rows side by side. Of sparse rows, only those that either of the two fills."""

    def __init__(self, x: Matrix, y: Matrix) -> None:
        self.columns: Array | slice = slice(None)
        self._starts: Array | None = None
        if is_sparse(y):
            # One sum merges the two patterns.
            both = (sparse(x).astype(np.complex128) + y.astype(np.complex128) * 1j).tocsr()
            self.x, self.y = both.data.real, both.data.imag
            self.columns, self._starts = both.indices, both.indptr
        else:
            self.x, self.y = dense(x).astype(np.float64), y.astype(np.float64)

    def totals(self, cells: Array, combine: np.ufunc = np.add) -> Array:
        """Combine a number for each cell into one for each pair of rows."""
        if self._starts is None:
            return np.asarray(combine.reduce(cells, axis=1, dtype=np.float64))
        return run_totals(cells, self._starts, combine)

    def spread(self, by_pair: Array) -> Array:
        """Repeat each pair's number for each of its cells."""
        return by_pair[:, None] if self._starts is None else np.repeat(by_pair, np.diff(self._starts))


class CellScorer(Scorer):
    metric: Cellwise

    @cached_property
    def comparable(self) -> Array:
        return super().places(self.space.matrix) if self.metric.places_zero else self._sizes > 0

    def places(self, x: Matrix) -> Array:
        return super().places(x) if self.metric.places_zero else self.metric.sizes(x) > 0

    def paired(self, x: Matrix, y: Matrix) -> Array:
        return self._paired(stored_like(x, y), y, self.metric.sizes(x), self.metric.sizes(y))

    def between(self, x: Matrix, y: Matrix) -> Array:
        return self._between(stored_like(x, y), y, self.metric.sizes(y))

    def against(self, x: Matrix, start: int, stop: int) -> Array:
        matrix, y_sizes = self.space.matrix, self._sizes[start:stop]
        if not is_sparse(matrix):
            return self._between(dense(x), matrix[start:stop], y_sizes)
        from dsmcore_builtin.stages.metrics.kernels import sums_kernel

        metric, x_sizes, add_up = self.metric, self.metric.sizes(x), sums_kernel(self.metric.cell)
        scales = ratio(1, y_sizes) if metric.takes_shares else np.ones(stop - start)

        def sums(query: Array, index: int) -> Array:
            query = ratio(query, x_sizes[index]) if metric.takes_shares else query
            alone = np.sum(metric.cell(query, 0.0, self._constants))
            extras = query, self._constants, alone
            return self.scan(lambda at, *cells: add_up(*cells, scales[at], *extras), start, stop)

        totals = np.array([sums(query, index) for index, query in enumerate(dense_rows(x))])
        return metric.finish(totals.reshape(-1, stop - start), x_sizes[:, None], y_sizes)

    def scan(self, run: Callable[..., Array], start: int, stop: int) -> Array:
        """`run(places in the range, starts, columns, data)` over a range of sparse rows, on all threads."""
        matrix = sparse(self.space.matrix)
        starts = matrix.indptr[start : stop + 1]

        def part(rows: tuple[int, int]) -> Array:
            return run(slice(*rows), starts[rows[0] : rows[1] + 1], matrix.indices, matrix.data)

        parts = cut(starts - starts[0], 1 << 21)
        return np.concatenate(list(parallel(part, parts) if len(parts) > 1 else map(part, parts)))

    def _paired(self, x: Matrix, y: Matrix, x_sizes: Array, y_sizes: Array) -> Array:
        cells, metric = Aligned(x, y), self.metric
        a, b = cells.x, cells.y
        if metric.takes_shares:
            a, b = a * cells.spread(ratio(1, x_sizes)), b * cells.spread(ratio(1, y_sizes))
        sums = cells.totals(metric.cell(a, b, self._constants[cells.columns]))
        return metric.finish(sums, x_sizes, y_sizes)

    def _between(self, x: Matrix, y: Matrix, y_sizes: Array) -> Array:
        x_sizes, steps = self.metric.sizes(x), np.arange(y.shape[0] + 1)
        scores = np.empty((x.shape[0], y.shape[0]))
        for index in range(x.shape[0]):
            row = row_range(x, index, index + 1)
            offsets = y.indptr + steps * sparse(row).nnz if is_sparse(y) else steps * y.shape[1]
            for start, stop in cut(offsets, _CELLS_AT_ONCE):
                copies = np.zeros(stop - start if is_sparse(y) else 1, int)  # A dense row is broadcast.
                sizes = x_sizes[index + copies], y_sizes[start:stop]
                scores[index, start:stop] = self._paired(row[copies], row_range(y, start, stop), *sizes)
        return scores

    @cached_property
    def _sizes(self) -> Array:
        return self.metric.sizes(self.space.matrix)

    @cached_property
    def _constants(self) -> Array:
        return np.full(len(self.space.columns), self.metric.constants(self.space), np.float64)


def dense_rows(matrix: Matrix) -> Iterator[Array]:
    return (dense(row_range(matrix, i, i + 1))[0].astype(np.float64) for i in range(matrix.shape[0]))
