"""How far the groups' mean uses lie apart: the effect, its interval, and the test."""

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array
from dsmcore_builtin.shared.usage.fit import Fit, each_dot, each_times
from dsmcore_builtin.shared.usage.tails import chance_of_signs

LEVEL = 0.05
_FEWEST_IN_EFFECT = 3
_UNTOLD = 1e4
"""A variance that grows by this factor shows that the design cannot tell the groups from the controls."""


@frozen
class Difference:
    """An effect, from 0 for the same use to about 1 for unrelated uses. Chance can take it below 0."""

    effect: float
    p: float
    """The chance of so large an effect if there is none."""
    variance: float
    """The variance of the effect."""
    slope: float
    """How the variance grows with the effect."""
    freedom: float
    """The degrees of freedom."""

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval, which leaves out zero just if p < 0.05.

        It is symmetric on the scale of roots, where the variance is constant.
        """
        from scipy.special import stdtrit

        t = float(stdtrit(self.freedom, 1 - LEVEL / 2))
        reach, skew = t * self.variance**0.5, self.slope / 4
        low = self.effect - reach + skew * (min(t, self.variance**0.5 / (2 * skew + 1e-12)) ** 2)
        high = max(self.effect, 0) + reach + skew * (t**2 + 1)
        if self.p >= LEVEL:
            return min(low, 0), high
        # No effect lies below zero, so just above it the one-sided test may spend the whole 5%.
        return min(max(low, self.effect * (1 - self.p / LEVEL) / 10), self.effect), high

    def p_above(self, effect: float) -> float:
        """The chance of so large an effect if the true one is at most `effect`."""
        from scipy.special import stdtr

        if effect <= 0:
            return self.p
        there = max(self.variance + self.slope * (effect - max(self.effect, 0)), 0)
        error = (self.variance**0.5 + there**0.5) / 2 + 1e-12
        return max(self.p, float(stdtr(self.freedom, (effect - self.effect) / error)))


def forms(fit: Fit) -> tuple[Array, Array]:
    """The quadratic forms of the means' squared distance, and of the sum of their squared lengths.

    Both are averages over the pairs of groups, with larger groups counting for more.
    """
    pairs = np.outer(fit.shares, fit.shares) - np.diag(fit.shares**2)
    pairs *= 2 / pairs.sum()
    lengths = np.diag(pairs.sum(axis=1))
    return lengths - pairs, lengths


def can_tell(fit: Fit) -> bool:
    """Whether the groups can be told from the controls, and not only thanks to a cluster or two."""
    apart = forms(fit)[0]
    variances = each_dot(fit.inverses, fit.readout.T @ apart @ fit.readout)
    plain = float(apart.diagonal() @ (1 / fit.shares))
    return bool(variances.max() < _UNTOLD * plain) and _in_effect(fit.noise(apart)) >= _FEWEST_IN_EFFECT


def difference(fit: Fit, floor: float = 0) -> Difference:
    """The squared distance of the means, as a share of their squared lengths and `floor`."""
    apart, lengths = forms(fit)
    distance, p = _test(fit, apart)
    # The lengths are what the means share, and half their distance. If that half could be negative, chance
    # would pull the effect further below zero than above it.
    size = max(fit.product(lengths) - distance / 2, 0) + abs(distance) / 2 + floor + 1e-12
    effect = distance / size
    bounded = min(max(effect, 0), 1)
    form = (apart - bounded * lengths) / size
    # The first is the variance as if the means were the true ones, which counts the second twice.
    linear = 4 * fit.variance(form @ fit.means)
    quadratic = (
        2 * np.square(_error_pairs(fit, form, apart, fit.pairs(form, fit.residuals), fit.inverse)).sum()
    )
    slope = linear * size / (np.vdot(fit.means, apart @ fit.means) + 1e-12) * (1 - bounded)
    variance = max(linear - quadratic, quadratic + slope * bounded)
    return Difference(effect, p, float(variance), float(slope), max(_in_effect(fit.noise(apart)) - 1, 1))


def chance_of(fit: Fit) -> float:
    """The p of `difference`, at half the cost."""
    return _test(fit, forms(fit)[0])[1]


def _test(fit: Fit, apart: Array) -> tuple[float, float]:
    """The squared distance, and its chance if each cluster's residuals could as well have the other sign."""
    tested = np.flatnonzero(apart.diagonal())
    merged = np.eye(len(fit.inverse))
    merged[tested, tested[0]] = 1
    merged = np.delete(merged, tested[1:], axis=1)
    inverse = merged @ np.linalg.inv(merged.T @ fit.total @ merged) @ merged.T
    residuals = fit.unexplained(inverse)
    if max(residuals.max(), -residuals.min()) < 1e-6 / len(residuals):  # Uses differ only by rounding.
        return 0, 1
    distance = float((pairs := fit.pairs(apart, residuals)).sum())
    return distance, chance_of_signs(distance, _error_pairs(fit, apart, apart, pairs, inverse))


def _error_pairs(fit: Fit, form: Array, apart: Array, pairs: Array, inverse: Array) -> Array:
    """The residuals' `pairs` as the errors would give them. Residuals are shorter, and point apart."""
    opposed = fit.pairs(form, each_times(fit.moments, inverse), fit.moments)
    pairs = pairs + opposed * max(-float(np.vdot(pairs, opposed)) / (np.vdot(opposed, opposed) + 1e-300), 0)
    scales = fit.kept(apart, inverse) ** -0.5
    return np.asarray(pairs * np.outer(scales, scales))


def _in_effect(noise: Array) -> float:
    """How many clusters of equal say these are worth."""
    return float(noise.sum() ** 2 / np.square(noise).sum())
