"""A word's rate in each group of documents, with an interval that takes the documents as the units."""

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.toolkit import Array, Groups
from dsmcore_builtin.queries.corpus.tallies import document_lengths
from dsmcore_builtin.shared.tally import FEWEST_DOCUMENTS

_TAIL = 0.025


@frozen(eq=False)
class Rates:
    """Arrays with an entry for each group. What cannot be known is NaN."""

    count: Array
    per_million: Array
    low: Array
    """With `high`, the 95% interval of `per_million`. A group of too few documents has none."""
    high: Array
    documents: Array
    """How many documents have the word."""
    dp: Array
    """Gries's DP: 0 if the word is spread as the text is, and near 1 if it stands in one place.

    A group of one document has none.
    """


def rates_at(model: Model, positions: Array, groups: Groups) -> Rates:
    """The rates of whatever occurs at these tokens of a model's corpus, which must be in order."""
    counts = np.diff(np.searchsorted(positions, model.corpus.offsets["document"]))
    return rates(counts, document_lengths(model), groups.of_document, len(groups))


def rates(counts: Array, lengths: Array, group: Array, groups: int) -> Rates:
    """The rates in so many `groups`, from each document's count, length and group (or -1 for none)."""
    kept = (group >= 0) & (lengths > 0)
    counts, lengths, group = counts[kept], lengths[kept], group[kept]

    def summed(values: Array) -> Array:
        return np.bincount(group, values, groups)

    count, tokens = summed(counts), summed(lengths)
    shares = lengths / tokens[group]
    surplus = counts - count[group] * shares
    documents = summed(lengths > 0)
    enough = documents >= FEWEST_DOCUMENTS
    with np.errstate(divide="ignore", invalid="ignore"):
        variance, worth = summed((surplus / (1 - shares)) ** 2), 1 / summed(shares**2)
        ends = np.full((2, groups), np.nan)
        ends[:, enough] = _interval(count[enough], variance[enough], worth[enough])
        rate, low, high = 1e6 * np.array([count, *ends]) / tokens
        dp = np.where(documents > 1, summed(np.abs(surplus)) / count / 2, np.nan)
    return Rates(count.astype(np.int64), rate, low, high, summed(counts > 0).astype(np.int64), dp)


def _interval(count: Array, variance: Array, worth: Array) -> tuple[Array, Array]:
    """Fay and Feuer's gamma interval of each group's count, whose documents are `worth` so many equal ones.

    The upper end allows for one more clump of occurrences than was seen, as large as the word's clumps are
    in this group or in all. It is widened by Student's t, since the variance is only estimated.
    """
    from scipy.special import gammaincinv, ndtri, stdtrit

    largest = np.maximum(variance / np.maximum(count, 1), variance.sum() / max(count.sum(), 1)).clip(1)
    widening = stdtrit(np.maximum(worth, FEWEST_DOCUMENTS) - 1, _TAIL) / ndtri(_TAIL)
    variance = np.maximum(variance * widening**2, count)

    def end(mean: Array, variance: Array, level: float) -> Array:
        return np.where(mean > 0, variance / mean * gammaincinv(mean**2 / variance, level), 0)

    return end(count, variance, _TAIL), end(count + largest, variance + largest**2, 1 - _TAIL)
