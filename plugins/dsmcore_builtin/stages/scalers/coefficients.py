"""Coefficients of association between yes-or-no variables, and costs: 17 to 44 of Pecina's inventory."""

import numpy as np

from dsmcore.stages import Contingency, Floats, Measure
from dsmcore_builtin.stages.scalers.information import JointProbability


class RussellRao(JointProbability):
    """a / N. Pecina 17."""

    name = "russell-rao"


class SokalMichener(Measure):
    """(a + d) / N. Pecina 18."""

    name = "sokal-michener"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return (t.a + t.d) / t.N


class RogersTanimoto(Measure):
    """(a + d) / (a + 2b + 2c + d). Pecina 19."""

    name = "rogers-tanimoto"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return (t.a + t.d) / (t.N + t.b + t.c)


class Hamann(Measure):
    """((a + d) − (b + c)) / N. Pecina 20."""

    name = "hamann"

    def score(self, t: Contingency) -> Floats:
        return (t.a + t.d - t.b - t.c) / t.N


class ThirdSokalSneath(Measure):
    """(b + c) / (a + d), which is lower for a stronger association. Pecina 21."""

    name = "third-sokal-sneath"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return (t.b + t.c) / (t.a + t.d)


class Jaccard(Measure):
    """a / (a + b + c). Pecina 22."""

    name = "jaccard"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / (t.R + t.c)


class FirstKulczynski(Measure):
    """a / (b + c). Pecina 23."""

    name = "first-kulczynski"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / (t.b + t.c)


class SecondSokalSneath(Measure):
    """a / (a + 2(b + c)). Pecina 24."""

    name = "second-sokal-sneath"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / (t.a + 2 * (t.b + t.c))


class SecondKulczynski(Measure):
    """(a/R + a/C) / 2. Pecina 25."""

    name = "second-kulczynski"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return (t.a / t.R + t.a / t.C) / 2


class FourthSokalSneath(Measure):
    """(a/R + a/C + d/(d + b) + d/(d + c)) / 4. Pecina 26."""

    name = "fourth-sokal-sneath"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return (t.a / t.R + t.a / t.C + t.d / (t.d + t.b) + t.d / (t.d + t.c)) / 4


class OddsRatio(Measure):
    """ad / bc. Pecina 27."""

    name = "odds-ratio"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a * t.d / (t.b * t.c)


class YuleOmega(Measure):
    """(√ad − √bc) / (√ad + √bc). Pecina 28."""

    name = "yule-omega"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.asarray(t.excess * t.N / (np.sqrt(t.a * t.d) + np.sqrt(t.b * t.c)) ** 2)


class YuleQ(Measure):
    """(ad − bc) / (ad + bc). Pecina 29."""

    name = "yule-q"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess * t.N / (t.a * t.d + t.b * t.c)


class DriverKroeber(Measure):
    """a / √RC. Pecina 30."""

    name = "driver-kroeber"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / np.sqrt(t.R * t.C)


class FifthSokalSneath(Measure):
    """ad / √(RC (d + b)(d + c)). Pecina 31."""

    name = "fifth-sokal-sneath"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a * t.d / np.sqrt(t.R * t.C * (t.d + t.b) * (t.d + t.c))


class Pearson(Measure):
    """(ad − bc) / √(RC (d + b)(d + c)). Pecina 32."""

    name = "pearson"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.excess * t.N / np.sqrt(t.R * t.C * (t.d + t.b) * (t.d + t.c))


class Phi(Pearson):
    """(P(xy) − P(x)P(y)) / √(P(x)P(y)P(¬x)P(¬y)), which equals `pearson`. Pecina 44."""

    name = "phi"


class BaroniUrbani(Measure):
    """(a + √ad) / (a + b + c + √ad). Pecina 33."""

    name = "baroni-urbani"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        root = np.sqrt(t.a * t.d)
        return (t.a + root) / (t.R + t.c + root)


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
