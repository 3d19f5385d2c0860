"""Measures from tests of independence. O and Ê run over the four observed and expected cells."""

import numpy as np
from attrs import frozen

from dsmcore.stages import Contingency, Floats, Measure, param


class TScore(Measure):
    """The excess over the expected count, which favours frequent pairs: (a − E) / √a."""

    name = "t-score"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess / np.sqrt(t.a)


class ZScore(Measure):
    """The excess over the expected count, in standard deviations: (a − E) / √E."""

    name = "z-score"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess / np.sqrt(t.E)


class SimpleLl(Measure):
    """Simple log-likelihood: 2 (a ln(a / E) − (a − E)), negative when a < E."""

    name = "simple-ll"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.copysign(2 * (t.a * np.log(t.a / t.E) - t.excess), t.excess)


class LogLikelihood(Measure):
    """G² = 2 Σ O ln(O / Ê), negative when a < E, as in R's wordspace. Dunning (1993)."""

    name = "log-likelihood"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.copysign(_g_squared(t), t.excess)


@frozen
class ChiSquared(Measure):
    """χ² = N (|ad − bc| − N/2)² / (RC (N − R)(N − C)), negative when a < E, as in R's wordspace.

    It is 0 where a is within 0.5 of E, since the correction takes a no further than to E.
    """

    name = "chi-squared"
    version = 2
    negative = "below expectation"

    yates: bool = param(True, "Apply Yates's correction, the N/2 in the formula.")

    def score(self, t: Contingency) -> Floats:
        return np.sign(t.excess) * _chi_squared(t, np.maximum(np.abs(t.excess) - 0.5 * self.yates, 0))


class PearsonChiSquared(Measure):
    """Σ (O − Ê)² / Ê, with no sign and no correction. Pecina 10."""

    name = "pearson-chi-squared"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return _chi_squared(t, t.excess)


@frozen
class Fisher(Measure):
    """Fisher's exact test: −ln p, where p is the chance of a count of at least a. Pecina 11.

    One table's chance is R! (N − R)! C! (N − C)! / (N! a! b! c! d!). Fractional counts are rounded.
    """

    name = "fisher"
    negative = "never"

    tail: bool = param(True, "If false, give the chance of the observed table itself.")

    def score(self, t: Contingency) -> Floats:
        from dsmcore_builtin.stages.scalers.kernels import hypergeometric_logs

        a, b, c, d = map(np.rint, t.observed)
        logs = hypergeometric_logs(a, b, c, d, self.tail)
        return np.maximum(-logs, 0) if self.tail else np.exp(logs)


class TTest(Measure):
    """(a − E) / √(a (1 − a/N)). Pecina 12."""

    name = "t-test"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess / np.sqrt(t.a * (1 - t.a / t.N))


class ZTest(Measure):
    """(a − E) / √(E (1 − E/N)). Pecina 13, there called z score."""

    name = "z-test"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess / np.sqrt(t.E * (1 - t.E / t.N))


class PoissonSignificance(Measure):
    """(E − a ln E + ln a!) / ln N. Pecina 14."""

    name = "poisson-significance"

    def score(self, t: Contingency) -> Floats:
        from scipy.special import gammaln

        return np.asarray((t.E - t.a * np.log(t.E) + gammaln(t.a + 1)) / np.log(t.N))


class LogLikelihoodRatio(Measure):
    """G² = 2 Σ O ln(O / Ê), with no sign. Pecina 15."""

    name = "log-likelihood-ratio"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return _g_squared(t)


class SquaredLogLikelihoodRatio(Measure):
    """−2 Σ ln(O²) / Ê. Pecina 16. Printed versions of this formula disagree."""

    name = "squared-log-likelihood-ratio"
    negative = "often"

    def score(self, t: Contingency) -> Floats:
        return np.asarray(-2 * sum(np.log(o**2) / e for o, e in zip(t.observed, t.expected, strict=True)))


def _chi_squared(t: Contingency, deviation: Floats) -> Floats:
    """χ² from one `deviation`, since all four cells of a table are equally far from what is expected."""
    return (deviation * t.N) ** 2 / (t.E * (t.N - t.R) * (t.N - t.C))


def _g_squared(t: Contingency) -> Floats:
    from dsmcore_builtin.stages.scalers.kernels import g_squared

    return g_squared(t.a, t.R, t.C, t.N, np.log(t.a / t.E))
