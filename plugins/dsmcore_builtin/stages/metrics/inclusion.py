"""Asymmetric similarities, from 0 to 1, that measure how much of one vector lies within another.

A narrow word is thought to have few contexts that a broader one lacks, so they propose hypernyms.
"""

from typing import Any

import numpy as np

from dsmcore.toolkit import Array
from dsmcore_builtin.stages.metrics.overlaps import Shared, share


class Overlap(Shared):
    """Clarke's (2009) inclusion, Σ min(x, y) / Σ x: how much of x lies within y."""

    name = "overlap"
    symmetric = False

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        return share(sums, x_sizes)


class Weeds(Overlap):
    """Weeds precision (Weeds and Weir 2003): Σ x over the features where y is positive, divided by Σ x."""

    name = "weeds"

    @staticmethod
    def cell(x: Any, y: Any, k: Any) -> Any:
        return x * (y > 0)


class InvCl(Shared):
    """√(overlap(x, y) × (1 − overlap(y, x))): x lies within y, and y not within x (Lenci and Benotto 2012).

    No word is narrower than itself, so a vector scores 0 with itself.
    """

    name = "invcl"
    symmetric = self_similar = False

    def finish(self, sums: Array, x_sizes: Array, y_sizes: Array) -> Array:
        beyond = 1 - share(sums, y_sizes)
        # The root would turn the rounding of two equal sums into a score.
        return np.asarray(np.sqrt(share(sums, x_sizes) * beyond * (beyond > 1e-12)))
