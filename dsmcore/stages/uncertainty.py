"""How far a score would move with other items: 95% intervals and paired tests.

A jackknife finds each observation's influence on the score. The influences of observations that share a
source are summed before they are squared, which is the dyadic variance of Aronow, Samii and Assenova (2015).
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from attrs import frozen

from dsmcore._base.arrays import Array

RESAMPLES = 1000
FEWEST = 10
"""The fewest observations for an interval. With fewer, only a share of right answers has an interval."""
_SMALLEST_BATCH = 200
_MOST_SHARING = 0.5

Interval: TypeAlias = tuple[float, float]


class Test(NamedTuple):
    """A score's distance from zero. What the observations cannot tell is None."""

    low: float | None = None
    high: float | None = None
    t: float | None = None
    p: float | None = None


class _Spread(NamedTuple):
    """A score's variance, its degrees of freedom, and its ratio to the variance of independent items."""

    variance: float
    freedom: float
    excess: float


@frozen(eq=False)
class Estimate:
    """A task's score, with what its confidence interval is computed from."""

    score: float
    """The score on all observations."""
    influences: Array
    """How much each observation raises the score."""
    sources: Array
    """Two numbers for each observation. Observations that share one are not independent."""
    is_share: bool = False
    """Whether the score is a share of right answers."""
    is_correlation: bool = False
    """Whether the score is a correlation."""
    inflation: float = 1
    """What the variance is multiplied by."""
    limits: Interval = (-np.inf, np.inf)
    """The least and the most that the score can be."""

    @classmethod
    def of_mean(cls, values: Array, sources: Array, inflation: float = 1) -> "Estimate":
        """The estimate of a score that is the mean of `values`."""
        mean = float(np.mean(values))
        return cls(mean, (values - mean) / max(len(values) - 1, 1), sources, inflation=inflation)

    def interval(self) -> Interval | None:
        """The ends of the 95% interval, or None if the observations cannot tell.

        It is Wilson's for a share, on Fisher's scale for a correlation, and else Student's.
        """
        if self.is_share:
            return self._wilson()
        low, high, *_ = self.test()
        if low is None or high is None or (self.is_correlation and abs(self.score) > 1 - 1e-12):
            return None
        if not self.is_correlation:
            return max(low, self.limits[0]), min(high, self.limits[1])
        centre, reach = np.arctanh(self.score), (high - self.score) / (1 - self.score**2)
        return float(np.tanh(centre - reach)), float(np.tanh(centre + reach))

    def less(self, other: "Estimate") -> "Estimate":
        """The difference from another model's score on the same observations."""
        influences = self.influences - other.influences
        return Estimate(self.score - other.score, influences, self.sources, inflation=self.inflation)

    def test(self) -> Test:
        """The two-sided t-test against zero: the interval's `low` and `high`, `t` and `p`."""
        from scipy.special import stdtr

        spread = self._spread()
        if spread is None or len(self.influences) < FEWEST:
            return Test()
        error = float(np.sqrt(spread.variance))
        if error < 1e-12:
            return Test(p=1.0 if abs(self.score) < 1e-12 else None)
        reach, t = _quantile(spread.freedom) * error, self.score / error
        return Test(self.score - reach, self.score + reach, t, float(2 * stdtr(spread.freedom, -abs(t))))

    def _wilson(self) -> Interval | None:
        """Wilson's interval, for as many independent items as these are worth (Korn and Graubard 1998)."""
        if (spread := self._spread()) is None:
            return None
        count = len(self.influences)
        worth = count / spread.excess * (_quantile(count - 1) / _quantile(spread.freedom)) ** 2
        pull = _quantile(np.inf) ** 2 / worth
        centre = self.score + pull / 2
        reach = np.sqrt(pull * self.score * (1 - self.score) + pull**2 / 4)
        low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + pull), 0, 1).round(12).tolist()
        return low, high

    def _spread(self) -> _Spread | None:
        """The score's spread, or None if it hangs on one observation or most of them share a source."""
        influences, count = self.influences, len(self.influences)
        first, second = self.sources.T
        cells = np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]
        two = first != second

        def products(values: Array) -> float:
            """The sum of values[i] × values[j] over all i and j that share a source."""
            by_source = np.bincount(np.r_[first, second[two]], np.r_[values, values[two]])
            return _squares(by_source) - _squares(np.bincount(cells[two], values[two]))

        if count < 2 or not np.isfinite(influences).all():
            return None
        if (sharing := products(np.ones(count)) / count**2) > _MOST_SHARING:
            return None
        alone = _squares(influences) * (count - 1) / count
        # Influences sum to zero, which hides as much of the variance as there are pairs that share a source.
        variance = max(alone, products(influences) * ((count - 1) / count) ** 2 / (1 - sharing))
        units = min(_evenly_many(np.r_[first, second[two]]), _evenly_many(cells))
        excess = variance / alone if alone > 1e-24 else count / units
        # The more of the variance that the sources explain, the more it is their number that counts.
        freedom = 1 / (1 / excess / (count - 1) + (1 - 1 / excess) / (units - 1))
        return _Spread(variance * self.inflation, freedom, excess * self.inflation)


def jackknife(score: Callable[[Array], float], rows: Array, at_once: int, seed: int) -> Array:
    """How much each row raises the score. Many rows are dealt into batches, so that time grows in step."""
    influences = np.full(len(rows), np.nan)
    if len(rows) < 2:
        return influences
    batches = -(-len(rows) // max(at_once, _SMALLEST_BATCH))
    for places in np.array_split(np.random.default_rng(seed).permutation(len(rows)), batches):
        batch, order = rows[np.sort(places)], np.arange(len(places))
        without = np.array([score(batch[order != row]) for row in order])
        influences[np.sort(places)] = (without.mean() - without) * (len(batch) - 1) / (len(rows) - 1)
    return influences


def _squares(values: Array) -> float:
    return float(np.square(values).sum())


def _evenly_many(groups: Array) -> float:
    """How many groups of one size these are worth."""
    return len(groups) ** 2 / _squares(np.bincount(groups))


def _quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(min(freedom, 1e9), 0.975))
