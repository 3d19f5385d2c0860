"""An SVD whose vectors can restore the cell of one word with another."""

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Space
from dsmcore.toolkit import Matrix, warn
from dsmcore_builtin.shared.linalg.svd import truncated_svd
from dsmcore_builtin.shared.sums import column_sums
from dsmcore_builtin.stages.reducers.axes import SignedReducer, attainable, dimensions_param, seed_param


@frozen
class TwoSidedSvd(SignedReducer):
    """Truncated SVD, M ≈ UΣVᵀ, in which a word's vector is its row of U√Σ and then its row of V√Σ.

    The features must be words. The metric `smoothed` then gives the cell of any two words in UΣVᵀ, whether or
    not they were seen together (Roller, Kiela and Nickel 2018).
    """

    name = "two-sided-svd"

    dimensions: int = dimensions_param(200)
    seed: int = seed_param()

    def apply(self, space: Space) -> Space:
        _, s, v = truncated_svd(space.matrix, self.dimensions, seed=self.seed)
        attainable(self.dimensions, len(s))
        columns = space.features.positions(space.terms)
        filled = np.append(column_sums(space.matrix, np.abs) > 0, False)[columns]
        if not filled.any():
            warn("No term is also a feature, so every smoothed cell is 0. Use an unstructured context.")
        # Unlike U, this product is exactly zero for an empty row.
        first = space.matrix.astype(np.float32) @ (v / np.sqrt(s)).astype(np.float32)
        second = v[columns] * np.sqrt(s).astype(np.float32) * filled[:, None]
        return space.with_dimensions(np.hstack([first, second]), sides=np.repeat([0, 1], len(s)))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        raise DsmError(
            f"The reducer {self.name!r} cannot place a new row, which has no column to go with it."
        )
