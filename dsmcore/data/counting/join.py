"""Several contexts side by side in one matrix."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import cast

import numpy as np

from dsmcore._base.arrays import Array, M, Matrix, Sparse, csr, dense, is_sparse, sparse, values, with_values
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis, Counts, Space

_FIGURES = "totals", "frequencies", "document_frequencies"


def feature_suffix(index: int) -> str:
    """The suffix on the features of a model's context number `index`: none for 0, then `@2`, `@3`."""
    return f"@{index + 1}" if index else ""


def join_spaces(spaces: Sequence[Space], weights: Sequence[float]) -> Space:
    """The spaces side by side, each multiplied by its weight, with a row for every term of any."""
    terms = _all_terms(spaces)
    blocks = [_weighted(_rows_for(terms, s, s.matrix), w) for s, w in zip(spaces, weights, strict=True)]
    cells = side_by_side(blocks) if all(map(is_sparse, blocks)) else np.hstack(list(map(dense, blocks)))
    return Space(cells, *_axes(terms, spaces), sum(s.sample_size for s in spaces), spaces[0].documents)


def join_counts(counts: Sequence[Counts]) -> Counts:
    """The counts side by side, unweighted. A row's total is its sum over the contexts."""
    terms, denominator = _all_terms(counts), math.lcm(*(part.denominator for part in counts))
    units = [with_values(p.cells, p.cells.data * np.int64(denominator // p.denominator)) for p in counts]
    cells = side_by_side([_rows_for(terms, *part) for part in zip(counts, units, strict=True)])
    size = sum(part.sample_size for part in counts)
    return Counts(cells, *_axes(terms, counts), size, counts[0].documents, denominator)


def side_by_side(blocks: Sequence[Matrix]) -> Sparse:
    """One sparse matrix with the columns of all the blocks."""
    from scipy.sparse import hstack

    return hstack(list(map(sparse, blocks)), format="csr")


def _weighted(block: Matrix, weight: float) -> Matrix:
    return block if weight == 1 else with_values(block, values(block) * np.float32(weight))


def _all_terms(spaces: Sequence[Space]) -> Labels:
    return Labels(dict.fromkeys(chain.from_iterable(space.terms for space in spaces)))


def _rows_for(terms: Labels, space: Space, matrix: M) -> M:
    """`matrix` with a row for each of `terms`, empty where `space` lacks the term."""
    if space.terms == terms:
        return matrix
    rows = terms.positions(space.terms)
    placing = csr(np.ones(len(rows), matrix.dtype), rows, np.arange(len(rows) + 1), len(terms))
    placed = cast(Matrix, placing.T.tocsr() @ matrix)
    return cast(M, placed.sorted_indices() if is_sparse(placed) else placed)


def _axes(terms: Labels, spaces: Sequence[Space]) -> tuple[Axis, Axis]:
    def by_term(name: str) -> Array | None:
        figures = [getattr(space.rows, name) for space in spaces]
        if any(figure is None for figure in figures):
            return None
        spread = [np.append(f, 0)[s.terms.positions(terms)] for s, f in zip(spaces, figures, strict=True)]
        return np.asarray(np.sum(spread, axis=0) if name == "totals" else np.max(spread, axis=0))

    def by_feature(name: str) -> Array | None:
        figures = [getattr(space.columns, name) for space in spaces]
        return None if any(figure is None for figure in figures) else np.concatenate(figures)

    features = Labels(label + feature_suffix(i) for i, space in enumerate(spaces) for label in space.features)
    return Axis(terms, *map(by_term, _FIGURES)), Axis(features, *map(by_feature, _FIGURES))
