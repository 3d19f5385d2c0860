"""Whether a term is commoner in one set of documents than in another, with documents as the units."""

import numpy as np

from dsmcore.toolkit import Array
from dsmcore_builtin.shared.tally import FEWEST_DOCUMENTS, Tally

_ENOUGH_CLUMPS = 10
_SMALLEST = 1e-300


def log_ratio(focus: Tally, reference: Tally) -> Array:
    """The binary logarithm of the ratio of the rates, with 0.5 for a count of zero."""
    ours, theirs = (np.maximum(part.counts, 0.5) / part.tokens for part in (focus, reference))
    return np.asarray(np.log2(ours / theirs))


def log_likelihood(focus: Tally, reference: Tally) -> Array:
    """G² over all four cells. It takes every token as independent, so it overstates the evidence."""
    from scipy.special import rel_entr

    rate = (focus.counts + reference.counts) / (focus.tokens + reference.tokens)
    halves = (
        rel_entr(part.counts, rate * part.tokens)
        + rel_entr(part.tokens - part.counts, (1 - rate) * part.tokens)
        for part in (focus, reference)
    )
    return np.asarray(np.maximum(2 * sum(halves), 0))


def simple_maths(focus: Tally, reference: Tally) -> Array:
    """Kilgarriff's ratio of the rates per million, with 1 added to each."""
    ours, theirs = (1e6 * part.counts / part.tokens + 1 for part in (focus, reference))
    return np.asarray(ours / theirs)


def is_commoner(focus: Tally, reference: Tally) -> Array:
    return np.asarray(focus.counts / focus.tokens > reference.counts / reference.tokens)


def joint_clumping(focus: Tally, reference: Tally) -> Array:
    """How many occurrences of each term are worth one observation when the two parts are compared."""
    ours, theirs = _cautious_clumping(focus, reference), _cautious_clumping(reference, focus)
    return np.asarray((ours * reference.tokens + theirs * focus.tokens) / (focus.tokens + reference.tokens))


def _cautious_clumping(part: Tally, other: Tally) -> Array:
    """A part with few documents, or few clumps of a term, cannot show how the term clumps.

    It is then taken to clump at least as it does in the other part, and more so if its documents are longer.
    """
    longer = max((part.lengths @ part.shares) / (other.lengths @ other.shares), 1)
    borrowed = 1 + (other.clumping - 1) * longer
    seen = np.minimum(part.counts / part.clumping, part.worth)
    doubt = (_ENOUGH_CLUMPS / np.maximum(seen, _ENOUGH_CLUMPS)) ** 2
    return np.asarray(part.clumping + doubt * np.maximum(borrowed - part.clumping, 0))


def p_values(focus: Tally, reference: Tally, clumping: Array) -> Array:
    """The two-sided binomial test of how each term's clumps fall between the parts.

    The result is read off Student's t, since the size of a clump is only estimated. It is 1 unless the part
    that leads has two clumps, which no single document can give it.
    """
    from scipy.special import betainc, ndtri, stdtr

    leads, share = is_commoner(focus, reference), focus.tokens / (focus.tokens + reference.tokens)
    more = np.where(leads, focus.counts, reference.counts) / clumping
    fewer = np.where(leads, reference.counts, focus.counts) / clumping
    tail = betainc(np.maximum(more, 2), fewer + 1, np.where(leads, share, 1 - share))
    freedom = max(focus.worth + reference.worth - 2, 1)
    return np.where(more >= 2, 2 * stdtr(freedom, ndtri(tail.clip(_SMALLEST, 0.5))), 1)


def q_values(focus: Tally, reference: Tally, p: Array) -> Array:
    """Benjamini and Hochberg's q. A term that too few documents have is not tested, and gets 1."""
    from scipy.stats import false_discovery_control

    tested, q = focus.documents + reference.documents >= FEWEST_DOCUMENTS, np.ones(len(p))
    q[tested] = false_discovery_control(p[tested])
    return q
