"""One side of a round of pLSA's expectation maximisation."""

import math

import numpy as np
from numba import njit

from dsmcore.toolkit import Array, kernel


@njit(fastmath={"reassoc"})  # type: ignore[untyped-decorator]
def _dot(x: Array, y: Array) -> float:
    total = 0.0
    for k in range(len(x)):
        total += x[k] * y[k]
    return total


@kernel
def expected_counts(
    starts: Array, columns: Array, counts: Array, own: Array, other: Array, out: Array
) -> float:
    """`out = own * ((M / (own @ other.T)) @ other)`, on the filled cells. Returns Σ M ln(own @ other.T)."""
    likelihood = 0.0
    for row in range(len(starts) - 1):
        mine, total = own[row], np.zeros(own.shape[1])
        for cell in range(starts[row], starts[row + 1]):
            theirs = other[columns[cell]]
            chance = max(_dot(mine, theirs), 1e-300)
            likelihood += counts[cell] * math.log(chance)
            weight = counts[cell] / chance
            for k in range(len(total)):
                total[k] += weight * theirs[k]
        out[row] = mine * total
    return likelihood
