"""Measures of probability and mutual information. Numbers are those of Pecina's inventory."""

from typing import Literal, Self

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Axis, Contingency, Floats, Measure, Scaling, Space, param
from dsmcore.toolkit import Array, Matrix, csr, sparse, values, with_values
from dsmcore_builtin.shared.sizes import suited_to


class Frequency(Measure):
    """The count, a."""

    name = "frequency"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a


@frozen
class RelativeFrequency(Measure):
    """The count as a share of its target's total, a / R, or of another total."""

    name = "relative-frequency"
    negative = "never"

    by: Literal["target", "feature", "sample"] = param("target", "Divide by R, by C or by N.")

    def score(self, t: Contingency) -> Floats:
        return t.a / (t.R if self.by == "target" else t.C if self.by == "feature" else t.N)


class JointProbability(Measure):
    """a / N. Pecina 1."""

    name = "joint-probability"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / t.N


class ConditionalProbability(Measure):
    """a / R. Pecina 2."""

    name = "conditional-probability"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / t.R


class ReverseConditionalProbability(Measure):
    """a / C. Pecina 3."""

    name = "reverse-conditional-probability"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return t.a / t.C


class Pmi(Measure):
    """Pointwise mutual information: log₂(a / E). Pecina 4."""

    name = "pmi"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return np.log2(t.a / t.E)


@frozen
class Ppmi(Measure):
    """Positive PMI: max(0, log₂(P(xy) / (P(x) Pα(y))) − log₂ shift), with Pα(y) = Cᵅ / Σ Cᵅ.

    Smoothing and shift follow Levy, Goldberg and Dagan (2015). Pruned features keep their share of N.
    `discount` multiplies the score by a / (a + discount), since a small count may be chance. `cutoff`
    leaves out the faintest cells, which in a large corpus are most of them and only slow the SVD.
    """

    name = "ppmi"
    negative = "never"

    alpha: float = param(1.0, "Raise the features' totals to this power.", above=0, at_most=1)
    shift: float = param(1.0, "Subtract the logarithm of this.", above=0)
    discount: float = param(0.0, "The count at which a cell keeps half its score.", at_least=0)
    cutoff: float | Literal["auto"] = param(
        0.0, "Score 0 for a count up to this. `auto` follows the corpus's size.", at_least=0, added=True
    )

    def for_size(self, tokens: int | None) -> Self:
        return evolve(self, cutoff=suited_to(tokens).cutoff) if self.cutoff == "auto" else self

    def scale(self, block: Space) -> Matrix:
        if self.cutoff != "auto" and self.cutoff and block.is_sparse:
            cells = sparse(block.cells)
            kept = np.flatnonzero(cells.data > self.cutoff * block.denominator)
            starts = np.searchsorted(kept, cells.indptr)
            block = evolve(block, cells=csr(cells.data[kept], cells.indices[kept], starts, cells.shape[1]))
        return super().scale(block)

    def fit(self, space: Space) -> Scaling:
        totals = space.columns.totals
        if self.alpha == 1 or totals is None or not totals.any():
            return self.scale
        smoothed = totals**self.alpha
        columns = evolve(space.columns, totals=smoothed * (totals.sum() / smoothed.sum()))
        return lambda block: self.scale(evolve(block, columns=columns))

    def score(self, t: Contingency) -> Floats:
        scores = np.maximum(np.log2(t.a / (t.E * self.shift)), 0)
        return scores * t.a / (t.a + self.discount) if self.discount else scores


class LocalMi(Measure):
    """Local mutual information: a log₂(a / E)."""

    name = "local-mi"
    negative = "below expectation"

    def score(self, t: Contingency) -> Floats:
        return t.a * np.log2(t.a / t.E)


class MutualDependency(Measure):
    """log₂(a² / RC). Pecina 5."""

    name = "mutual-dependency"
    negative = "often"

    def score(self, t: Contingency) -> Floats:
        return np.log2(t.a**2 / (t.R * t.C))


class BiasedMutualDependency(Measure):
    """Log-frequency biased mutual dependency: log₂(a² / RC) + log₂(a / N). Pecina 6."""

    name = "biased-mutual-dependency"
    negative = "often"

    def score(self, t: Contingency) -> Floats:
        return np.log2(t.a**2 / (t.R * t.C) * t.a / t.N)


class Dice(Measure):
    """Dice's coefficient, or normalised expectation: 2a / (R + C). Pecina 7."""

    name = "dice"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return 2 * t.a / (t.R + t.C)


class LogDice(Measure):
    """14 + log₂(2a / (f(x) + f(y))), at most 14, where f is a word's own frequency. Rychlý (2008).

    A feature that is no word, such as a relation to one, has its total for f, and so do ready counts.
    """

    name = "log-dice"
    version = 2

    def fit(self, space: Space) -> Scaling:
        columns = _by_frequency(evolve(space.columns, frequencies=_sided_frequencies(space)))

        def scale(block: Space) -> Matrix:
            scores = LogDice().scale(evolve(block, rows=_by_frequency(block.rows), columns=columns))
            if not self.positive:
                return scores
            return with_values(scores, values(scores) * (values(Pmi().scale(block)) > 0))

        return scale

    def score(self, t: Contingency) -> Floats:
        """The score of tables in which `fit` has put the two frequencies in the place of R and C."""
        # A token can have the other word in its window twice, so a can pass the frequencies.
        return 14 + np.log2(np.minimum(2 * t.a / (t.R + t.C), 1))


def _by_frequency(axis: Axis) -> Axis:
    return evolve(axis, totals=axis.commonness)


def _sided_frequencies(space: Space) -> Array | None:
    """The frequency of each feature, if it is known. A feature such as `bite-l` has that of `bite`.

    For a word that is no row, the frequency is estimated from its total.
    """
    known, totals, words = space.columns.frequencies, space.columns.totals, space.rows.frequencies
    if known is not None or totals is None or words is None:
        return known
    if not all(feature.endswith(("-l", "-r")) for feature in space.features):
        return None
    rows = space.terms.positions(feature[:-2] for feature in space.features)
    if not (found := rows >= 0).any():
        return None
    return np.where(found, words[rows], totals * words[rows[found]].sum() / totals[found].sum())


class MutualExpectation(Measure):
    """2a / (R + C) · a / N. Pecina 8."""

    name = "mutual-expectation"
    negative = "never"

    def score(self, t: Contingency) -> Floats:
        return 2 * t.a / (t.R + t.C) * t.a / t.N


class Salience(Measure):
    """log₂(a² / RC) · log₂ a. Pecina 9. A count below 1 scores 0, as a count of 1 does."""

    name = "salience"
    version = 2
    negative = "often"

    def score(self, t: Contingency) -> Floats:
        return np.log2(t.a**2 / (t.R * t.C)) * np.log2(np.maximum(t.a, 1))
