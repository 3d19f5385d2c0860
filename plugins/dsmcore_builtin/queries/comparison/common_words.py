"""The words that two models share, and their neighbours among each other."""

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Metric, Space
from dsmcore.toolkit import Array, lookup, nearest


def shared_rows(a: Model, b: Model) -> tuple[Array, Array, Array]:
    """The rows in each model of the terms that both can place, and the lower frequency, commonest first."""
    in_b = b.terms.positions(a.terms)
    in_a = np.flatnonzero((in_b >= 0) & lookup(a).scorer().comparable & lookup(b).scorer().comparable[in_b])
    if len(in_a) < 3:
        advice = "Do they spell their terms alike?"
        raise DsmError(f"{a.name!r} and {b.name!r} share {len(in_a)} terms, too few to compare. {advice}")
    rarer = np.full(len(in_a), np.inf)
    for model, rows in (a, in_a), (b, in_b[in_a]):
        if (known := model.space.rows.commonness) is not None:
            rarer = np.minimum(rarer, known[rows])
    order = np.argsort(-rarer, kind="stable")
    return in_a[order], in_b[in_a[order]], rarer[order]


def neighbour_rows(space: Space, metric: Metric, k: int, among: int) -> Array:
    """For every row, the `k` nearest of the first `among` rows."""
    scorer = metric.scorer(space.take(np.arange(among)))
    themselves = [[row] if row < among else [] for row in range(len(space.rows))]
    return np.array([rows for rows, _ in nearest(scorer, space.matrix, k, themselves)])


def overlaps(a: Array, b: Array) -> Array:
    """For each row, the share of its entries that both arrays have."""
    merged = np.sort(np.hstack([a, b]), axis=1)
    return np.asarray((np.diff(merged, axis=1) == 0).sum(axis=1) / a.shape[1])


def names_of(a: Model, b: Model) -> list[str]:
    """The shortest names that tell two models apart."""
    if a.name != b.name:
        return [a.name, b.name]
    return [m.reference for m in (a, b)] if a.version != b.version else ["first", "second"]
