"""Labelled matrices: counts, and the spaces made from them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, reduce
from operator import iadd
from typing import Any, Self, cast

import numpy as np
from attrs import evolve, field, frozen

from dsmcore._base.arrays import (
    Array,
    M,
    Matrix,
    Sparse,
    arrays_of,
    cut,
    is_sparse,
    offsets_of,
    row_blocks,
    row_range,
    sparse,
    values,
    with_values,
)
from dsmcore._base.runtime import parallel
from dsmcore.data.labels import Labels
from dsmcore.errors import DsmError, UnknownWordError, did_you_mean


def _as_labels(labels: Iterable[str]) -> Labels:
    return labels if isinstance(labels, Labels) else Labels(labels)


@frozen(eq=False)
class Axis:
    """The rows or the columns of a matrix. Each array has an entry for each label, or is None if unknown."""

    labels: Labels = field(converter=_as_labels)
    """The terms or the features."""
    totals: Array | None = None
    """The sums of the counts (marginals), as they were before any pruning or scaling."""
    frequencies: Array | None = None
    """How often each occurs in the corpus."""
    document_frequencies: Array | None = None
    """In how many documents each occurs."""

    @classmethod
    def numbered(cls, count: int) -> "Axis":
        """An axis labelled "1" to `count`, as the dimensions of a reduced space are."""
        return cls(Labels(map(str, range(1, count + 1))))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def commonness(self) -> Array | None:
        """The frequencies, or for ready counts the totals. Imported vectors have neither."""
        return self.totals if self.frequencies is None else self.frequencies

    def commonest_first(self) -> Array:
        """The positions of the labels whose total is not zero, by falling total. Ties go by code point."""
        assert self.totals is not None
        order = self.labels.ranked(self.totals)
        return np.asarray(order[self.totals[order] != 0])

    def take(self, chosen: Array | slice) -> "Axis":
        """Only the entries at these positions."""
        labels = Labels(self.labels[chosen]) if isinstance(chosen, slice) else self.labels.take(chosen)
        figures = self.totals, self.frequencies, self.document_frequencies
        return Axis(labels, *(None if figure is None else figure[chosen] for figure in figures))


@frozen(eq=False, repr=False)
class Space:
    """A vector for each term: a matrix with labelled rows and columns. `space[term, feature]` is one cell."""

    cells: Matrix
    """The numbers as they are stored, before division by `denominator`. To compute, use `matrix`."""
    rows: Axis
    """The terms, with their totals and frequencies."""
    columns: Axis
    """The features or dimensions, with their totals and frequencies."""
    sample_size: float = 0.0
    """N, the sum of all counts before pruning."""
    documents: int = 0
    """How many documents were counted."""
    denominator: int = 1
    """What `cells` are divided by, so that fractional counts can be stored as integers."""
    parts: Mapping[str, Array | Labels] = field(factory=dict)
    """What a learner or reducer found besides the vectors, such as loadings. They are stored too."""

    @cached_property
    def matrix(self) -> Matrix:
        """The vectors as floating-point rows: a numpy array, or a scipy CSR array."""
        if self.denominator == 1 and self.cells.dtype.kind == "f":
            return self.cells
        return with_values(self.cells, values(self.cells) / self.denominator)

    @property
    def terms(self) -> Labels:
        """The labels of the rows."""
        return self.rows.labels

    @property
    def features(self) -> Labels:
        """The labels of the columns."""
        return self.columns.labels

    @property
    def shape(self) -> tuple[int, int]:
        """The number of terms, and of features."""
        return len(self.rows), len(self.columns)

    @property
    def is_sparse(self) -> bool:
        """Whether `matrix` is a scipy CSR array."""
        return is_sparse(self.cells)

    def __repr__(self) -> str:
        filled = f", {self.cells.nnz:,} cells filled" if is_sparse(self.cells) else ""
        return f"<{type(self).__name__}: {len(self.rows):,} terms by {len(self.columns):,}{filled}>"

    def __getitem__(self, cell: tuple[str, str]) -> float:
        if not (isinstance(cell, tuple) and len(cell) == 2):
            raise DsmError("Name a cell by its term and its feature, as in counts['dog', 'bite'].")
        term, feature = cell
        row, column = _place(self.terms, term, "term"), _place(self.features, feature, "feature")
        return float(self.cells[row, column]) / self.denominator

    def with_matrix(self, matrix: Matrix, columns: Axis | None = None, **parts: Any) -> "Space":
        """A space of the same terms with new vectors, and with `parts` added to the old ones."""
        columns = self.columns if columns is None else columns
        return Space(matrix, self.rows, columns, self.sample_size, self.documents, 1, {**self.parts, **parts})

    def with_dimensions(self, vectors: Array, **parts: Any) -> "Space":
        """A space of the same terms with these dense `vectors`, as float32 in numbered columns.

        `parts` replace the old ones, which describe the old columns.
        """
        axis = Axis.numbered(vectors.shape[1])
        return evolve(self.with_matrix(vectors.astype(np.float32, copy=False), axis), parts=parts)

    def take(self, rows: Array | None = None, columns: Array | None = None) -> Self:
        """Only these rows and columns, by position. Marginals and the sample size stay as they were."""
        if rows is None and columns is None:
            return self
        terms = self.rows if rows is None else self.rows.take(rows)
        features = self.columns if columns is None else self.columns.take(columns)
        return evolve(self, cells=submatrix(self.cells, rows, columns), rows=terms, columns=features)

    def block(self, start: int, stop: int) -> Self:
        """A space of rows `start` to `stop`, as float64."""
        cells = row_range(self.cells, start, stop)
        cells = with_values(cells, np.divide(values(cells), self.denominator, dtype=np.float64))
        return evolve(self, cells=cells, rows=self.rows.take(slice(start, stop)), denominator=1)

    def blocks(self) -> Iterator[Self]:
        """All the rows as small spaces of float64, one after another."""
        return (self.block(start, stop) for start, stop in row_blocks(self.cells))


class Counts(Space):
    """A sparse space that nothing has rescaled. Counted cells are integers, so their sums are exact."""

    __slots__ = ()
    cells: Sparse
    matrix: Sparse

    @classmethod
    def of(cls, cells: Sparse, terms: Labels, features: Labels, denominator: int = 1) -> "Counts":
        """Counts of a sparse matrix and its labels. The marginals and sample size are its sums."""
        from dsmcore.data.kernels import marginals

        exact = np.float64 if cells.dtype.kind == "f" else np.int64
        by_row = np.zeros(len(terms), exact)

        def sums(rows: tuple[int, int]) -> Array:
            own, starts = np.zeros(len(features), exact), cells.indptr[rows[0] : rows[1] + 1]
            marginals(starts, cells.indices, cells.data, by_row[slice(*rows)], own)
            return own

        by_column = reduce(iadd, parallel(sums, row_blocks(cells, max(1 << 23, 16 * len(features)))))
        rows, columns = Axis(terms, by_row / denominator), Axis(features, by_column / denominator)
        return cls(cells, rows, columns, float(by_row.sum() / denominator), denominator=denominator)


def submatrix(cells: M, rows: Array | None, columns: Array | None) -> M:
    """The rows and columns at these positions, where None means all.

    A sparse matrix is copied a block at a time, so a large one keeps to the memory budget.
    """
    if not is_sparse(cells):
        chosen = cells if rows is None else cells[rows]
        return cast(M, chosen if columns is None else chosen[:, columns])
    from dsmcore._base.memory.spool import stacked

    def block(span: tuple[int, int]) -> tuple[Array, Array, Array]:
        some = sparse(row_range(cells, *span) if rows is None else cells[rows[slice(*span)]])
        return arrays_of(some if columns is None else some[:, columns].sorted_indices())

    offsets = cells.indptr if rows is None else offsets_of(cells.indptr[1:][rows] - cells.indptr[:-1][rows])
    spans = cut(offsets, max(1 << 20, cells.shape[1]))
    return cast(M, stacked(map(block, spans), cells.shape[1] if columns is None else len(columns)))


def _place(labels: Labels, label: str, what: str) -> int:
    position = labels.position(label)
    if position is None:
        raise UnknownWordError(f"There is no {what} {label!r}.{did_you_mean(label, labels, 3)}")
    return position
