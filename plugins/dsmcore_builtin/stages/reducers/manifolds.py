"""Reducers that are not linear. They need a number for every pair of terms, which limits their size."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Mapping
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Space, library_versions, param
from dsmcore.toolkit import Array, Matrix, Sparse, csr, observer, warn
from dsmcore_builtin.shared.linalg.svd import column_signs
from dsmcore_builtin.shared.sums import column_variances
from dsmcore_builtin.stages.reducers.axes import SignedReducer, attainable, dimensions_param, seed_param

TERM_LIMIT = 10_000
_NEGLIGIBLE = 1e-10
_USUAL_NEIGHBOURS, _MOST_NEIGHBOURS = 10, 1000


@frozen
class _Embedding(SignedReducer):
    dimensions: int = dimensions_param(100, at_most=1000)
    seed: int = seed_param()

    @abstractmethod
    def products(self, matrix: Matrix) -> Array:
        """The dot products that the new vectors should have, before centring."""

    def apply(self, space: Space) -> Space:
        if len(space.rows) > TERM_LIMIT:
            raise DsmError(
                f"{self.name!r} compares all pairs of terms, so it takes at most {TERM_LIMIT:,} terms. "
                f"This matrix has {len(space.rows):,}. Set `vocabulary.max_size`."
            )
        products = self.products(space.matrix.astype(np.float64))
        size = max(products.max(), -products.min()) * len(products)
        if not np.isfinite(size):
            raise DsmError(f"The numbers are too large for {self.name!r}. Put `normalize` before it.")
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        total = products.trace()
        eigenvalues, u = self._eigenpairs(products)
        kept = attainable(self.dimensions, int(np.sum(eigenvalues > _NEGLIGIBLE * size)))
        s, u = np.sqrt(eigenvalues[:kept]), u[:, :kept].astype(np.float32)
        shares = s**2 / max(total, np.sum(s**2))  # Path lengths give negative eigenvalues too.
        return space.with_dimensions(u * column_signs(u) * s, singular_values=s, variance_explained=shares)

    def _eigenpairs(self, products: Array) -> tuple[Array, Array]:
        """The largest eigenvalues, falling, and their eigenvectors."""
        from scipy.linalg import eigh
        from scipy.sparse.linalg import eigsh

        size = len(products)
        if size <= max(2000, 10 * self.dimensions) or not products.any():
            eigenvalues, u = eigh(products, subset_by_index=(max(0, size - self.dimensions), size - 1))
        else:
            start = np.random.default_rng(self.seed).standard_normal(size)
            eigenvalues, u = eigsh(products, self.dimensions, which="LA", v0=start, tol=1e-9)
        return eigenvalues[::-1], u[:, ::-1]


@frozen
class KernelPca(_Embedding):
    """PCA in the space of a kernel (Schölkopf, Smola and Müller 1998). It takes at most 10,000 terms.

    The kernels are `rbf`, exp(−γ‖x − y‖²); `polynomial`, (γ x·y + 1)^degree; `cosine`; and `linear`.
    """

    name = "kernel-pca"

    kernel: Literal["rbf", "polynomial", "cosine", "linear"] = param("rbf", "The kernel.")
    gamma: float | None = param(None, "γ. By default, 1 / the mean squared distance between rows.", above=0)
    degree: int = param(3, "The degree of the polynomial kernel.", at_least=1, at_most=10)

    def products(self, matrix: Matrix) -> Array:
        from sklearn.metrics.pairwise import pairwise_kernels

        gamma = self.gamma or 1 / (2 * column_variances(matrix).sum() or 1)
        settings = {"gamma": gamma, "degree": self.degree, "filter_params": True}
        return np.asarray(pairwise_kernels(matrix, metric=self.kernel, **settings))


@frozen
class Isomap(_Embedding):
    """Keeps the lengths of shortest paths through the graph of nearest neighbours by Euclidean distance.

    It takes at most 10,000 terms (Tenenbaum, de Silva and Langford 2000).
    """

    name = "isomap"
    version = 2

    neighbours: int | None = param(
        None,
        "How many neighbours each term is linked to. By default 10, or as many as connect the graph.",
        at_least=1,
        at_most=_MOST_NEIGHBOURS,
    )

    def environment(self) -> Mapping[str, str]:
        return library_versions("scikit-learn")  # It chooses among equally near neighbours.

    def products(self, matrix: Matrix) -> Array:
        from scipy.sparse.csgraph import shortest_path

        if matrix.shape[0] == 1:
            return np.zeros((1, 1))
        graph = _graph(*_nearest(matrix, self.neighbours)) if self.neighbours else _connected_graph(matrix)
        paths: Array = shortest_path(graph, "D", directed=False)
        if (apart := np.isinf(paths)).any():
            warn("Isomap's graph falls into pieces, so their distances are arbitrary. Unset `neighbours`.")
            paths[apart] = paths.max(where=~apart, initial=0) or 1
        paths *= paths
        paths *= -0.5
        return paths


def _nearest(matrix: Matrix, count: int) -> tuple[Array, Array]:
    """The distances and the positions of each row's `count` nearest rows, nearest first."""
    from sklearn.neighbors import NearestNeighbors

    distances, rows = NearestNeighbors(n_neighbors=min(count, matrix.shape[0] - 1)).fit(matrix).kneighbors()
    return distances, rows


def _graph(distances: Array, rows: Array) -> Sparse:
    return csr(distances.flatten(), rows.flatten(), np.arange(len(rows) + 1) * rows.shape[1], len(rows))


def _connected_graph(matrix: Matrix) -> Sparse:
    """The graph with the usual number of neighbours, or with the fewest that leave it in one piece."""
    from scipy.sparse.csgraph import connected_components

    def is_connected(graph: Sparse) -> bool:
        return bool(connected_components(graph, directed=False)[0] == 1)

    if is_connected(usual := _graph(*_nearest(matrix, _USUAL_NEIGHBOURS))):
        return usual
    distances, rows = _nearest(matrix, _MOST_NEIGHBOURS)
    counts = range(rows.shape[1] + 1)
    count = bisect_left(
        counts, True, _USUAL_NEIGHBOURS, key=lambda k: is_connected(_graph(distances[:, :k], rows[:, :k]))
    )
    if count not in counts:
        raise DsmError(
            f"The terms fall into groups that not even {_MOST_NEIGHBOURS:,} neighbours each would link, "
            "so 'isomap' has no path between them. Use `kernel-pca` or `svd`."
        )
    observer().noted(f"Isomap links each term to {count} neighbours, the fewest that connect its graph.")
    return _graph(distances[:, :count], rows[:, :count])
