"""The two measures that array arithmetic is too slow for."""

import math

import numpy as np

from dsmcore.stages import Floats
from dsmcore.toolkit import kernel


@kernel
def g_squared(counts: Floats, rows: Floats, columns: Floats, size: float, logs: Floats) -> Floats:
    """2 Σ O ln(O / Ê) for each table, given `logs`, which is ln(a / E).

    Nearly every b, c and d is close to its expectation. So the first loop calls no logarithm, which lets
    it run on several tables at once, and leaves the few others to the second.
    """
    result = np.empty(len(counts))
    for i in range(len(counts)):
        excess, (a, b, c, d) = _expectations(counts[i], rows[i], columns[i], size)
        own = _series(a, excess) if _is_near(a, excess) else counts[i] * logs[i] - excess
        others = _series(b, -excess) + _series(c, -excess) + _series(d, excess)
        result[i] = 2 * (own + others) if _is_near(min(b, c, d), excess) else np.nan
    for i in range(len(counts)):
        if math.isnan(result[i]):
            excess, (a, b, c, d) = _expectations(counts[i], rows[i], columns[i], size)
            total = _deviance(a, excess) + _deviance(b, -excess) + _deviance(c, -excess)
            result[i] = 2 * (total + _deviance(d, excess))
    return result


@kernel
def _expectations(a: float, row: float, column: float, size: float) -> tuple[float, tuple[float, ...]]:
    expected = row * column / size
    return a - expected, (expected, row - expected, column - expected, size - row - column + expected)


@kernel
def _deviance(expected: float, excess: float) -> float:
    """O ln(O / Ê) − (O − Ê). The second terms cancel over a table, and make each cell's share positive."""
    observed = expected + excess
    if observed <= 0 or expected <= 0:
        return max(expected, 0.0)
    if _is_near(expected, excess):
        return _series(expected, excess)
    return observed * math.log(observed / expected) - excess


@kernel
def _is_near(expected: float, excess: float) -> bool:
    return abs(excess) < 0.2 * expected


@kernel
def _series(expected: float, excess: float) -> float:
    """The deviance of a count near its expectation, by ln(O / Ê) = 2 artanh v. It loses no digits there."""
    v = excess / (2 * expected + excess)
    w = v * v
    rest = w * (1 / 3 + w * (1 / 5 + w * (1 / 7 + w * (1 / 9 + w * (1 / 11)))))
    return v * (excess + 2 * (expected + excess) * rest)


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
