"""How close a word's uses lie to given directions in each group, with an interval over the clusters."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array
from dsmcore_builtin.shared.usage.difference import LEVEL
from dsmcore_builtin.shared.usage.study import Study, Usage
from dsmcore_builtin.shared.usage.tokens import any_tokens

_BUNDLES = 200
"""The clusters are dealt into at most so many bundles, which are as independent."""
_TOKENS_READ, _FEWEST_READ = 30_000, 300


@frozen(eq=False)
class Scores:
    """A score for each group and direction, with what the interval of any sum of such scores needs."""

    values: Array
    """Groups × directions. NaN for a group with too few clusters."""
    influences: Array
    """Each bundle's part in the error: groups × bundles × directions. Their squares sum to the variance."""
    noise: Array
    """How much of the variance each bundle is expected to give: groups × bundles."""

    @classmethod
    def sum(cls, parts: Sequence["Scores"], weights: Sequence[float] | Array) -> "Scores":
        """A weighted sum. Errors that come from the same clusters add up, or cancel."""
        return cls(
            np.tensordot(weights, [part.values for part in parts], 1),
            np.tensordot(weights, [part.influences for part in parts], 1),
            np.tensordot(np.square(weights), [part.noise for part in parts], 1),
        )

    def less(self, other: "Scores") -> "Scores":
        return Scores.sum([self, other], [1, -1])

    @property
    def gaps(self) -> "Scores":
        """Each group's scores less those of the first group that has any, which itself gets NaN."""
        first = int(np.argmax(np.isfinite(self.values).all(axis=1)))
        values = self.values - self.values[first]
        values[first] = np.nan
        return Scores(values, self.influences - self.influences[first], self.noise + self.noise[first])

    @property
    def figures(self) -> Array:
        """The values, and the low and high ends of their 95% intervals: 3 × groups × directions.

        The interval is by Student's t, for as many equal clusters as these are worth.
        """
        from scipy.special import stdtrit

        worth = self.noise.sum(axis=1) ** 2 / (np.square(self.noise).sum(axis=1) + 1e-300)
        t = stdtrit(np.maximum(worth - 1, 1), 1 - LEVEL / 2)
        reach = t[:, None] * np.linalg.norm(self.influences, axis=1)
        return np.array([self.values, self.values - reach, self.values + reach])


@frozen(eq=False)
class Gauge:
    """Measures uses along directions: words' vectors, or differences between them.

    The score is a plain mean over uses. Unlike the cosine of a mean, it does not shrink in a small group.
    Directions are rows of a matrix, or of a matrix for each group. Call it inside `one_blas_thread`.
    """

    study: Study

    def closeness(self, usage: Usage, directions: Array) -> Scores:
        """The word's `mean`, less that of the `language`."""
        return self.mean(usage, directions).less(self.mean(self.language, directions))

    def mean(self, usage: Usage, directions: Array) -> Scores:
        """The mean product of the uses with each direction. A cluster counts for at most ten lone uses."""
        design = self.study.design
        groups, width = design.groups[usage.documents], int(self._bundles.max()) + 1
        weights, places = design.weights(usage.documents), (groups, self._bundles[usage.documents])
        says = np.zeros((len(design.labels), width))
        sums = np.zeros((*says.shape, directions.shape[-2]))
        np.add.at(says, places, weights)
        np.add.at(sums, places, weights[:, None] * _products(usage.vectors, groups, directions))
        totals = says.sum(axis=1, keepdims=True)
        totals[np.count_nonzero(says, axis=1) < 2] = np.nan
        shares, values = says / totals, sums.sum(axis=1) / totals
        # A residual is smaller than the error, the more so the larger its cluster's share.
        residuals = (sums - says[..., None] * values[:, None]) / (totals * np.sqrt(1 - shares))[..., None]
        return Scores(values, residuals, shares / totals)

    @cached_property
    def language(self) -> Usage:
        """Words in general: tokens at even steps through each group's documents."""
        design, starts = self.study.design, self.study.uses.corpus.offsets["document"]
        each = max(_TOKENS_READ // len(design.labels), _FEWEST_READ)
        return self.study.usage(any_tokens(design, starts, each), _TOKENS_READ)

    @cached_property
    def _bundles(self) -> Array:
        """Each document's bundle. A cluster has the same one in all groups, so that its errors can cancel."""
        clusters, kept = self.study.design.clusters, self.study.design.groups >= 0
        present, found = np.unique(clusters[kept]), np.zeros(int(clusters.max()) + 1, np.int64)
        found[present] = np.random.default_rng(0).permutation(len(present)) % _BUNDLES
        return np.asarray(found[clusters])


def _products(vectors: Array, groups: Array, directions: Array) -> Array:
    if directions.ndim == 2:
        return np.asarray(vectors @ directions.T)
    found = np.zeros((len(vectors), directions.shape[1]))
    for group, own in enumerate(directions):
        found[groups == group] = vectors[groups == group] @ own.T
    return found
