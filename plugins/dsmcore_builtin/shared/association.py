"""Whether two lists of words differ in a score, with the words as the units."""

from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from dsmcore.toolkit import Array

_TAIL = 0.025
_DEALS, _AT_ONCE = 100_000, 2000
_LARGEST_T = 1000


class Association(NamedTuple):
    """The figures of Caliskan, Bryson and Narayanan's (2017) test."""

    effect: float
    """The difference of the lists' means, in standard deviations of all their words."""
    low: float
    """With `high`, the 95% interval of the effect for other such lists, if the scores are normal."""
    high: float
    p: float
    """The share of the ways to deal the words into two such lists that put the first as far ahead."""


def association(x: Array, y: Array) -> Association:
    """Compare the scores of two lists, each of at least two words."""
    return Association(*effect_size(x, y), _chance(x, y))


def effect_size(x: Array, y: Array) -> tuple[float, float, float]:
    """The effect and its interval. The effect is a rising function of Student's t, whose law is known."""
    from scipy.special import nctdtrinc

    count, gap = len(x) + len(y), x.mean() - y.mean()
    balance, within = len(x) * len(y) / count, len(x) * x.var() + len(y) * y.var()
    t = np.clip(gap * np.sqrt(balance * (count - 2) / (within + 1e-24)), -_LARGEST_T, _LARGEST_T)
    ts = np.array([t, *nctdtrinc(count - 2, [1 - _TAIL, _TAIL], t)])
    effect, low, high = (ts * np.sqrt((count - 1) / balance / (ts**2 + count - 2))).tolist()
    return effect, low, high


def _chance(x: Array, y: Array) -> float:
    """All the deals are tried if they are few enough, and otherwise some by lot."""
    if len(x) > len(y):
        return _chance(-y, -x)
    scores = np.concatenate([x, y])
    bar = x.sum() - 1e-9 * np.abs(scores).sum()  # The lists as given must count, whatever the rounding.
    if comb(len(scores), len(x)) <= _DEALS:
        return float(np.mean(np.array(list(combinations(scores.tolist(), len(x)))).sum(axis=1) >= bar))
    random, copies = np.random.default_rng(0), np.tile(np.sort(scores), (_AT_ONCE, 1))
    sums = [random.permuted(copies, axis=1)[:, : len(x)].sum(axis=1) for _ in range(_DEALS // _AT_ONCE)]
    return (1 + int(np.count_nonzero(np.array(sums) >= bar))) / (1 + _DEALS)
