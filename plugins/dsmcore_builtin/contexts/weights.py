"""Fractional weights as whole multiples of one unit, so that their sums are exact."""

import math
from fractions import Fraction

import numpy as np

from dsmcore.values.arrays import Array

FINEST = 720_720
"""The least common multiple of 1 to 16. A weight that needs a finer unit is rounded to this one."""


def denominator_of(weights: Array) -> int:
    """The smallest denominator that writes all the weights exactly, or else the finest."""
    denominator = 1
    for weight in np.unique(weights).tolist():
        fraction = Fraction(weight).limit_denominator(FINEST)
        denominator = math.lcm(denominator, fraction.denominator)
        if denominator > FINEST or not math.isclose(fraction, weight, rel_tol=1e-14):
            return FINEST
    return denominator


def in_units(weights: Array, denominator: int) -> Array:
    return np.asarray(np.rint(weights * denominator), np.int64)
