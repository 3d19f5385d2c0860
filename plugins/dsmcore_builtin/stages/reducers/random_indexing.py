"""Random indexing."""

from hashlib import shake_128

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels, Space, param
from dsmcore.toolkit import Array, Matrix, csr, dense, parallel, row_blocks, row_range, tracked
from dsmcore_builtin.stages.reducers.axes import SignedReducer, dimensions_param, seed_param


@frozen
class RandomIndexing(SignedReducer):
    """Each row becomes the weighted sum of its features' index vectors (Karlgren and Sahlgren 2001).

    An index vector has length one: ±1/√nonzeros at one random place in each of `nonzeros` equal stretches.
    It depends only on the feature's label and the seed, so models of different corpora share their axes.
    """

    name = "random-indexing"

    dimensions: int = dimensions_param(1000, at_most=20_000)
    nonzeros: int = param(8, "How many places an index vector fills.", at_least=1, at_most=100)
    seed: int = seed_param()

    def apply(self, space: Space) -> Space:
        return space.with_dimensions(self.project(space.matrix, space, space))

    def project(self, rows: Matrix, before: Space, after: Space) -> Array:
        index, ranges = self._index_vectors(before.features), row_blocks(rows)
        vectors = np.empty((rows.shape[0], self.dimensions), np.float32)

        def fill(ends: tuple[int, int]) -> None:
            vectors[slice(*ends)] = dense(row_range(rows, *ends) @ index)

        list(tracked(parallel(fill, ranges), len(ranges)))
        return vectors

    def _index_vectors(self, features: Labels) -> Matrix:
        filled = min(self.nonzeros, self.dimensions)
        texts = (f"{self.seed} {feature}".encode(errors="surrogatepass") for feature in features)
        draws = np.frombuffer(b"".join(shake_128(text).digest(4 * filled) for text in texts), "<u4")
        places, signs = np.divmod(draws.reshape(-1, filled), 2)
        edges = np.arange(filled + 1) * self.dimensions // filled
        data = np.where(signs, 1, -1).astype(np.float32) / np.float32(np.sqrt(filled))
        columns = edges[:-1] + places % np.diff(edges)
        return csr(data.ravel(), columns.ravel(), np.arange(len(features) + 1) * filled, self.dimensions)
