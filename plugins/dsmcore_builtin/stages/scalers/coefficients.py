"""Coefficients of association between two yes-or-no variables: 17 to 33 of Pecina's inventory."""

import numpy as np

from dsmcore.stages import Contingency, Floats, Measure


class RussellRao(Measure):
    """a / N. Pecina 17."""

    name = "russell-rao"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / t.N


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
