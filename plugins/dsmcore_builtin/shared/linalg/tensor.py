"""The non-negative CP decomposition of a sparse tensor, by hierarchical least squares (Cichocki et al. 2009).

The tensor is given as a matrix with a column for each pair of a link and a partner that it has. All other
pairs are zero. A round costs two products of that matrix. The sparse solvers of pyttb and TensorLy are
too slow for a corpus: at rank 100, a round of pyttb takes 4 s for 200,000 cells.
"""

from typing import NamedTuple

import numpy as np

from dsmcore.toolkit import Array, Matrix, Sparse, csr, tracked
from dsmcore_builtin.shared.sums import column_sums, largest, ratio

_SWEEPS = 40


class Factors(NamedTuple):
    """For the links and for the partners, a row each and a column of length one for each dimension."""

    links: Array
    partners: Array

    @property
    def overlaps(self) -> Array:
        """The dot product of each two dimensions, over all pairs of a link and a partner."""
        return np.asarray(_gram(self.links) * _gram(self.partners))


def factorised(matrix: Matrix, links: Array, partners: Array, rank: int, rounds: int) -> Factors:
    """Improve on a start in which each dimension is one heavy column. `fitted` gives the rows'."""
    heaviest = _starts(column_sums(matrix, np.square), links, rank)
    by_link, by_partner = (_members(ids) for ids in (links, partners))
    b, c = (groups[:, heaviest].toarray() for groups in (by_link, by_partner))
    a = np.zeros((matrix.shape[0], len(heaviest)), np.float32)
    for _ in tracked(range(rounds), rounds):
        a = _improved(a, matrix @ (b[links] * c[partners]), _gram(b) * _gram(c))
        by_column, of_a = matrix.T @ a, _gram(a)
        c = _improved(c, by_partner @ (by_column * b[links]), of_a * _gram(b))
        b = _improved(b, by_link @ (by_column * c[partners]), of_a * _gram(c))
        for factor in (b, c):
            lengths = np.linalg.norm(factor, axis=0)
            factor *= ratio(1, lengths)
            a *= lengths
    return Factors(b, c)


def fitted(products: Array, overlaps: Array) -> Array:
    """Each row's non-negative weights on the dimensions, from its dot products with them."""
    return _improved(np.zeros_like(products), products, overlaps, _SWEEPS)


def _starts(weights: Array, links: Array, rank: int) -> Array:
    """Each link's heaviest columns, as many as its share of the weight earns it by Sainte-Laguë's rule.

    The heaviest of all columns have few links between them, and a search from them never finds the others.
    """
    order = np.lexsort((-weights, links))
    own = links[order]
    places = np.arange(len(own)) - own.searchsorted(own)
    return np.asarray(
        order[largest(np.bincount(links, weights)[own] / (places + 0.5) * (weights[order] > 0), rank)]
    )


def _improved(factor: Array, products: Array, overlaps: Array, sweeps: int = 1) -> Array:
    """Give each dimension in turn its best non-negative weights while the others stay."""
    factor, products = np.array(factor, order="F"), np.asfortranarray(products)
    for dimension in np.tile(np.flatnonzero(overlaps.diagonal()), sweeps):
        step = (products[:, dimension] - factor @ overlaps[dimension]) / overlaps[dimension, dimension]
        factor[:, dimension] = (factor[:, dimension] + step).clip(0)
    return np.ascontiguousarray(factor)


def _members(ids: Array) -> Sparse:
    """A matrix that sums the rows which have the same id."""
    return csr(np.ones(len(ids), np.float32), ids, np.arange(len(ids) + 1), ids.max() + 1).T.tocsr()


def _gram(factor: Array) -> Array:
    return np.asarray(factor.T @ factor)
