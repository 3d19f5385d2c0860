"""Vectors for a model's features, old and new. In LSA they are the documents, and a query is a new one."""

from collections.abc import Mapping

import numpy as np
from attrs import evolve

from dsmcore._base.arrays import Array, Matrix, dense, values, with_values
from dsmcore.data.counting.join import side_by_side
from dsmcore.data.space import Axis, Space
from dsmcore.errors import DsmError
from dsmcore.model.stored import StoredModel


def feature_vectors(model: StoredModel) -> Space:
    """VΣ: a row for each feature. Cosines between them approximate those between the scaled columns."""
    loadings, weights = model.loadings, model.reducer_part("singular_values").astype(np.float32)
    return loadings.with_matrix(dense(loadings.matrix) * weights)


def folded_feature(model: StoredModel, counts: Mapping[int, float]) -> Array:
    """The row that `feature_vectors` would have for a new feature, given its count with each row."""
    if "mean" in model.space.parts:
        raise DsmError(f"{model.name!r} was centred, so it cannot place a new feature. Reduce it with `svd`.")
    rows, weights = scaled_feature(model, counts)
    loadings, scaled = model.loadings, model.scaled
    overlaps = weights @ scaled.matrix[rows]  # qᵀM, and qᵀU = qᵀMV / Σ.
    if loadings.terms != scaled.features:
        overlaps = overlaps[scaled.features.positions(loadings.terms)]
    return np.asarray(overlaps.astype(np.float32) @ loadings.matrix / model.reducer_part("singular_values"))


def scaled_feature(model: StoredModel, counts: Mapping[int, float]) -> tuple[Array, Array]:
    """The rows of a new column of counts, and the numbers that `model.scaled` would have there."""
    if len(model.context_counts) > 1:
        raise DsmError(f"{model.name!r} has several contexts, so a new feature has no one place in it.")
    rows, column = np.fromiter(counts, np.int64), np.fromiter(counts.values(), np.float64)
    if not len(rows):
        return rows, column
    space = _with_column(model.counts.take(rows).block(0, len(rows)), column)
    for scaler in model.stages("scalers"):
        space = scaler.apply(space)
    # The new cell has shifted its row's own weight, such as its entropy. The old cells show by how much.
    old, shifted = _sizes(model.scaled.matrix[rows]), _sizes(space.matrix[:, :-1])
    correction = np.divide(old, shifted, out=np.zeros(len(rows)), where=shifted > 0)
    return rows, dense(space.matrix[:, -1:])[:, 0] * correction


def _sizes(rows: Matrix) -> Array:
    return np.asarray(with_values(rows, np.abs(values(rows))).sum(axis=1))


def _with_column(counts: Space, column: Array) -> Space:
    def extended(figure: Array | None, value: float) -> Array | None:
        return None if figure is None else np.append(figure, value)

    old, total = counts.columns, column.sum()
    figures = extended(old.totals, total), extended(old.frequencies, total)
    columns = Axis((*old.labels, ""), *figures, extended(old.document_frequencies, 1))
    return evolve(counts, cells=side_by_side([counts.cells, column[:, None]]), columns=columns)
