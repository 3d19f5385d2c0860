"""A word's mean use in each group: a weighted regression that can leave out any one cluster."""

from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from dsmcore.toolkit import Array, csr, offsets_of

_RIDGE = 1e-9
"""Makes a singular design solvable. What the design cannot tell then has a huge variance."""


@frozen(eq=False)
class Fit:
    """The regression of uses on groups and controls, kept as each cluster's part of the normal equations."""

    groups: Array
    """The design's numbers of the groups that were fitted. They are the first columns."""
    moments: Array
    """X'WX for each cluster: clusters × columns × columns."""
    scores: Array
    """X'WY for each cluster: clusters × columns × dimensions."""
    loadings: Array
    """How much each fitted row adds to each group's mean: groups × rows."""
    readout: Array
    """From coefficients to the groups' means, with the controls at their average: groups × columns."""
    total: Array
    """X'WX."""
    inverse: Array
    inverses: Array
    """The inverse of X'WX without each cluster."""

    @classmethod
    def of(cls, groups: Array, columns: Array, weights: Array, clusters: Array, vectors: Array) -> "Fit":
        """Fit rows of `vectors`. `columns` starts with the groups' dummies. `clusters` counts from 0."""
        count, width = int(clusters.max()) + 1, columns.shape[1]
        weighted = columns * (weights / weights.sum())[:, None]
        rows, places = np.nonzero(weighted)
        cells = clusters[rows] * width + places
        order, starts = np.argsort(cells, kind="stable"), offsets_of(np.bincount(cells, None, count * width))
        summing = csr(weighted[rows, places][order], rows[order], starts, len(columns))
        moments = (summing @ columns).reshape(count, width, width)
        scores = (summing @ np.asarray(vectors, np.float64)).reshape(count, width, -1)
        readout = weighted.sum(axis=0, keepdims=True).repeat(len(groups), axis=0)
        readout[:, : len(groups)] = np.eye(len(groups))
        total = moments.sum(axis=0) + _RIDGE * np.eye(width)
        inverse = np.linalg.inv(total)
        loadings = readout @ inverse @ weighted.T
        return cls(groups, moments, scores, loadings, readout, total, inverse, np.linalg.inv(total - moments))

    @cached_property
    def shares(self) -> Array:
        """Each group's share of the weight."""
        return np.asarray(self.total.diagonal()[: len(self.groups)])

    @cached_property
    def score(self) -> Array:
        """X'WY."""
        return np.asarray(self.scores.sum(axis=0))

    @cached_property
    def _reader(self) -> Array:
        return np.asarray(self.readout @ self.inverse)

    @cached_property
    def means(self) -> Array:
        """The mean use of each group: groups × dimensions."""
        return np.asarray(self._reader @ self.score)

    @cached_property
    def residuals(self) -> Array:
        """The scores, less what the fit explains."""
        return self.unexplained(self.inverse)

    def unexplained(self, inverse: Array) -> Array:
        """The scores, less what the fit with this inverse explains."""
        explained = each_times(self.moments, inverse @ self.score)
        return np.asarray(np.subtract(self.scores, explained, out=explained))

    def variance(self, weights: Array) -> float:
        """The variance of the sum of `weights` × `means`. Residuals are scaled up to the size of errors."""
        return float(np.sum(each_dot(self.residuals, self._reader.T @ weights) ** 2 / self._kept))

    @cached_property
    def _kept(self) -> Array:
        return self.kept(np.eye(len(self.groups)), self.inverse)

    def less(self, vectors: Array) -> "Fit":
        """The fit after a vector for each group is taken from all of that group's uses."""
        taken = each_times(self.moments[:, :, : len(self.groups)], vectors)
        return evolve(self, scores=np.subtract(self.scores, taken, out=taken))

    def product(self, form: Array) -> float:
        """The sum of form[g, h] × (mean g · mean h), without the bias that noise gives a squared length."""
        return float(np.vdot(self._levers(form) @ self.scores, self.score - self.scores))

    def pairs(self, form: Array, scores: Array, others: Array | None = None) -> Array:
        """What each pair of different clusters adds to `product`, if these were the scores.

        A cluster is multiplied only with the fit that leaves it out, so that no error meets itself
        (Kline, Saggio and Sølvsten 2020).
        """
        count, others = len(scores), scores if others is None else others
        found = (self._levers(form) @ scores).reshape(count, -1) @ others.reshape(count, -1).T
        np.fill_diagonal(found, 0)
        return np.asarray((found + found.T) / 2)

    def noise(self, form: Array, moments: Array | None = None) -> Array:
        """Each cluster's part in the noise of `form`, if the weights are the rows' precisions."""
        return each_dot(self.moments if moments is None else moments, self._reader.T @ form @ self._reader)

    def kept(self, form: Array, inverse: Array) -> Array:
        """The share of each cluster's `noise` that is left in the residuals of the fit with this inverse."""
        whole, lost = self.noise(form), self.noise(form, each_times(self.moments, inverse) @ self.moments)
        return np.asarray(1 - lost / np.maximum(whole, 1e-9 * whole.max())).clip(0.1, 1)

    def _levers(self, form: Array) -> Array:
        return each_times(self.inverses.transpose(0, 2, 1), (form @ self.readout).T @ self._reader)


def each_times(matrices: Array, other: Array) -> Array:
    """`matrices @ other` as a single product, which is far quicker than many small ones."""
    return np.asarray(matrices.reshape(-1, len(other)) @ other).reshape(*matrices.shape[:2], -1)


def each_dot(matrices: Array, other: Array) -> Array:
    """For each matrix, the sum of its products with the cells of `other`."""
    return np.asarray(matrices.reshape(len(matrices), -1) @ other.ravel())
