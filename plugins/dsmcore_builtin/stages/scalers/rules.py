"""Measures of how interesting the rule "x, so y" is: 45 to 55 of Pecina's inventory."""

import numpy as np

from dsmcore.stages import Contingency, Floats, Measure


class Kappa(Measure):
    """(p − q) / (1 − q), with p = (a + d) / N and q = P(x)P(y) + P(¬x)P(¬y). Pecina 45."""

    name = "kappa"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return 2 * t.excess / _expected_mismatches(t)


class JMeasure(Measure):
    """P(xy) ln(P(y|x) / P(y)) + P(x¬y) ln(P(¬y|x) / P(¬y)), or its swap if that is larger. Pecina 46."""

    name = "j-measure"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        from scipy.special import rel_entr

        unmatched = np.maximum(rel_entr(t.b, t.R - t.E), rel_entr(t.c, t.C - t.E))
        return np.asarray(np.maximum(rel_entr(t.a, t.E) + unmatched, 0) / t.N)


class GiniIndex(Measure):
    """P(x)(P(y|x)² + P(¬y|x)²) + P(¬x)(P(y|¬x)² + P(¬y|¬x)²) − P(y)² − P(¬y)², or its swap. Pecina 47.

    The larger of the two is taken. The first equals 2 (a − E)² / (R (N − R)), which keeps more digits.
    """

    name = "gini-index"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return 2 * t.excess**2 / np.minimum(t.R * (t.N - t.R), t.C * (t.N - t.C))


class Confidence(Measure):
    """max(a/R, a/C). Pecina 48."""

    name = "confidence"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return np.maximum(t.a / t.R, t.a / t.C)


class Laplace(Measure):
    """max((a + 1) / (R + 2), (a + 1) / (C + 2)). Pecina 49."""

    name = "laplace"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return np.asarray((t.a + 1) / (np.minimum(t.R, t.C) + 2))


class Conviction(Measure):
    """max(P(x)P(¬y) / P(x¬y), P(¬x)P(y) / P(¬xy)). Pecina 50."""

    name = "conviction"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return np.maximum(t.R * (t.N - t.C) / t.b, t.C * (t.N - t.R) / t.c) / t.N


class PiatetskyShapiro(Measure):
    """P(xy) − P(x)P(y). Pecina 51."""

    name = "piatetsky-shapiro"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess / t.N


class CertaintyFactor(Measure):
    """max((P(y|x) − P(y)) / P(¬y), (P(x|y) − P(x)) / P(¬x)). Pecina 52."""

    name = "certainty-factor"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.maximum(t.excess / (t.R * (t.N - t.C)), t.excess / (t.C * (t.N - t.R))) * t.N


class AddedValue(Measure):
    """max(P(y|x) − P(y), P(x|y) − P(x)). Pecina 53."""

    name = "added-value"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.maximum(t.excess / t.R, t.excess / t.C)


class CollectiveStrength(Measure):
    """(p / q) · (1 − q) / (1 − p), with p and q as in `kappa`. Pecina 54."""

    name = "collective-strength"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        mismatches = _expected_mismatches(t)
        return (t.a + t.d) / (t.N - mismatches) * mismatches / (t.b + t.c)


class Klosgen(Measure):
    """Klösgen: √P(xy) · added value. Pecina 55."""

    name = "klosgen"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.sqrt(t.a / t.N) * AddedValue().score(t)


def _expected_mismatches(t: Contingency) -> Floats:
    """What independence predicts for b + c, which is N (1 − q)."""
    return t.R + t.C - 2 * t.E
