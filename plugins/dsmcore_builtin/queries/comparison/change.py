"""The words that two models share, and how far each has changed between them."""

from collections.abc import Sequence

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Metric, Space
from dsmcore.toolkit import Array, lookup, nearest

_WORDS_PER_COEFFICIENT = 5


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


def beyond_frequency(change: Array, frequencies: Sequence[Array]) -> Array | None:
    """How many standard deviations each change lies above that of equally frequent words.

    Rare words move more, and more variably, by chance alone (Dubossarsky et al. 2017). So the mean and the
    spread are both fitted, as quadratics in the log frequencies. None if there are too few words for that.
    """
    logs = [np.log1p(each) for each in frequencies]
    products = [x * y for i, x in enumerate(logs) for y in logs[i:]]
    design = np.column_stack([np.ones(len(change)), *logs, *products])
    if not frequencies or len(change) < _WORDS_PER_COEFFICIENT * design.shape[1]:
        return None

    def fitted(values: Array) -> Array:
        return np.asarray(design @ np.linalg.lstsq(design, values)[0])

    residuals = change - fitted(change)
    if np.allclose(residuals, 0, atol=1e-6):
        return np.zeros(len(change))
    sizes = np.abs(residuals)
    scaled: Array = residuals / np.maximum(fitted(sizes), sizes.mean() / 2)
    return np.asarray(scaled / scaled.std())
