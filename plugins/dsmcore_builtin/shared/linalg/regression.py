"""Ridge regression with a Gaussian kernel on unit vectors, and its cross-validation from a single fit."""

import numpy as np
from scipy.linalg import cholesky, lapack
from sklearn.preprocessing import normalize

from dsmcore.toolkit import Array

PENALTY = 0.5
_AT_ONCE = 4096


class KernelRegression:
    """A fit of `values` to `vectors`. It keeps W, with WᵀW = (K + λI)⁻¹, so no fold needs its own fit."""

    def __init__(self, vectors: Array, values: Array) -> None:
        self._units, self._values = normalize(vectors.astype(np.float32)), values
        kernel = self._kernel(vectors)
        kernel[np.diag_indices_from(kernel)] += PENALTY
        lower = cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
        self._w = lapack.strtri(lower, lower=True, overwrite_c=True)[0]

    def held_out(self, fold: Array) -> Array:
        """The estimates for the rows in a mask, as a fit to the other rows would give them."""
        own = self._w[:, fold]
        errors = np.linalg.solve(own.T @ own, own.T @ self._whitened(self._values[~fold].mean(axis=0)))
        return np.asarray(self._values[fold] - errors)

    def estimates(self, vectors: Array) -> Array:
        weights = self._w.T @ self._whitened(mean := self._values.mean(axis=0))
        blocks = (vectors[start : start + _AT_ONCE] for start in range(0, len(vectors), _AT_ONCE))
        return np.asarray(np.concatenate([self._kernel(block) @ weights for block in blocks]) + mean)

    def _whitened(self, mean: Array) -> Array:
        return np.asarray(self._w @ (self._values - mean).astype(np.float32))

    def _kernel(self, vectors: Array) -> Array:
        """exp(−‖x − y‖²), in place, since the matrix is large."""
        kernel = (2 * normalize(vectors.astype(np.float32))) @ self._units.T
        kernel -= 2
        return np.asarray(np.exp(kernel, out=kernel))
