"""Further coefficients, and cost functions: 34 to 43 of Pecina's inventory."""

import numpy as np

from dsmcore.stages import Contingency, Floats, Measure


class BraunBlanquet(Measure):
    """a / max(R, C). Pecina 34."""

    name = "braun-blanquet"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / np.maximum(t.R, t.C)


class Simpson(Measure):
    """a / min(R, C). Pecina 35."""

    name = "simpson"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / np.minimum(t.R, t.C)


class Michael(Measure):
    """4 (ad − bc) / ((a + d)² + (b + c)²). Pecina 36."""

    name = "michael"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return 4 * t.excess * t.N / ((t.a + t.d) ** 2 + (t.b + t.c) ** 2)


class Mountford(Measure):
    """2a / (2bc + ab + ac). Pecina 37."""

    name = "mountford"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return 2 * t.a / (2 * t.b * t.c + t.a * (t.b + t.c))


class Fager(Measure):
    """a / √RC − max(b, c) / 2. Pecina 38."""

    name = "fager"
    negative = "often"

    def score(self, t: Contingency) -> Floats:
        return t.a / np.sqrt(t.R * t.C) - np.maximum(t.b, t.c) / 2


class UnigramSubtuples(Measure):
    """ln(ad / bc) − 3.29 √(1/a + 1/b + 1/c + 1/d). Pecina 39."""

    name = "unigram-subtuples"
    negative = "often"

    def score(self, t: Contingency) -> Floats:
        return np.log(t.a * t.d / (t.b * t.c)) - 3.29 * np.sqrt(1 / t.a + 1 / t.b + 1 / t.c + 1 / t.d)


class UCost(Measure):
    """ln(1 + (min(b, c) + a) / (max(b, c) + a)). Pecina 40."""

    name = "u-cost"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return np.log1p(np.minimum(t.R, t.C) / np.maximum(t.R, t.C))


class SCost(Measure):
    """1 / √ln(1 + min(b, c) / (a + 1)). Pecina 41."""

    name = "s-cost"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return 1 / np.sqrt(np.log1p(np.minimum(t.b, t.c) / (t.a + 1)))


class RCost(Measure):
    """ln(1 + a/R) · ln(1 + a/C). Pecina 42."""

    name = "r-cost"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return np.log1p(t.a / t.R) * np.log1p(t.a / t.C)


class TCombinedCost(Measure):
    """√(U cost · S cost · R cost). Pecina 43."""

    name = "t-combined-cost"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return np.sqrt(UCost().score(t) * SCost().score(t) * RCost().score(t))
