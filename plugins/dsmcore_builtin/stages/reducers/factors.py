"""Dimensions that are easier to read than an SVD's: independent components and non-negative factors."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Reducer, Space, Traits, library_versions, param
from dsmcore.toolkit import Array, Matrix, one_blas_thread, values, warn
from dsmcore_builtin.shared.linalg.svd import column_signs
from dsmcore_builtin.shared.sums import ratio
from dsmcore_builtin.stages.reducers.axes import (
    SignedReducer,
    attainable,
    axes_of,
    dimensions_param,
    loadings_of,
    need_non_negative,
    seed_param,
)
from dsmcore_builtin.stages.reducers.svd import principal_components

ICA_LIMIT = 20_000_000_000
NMF_LIMIT = 2_000_000_000
_ICA_STEP = 0.5


@frozen
class _Search(Reducer):
    """A reducer whose scikit-learn solver improves on a random start until it converges."""

    dimensions: int = dimensions_param(100)
    iterations: int = param(
        5000, "The most rounds to run. It stops once it has converged.", at_least=1, at_most=100_000
    )
    seed: int = seed_param()

    def environment(self) -> Mapping[str, str]:
        return library_versions("scikit-learn")


class Ica(_Search, SignedReducer):
    """Independent components: whitened principal components, rotated by FastICA (Hyvärinen 1999).

    They have variance 1 and come in order of the variance they explain, each with its largest entry
    positive. A loading is a feature's covariance with a component. Terms × dimensions² may be at most 2e10.
    """

    name = "ica"
    version = 2

    def apply(self, space: Space) -> Space:
        height = len(space.rows)
        _within(ICA_LIMIT, height * min(self.dimensions, *space.shape) ** 2, "ica", "terms × dimensions²")
        u, s, v, mean, shares = principal_components(space.matrix, self.dimensions, self.seed)
        attainable(self.dimensions, len(s))
        whitened, deviations = u * np.sqrt(height), s / np.sqrt(height)
        with _fitting(self):
            rotation = self._rotation(whitened)
            rotation = rotation[:, np.argsort(-shares @ rotation**2, kind="stable")]
            rotation *= column_signs(whitened @ rotation)
            return space.with_dimensions(
                whitened @ rotation,
                variance_explained=shares @ rotation**2,
                mean=mean,
                unmixing=(v / deviations @ rotation).astype(np.float32),
                **loadings_of(space, v * deviations @ rotation),
            )

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        unmixing = np.asarray(after.parts["unmixing"])
        return np.asarray(rows.astype(np.float32) @ unmixing - after.parts["mean"] @ unmixing)

    def _rotation(self, whitened: Array) -> Array:
        from sklearn.decomposition import FastICA

        if whitened.shape[1] == 1:
            return np.ones((1, 1))
        tolerance = 1e-4 * _ICA_STEP**2  # scikit-learn's own, for a turn that is so much smaller.
        solver = FastICA(
            whiten=False, fun=_damped_logcosh, tol=tolerance, max_iter=self.iterations, random_state=self.seed
        )
        return np.asarray(solver.fit(whitened).components_.T)


class Nmf(_Search):
    """Non-negative matrix factorisation, M ≈ WH by least squares (Lee and Seung 1999). Vectors are W.

    The loadings Hᵀ have length one, and the heaviest dimension comes first.
    Dimensions × (filled cells + dimensions × (terms + features)) may be at most 2e9.
    """

    name = "nmf"
    version = 2

    def apply(self, space: Space) -> Space:
        need_non_negative(self.name, space)
        cells = values(space.matrix)
        count = attainable(self.dimensions, min(space.shape) if cells.any() else 0)
        work = count * (cells.size + count * sum(space.shape))
        _within(NMF_LIMIT, work, "nmf", "dimensions × (cells + dimensions × (terms + features))")
        w, h = self._factors(space.matrix, n_components=count, init=self._start(space.matrix, count))
        lengths = np.linalg.norm(h, axis=1)
        order = np.argsort(-lengths * np.linalg.norm(w, axis=0), kind="stable")
        vectors, axes = (w * lengths)[:, order], ratio(h.T, lengths)[:, order]
        return space.with_dimensions(vectors, **loadings_of(space, axes))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        """The best non-negative weights for the fixed factors."""
        if not values(rows).any():
            return np.zeros((rows.shape[0], len(after.columns)))
        factors = axes_of(after).T.astype(np.float64)
        return self._factors(rows, H=factors, n_components=len(factors), update_H=False)[0]

    def after(self, before: Traits) -> Traits:
        need_non_negative(self.name, before)
        return Traits(dense=True, non_negative=True)

    def _start(self, matrix: Matrix, count: int) -> str:
        """How to start the search: from the SVD, unless a singular value of zero makes that divide 0 by 0."""
        from sklearn.decomposition import NMF

        with warnings.catch_warnings(action="ignore"):
            trial = NMF(count, init="nndsvda", max_iter=1, random_state=self.seed).fit(matrix.astype(float))
        return "nndsvda" if np.isfinite(trial.components_).all() else "random"

    def _factors(self, matrix: Matrix, **settings: Any) -> tuple[Array, Array]:
        from sklearn.decomposition import non_negative_factorization

        with _fitting(self):
            w, h, _ = non_negative_factorization(
                matrix.astype(np.float64), max_iter=self.iterations, random_state=self.seed, **settings
            )
        return w, h


def _damped_logcosh(components: Array) -> tuple[Array, Array]:
    """FastICA's usual contrast, with the slope that gives Hyvärinen's stabilised, shorter steps.

    They lead to the same solutions. Whole steps often circle one for ever.
    """
    g = np.tanh(components)
    beta, slope = (g * components).mean(axis=1), (1 - g**2).mean(axis=1)
    return g, beta + (slope - beta) / _ICA_STEP


def _within(limit: int, work: int, name: str, measure: str) -> None:
    if work > limit:
        raise DsmError(
            f"This is too large for {name!r}: {measure} is {work:.2g}, and the limit is {limit:.0g}. "
            "Ask for fewer dimensions, or lower `vocabulary.max_size`."
        )


@contextmanager
def _fitting(stage: _Search) -> Iterator[None]:
    """Run a solver on one BLAS thread, as the sums' order would steer it, and warn if it is cut short."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(record=True) as caught, one_blas_thread():
        warnings.simplefilter("always")
        yield
    if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
        warn(f"{stage.name!r} was still improving after {stage.iterations} rounds. Raise its `iterations`.")
