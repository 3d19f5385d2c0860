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
        readout = np.tile(weighted.sum(axis=0), (len(groups), 1))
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
    def means(self) -> Array:
        """The mean use of each group: groups × dimensions."""
        return np.asarray(self.readout @ self.inverse @ self.scores.sum(axis=0))

    @cached_property
    def residuals(self) -> Array:
        """The scores, less what the fit explains."""
        return np.asarray(self.scores - self.moments @ (self.inverse @ self.scores.sum(axis=0)))

    @cached_property
    def influences(self) -> Array:
        """Each cluster's part in the error of `means`: clusters × groups × dimensions.

        Their squares sum to the variance. Residuals are smaller than errors, which is made up for.
        """
        kept = self.kept(np.eye(len(self.groups)), self.inverse)
        return np.asarray(self.readout @ self.inverse @ self.residuals / np.sqrt(kept)[:, None, None])

    def copies(self, count: int, seed: int = 0) -> Array:
        """`means` as other samples of clusters might give them: count × groups × dimensions.

        Noise lengthens a vector, so take a mean's squared length from `product`, not from these.
        """
        draws = np.random.default_rng(seed).standard_normal((count, len(self.moments)))
        return np.asarray(self.means + np.tensordot(draws, self.influences, 1))

    def less(self, vectors: Array) -> "Fit":
        """The fit after a vector for each group is taken from all of that group's uses."""
        return evolve(self, scores=self.scores - self.moments[:, :, : len(self.groups)] @ vectors)

    def product(self, form: Array, scores: Array | None = None) -> float:
        """The sum of form[g, h] × (mean g · mean h), without the bias that noise gives a squared length."""
        scores = self.scores if scores is None else scores
        return float(np.vdot(self._levers(form) @ scores, scores.sum(axis=0) - scores))

    def pairs(self, form: Array, scores: Array, others: Array | None = None) -> Array:
        """What each pair of different clusters adds to `product`, if these were the scores.

        A cluster is multiplied only with the fit that leaves it out, so that no error meets itself
        (Kline, Saggio and Sølvsten 2020).
        """
        count, others = len(scores), scores if others is None else others
        found = (self._levers(form) @ scores).reshape(count, -1) @ others.reshape(count, -1).T
        np.fill_diagonal(found, 0)
        return np.asarray(found + found.T) / 2

    def noise(self, form: Array, moments: Array | None = None) -> Array:
        """Each cluster's part in the noise of `form`, if the weights are the rows' precisions."""
        reader = self.readout @ self.inverse
        return np.tensordot(self.moments if moments is None else moments, reader.T @ form @ reader, 2)

    def kept(self, form: Array, inverse: Array) -> Array:
        """The share of each cluster's `noise` that is left in the residuals of the fit with this inverse."""
        whole, lost = self.noise(form), self.noise(form, self.moments @ inverse @ self.moments)
        return np.asarray(1 - lost / np.maximum(whole, 1e-9 * whole.max())).clip(0.1, 1)

    def _levers(self, form: Array) -> Array:
        return np.asarray(
            (form @ self.readout @ self.inverses).transpose(0, 2, 1) @ (self.readout @ self.inverse)
        )
