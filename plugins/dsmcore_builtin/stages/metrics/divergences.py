"""Metrics that take each vector for a probability distribution: p and q are x and y scaled to sum to one."""

from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.stages import Space, param
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.sums import column_sums, ratio
from dsmcore_builtin.stages.metrics.cellwise import TINY, Cellwise


class _Divergence(Cellwise):
    is_distance = needs_non_negative = takes_shares = True


@frozen
class Kl(_Divergence):
    """Kullback-Leibler divergence, Σ p ln(p / q), after mixing q with a little of the column totals.

    Without that, it is infinite whenever y lacks a feature of x.
    """

    name = "kl"
    symmetric = False

    smoothing: float = param(1e-6, "The share of the column totals in the mixture.", above=0, at_most=0.5)

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return x * np.log((x + TINY) / (y + k + TINY))

    def constants(self, space: Space) -> Array:
        totals = column_sums(space.matrix)
        return ratio(totals, totals.sum()) * (self.smoothing / (1 - self.smoothing))

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return np.asarray(np.maximum(sums - np.log1p(-self.smoothing), 0))  # y + k is the mixture / (1 − s).


@frozen
class Skew(_Divergence):
    """Skew divergence, KL(p, αq + (1 − α)p), with natural logarithms (Lee 1999)."""

    name = "skew"
    symmetric = False

    alpha: float = param(0.99, "The share of q in the mixture.", above=0, at_most=0.999999)

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return x * np.log((x + TINY) / (x + k * (y - x) + TINY))

    def constants(self, space: Space) -> float:
        return self.alpha

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return np.asarray(np.maximum(sums, 0))


class _RootDivergence(_Divergence):
    triangle_inequality = True

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return np.asarray(np.sqrt((sums / 2).clip(0, 1)))


class JensenShannon(_RootDivergence):
    """The root of the mean of KL(p, m) and KL(q, m) in bits, where m = (p + q) / 2."""

    name = "jensen-shannon"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        mean = (x + y) / 2 + TINY
        return x * np.log2((x + TINY) / mean) + y * np.log2((y + TINY) / mean)


class Hellinger(_RootDivergence):
    """The distance between two rows taken as probabilities p and q: ‖√p − √q‖ / √2."""

    name = "hellinger"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return (np.sqrt(x) - np.sqrt(y)) ** 2
