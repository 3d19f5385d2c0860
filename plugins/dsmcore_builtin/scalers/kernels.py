"""The two measures that array arithmetic is too slow for."""

import math

import numpy as np

from dsmcore.kernels import kernel
from dsmcore.values.contingency import Floats


@kernel
def g_squared(counts: Floats, rows: Floats, columns: Floats, size: float) -> Floats:
    """2 Σ O ln(O / Ê) for each table."""
    result = np.empty(len(counts))
    for i in range(len(counts)):
        a, row, column = counts[i], rows[i], columns[i]
        expected = row * column / size
        excess = a - expected
        total = _deviance(expected, excess) + _deviance(size - row - column + expected, excess)
        result[i] = 2 * (total + _deviance(row - expected, -excess) + _deviance(column - expected, -excess))
    return result


@kernel
def _deviance(expected: float, excess: float) -> float:
    """O ln(O / Ê) − (O − Ê). The second terms cancel over a table, and make each cell's share positive."""
    observed = expected + excess
    if observed <= 0 or expected <= 0:
        return max(expected, 0.0)
    x = excess / expected
    if abs(x) < 0.01:  # True of most b, c and d. The series is quicker here, and loses no digits.
        return excess * x * (1 / 2 - x * (1 / 6 - x * (1 / 12 - x * (1 / 20 - x * (1 / 30)))))
    return observed * math.log(1 + x) - excess


@kernel
def hypergeometric_logs(a: Floats, b: Floats, c: Floats, d: Floats, tail: bool) -> Floats:
    """The logarithm of each table's chance, or with `tail` of the chance of an `a` at least as large."""
    logs = np.empty(len(a))
    for i in range(len(a)):
        table = _log_ways(a[i], b[i]) + _log_ways(c[i], d[i]) - _log_ways(a[i] + c[i], b[i] + d[i])
        if not tail:
            logs[i] = table
        elif a[i] * d[i] > b[i] * c[i]:
            logs[i] = table + math.log1p(_beyond(a[i], b[i], c[i], d[i]))
        else:  # The series falls only away from the mean, so sum the other tail.
            logs[i] = math.log1p(-math.exp(table) * _beyond(b[i], a[i], d[i], c[i]))
    return logs


@kernel
def _log_ways(chosen: float, others: float) -> float:
    return math.lgamma(chosen + others + 1) - math.lgamma(chosen + 1) - math.lgamma(others + 1)


@kernel
def _beyond(a: float, b: float, c: float, d: float) -> float:
    """The chance of all tables with the same marginals and a larger `a`, over this table's chance."""
    total, term, step = 0.0, 1.0, 0
    while term > 1e-16 * total:
        term *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
        total += term
        step += 1
    return total
