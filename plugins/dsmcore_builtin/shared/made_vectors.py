"""Vectors that are made from those of words, and their comparison under a model's metric."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import MetricLike
from dsmcore.toolkit import Array, Matrix, dense, lookup, sparse

_BLIND_TO_LENGTH = "cosine", "angle"


def term_of(model: Model, word: str) -> str:
    """The term for a word, or the word itself if a reducer supplies its vector."""
    return word if (row := lookup(model).find(word)) is None else model.terms[row]


def lengths(vectors: Matrix) -> Array:
    """The length of each row, or 1 for a zero row, so that it is safe to divide by."""
    found = np.sqrt((vectors * vectors).sum(axis=1, dtype=np.float64))
    return np.where(found > 0, found, 1)


def weighted_sum(model: Model, weighted: Sequence[tuple[str, float]], metric: MetricLike) -> Array:
    """Add words' vectors. If the metric ignores length, each enters at length one, so none drowns others."""
    summed = defaultdict[str, float](float)  # So that `dog - dog` leaves no rounding error to search with.
    for word, weight in weighted:
        summed[term_of(model, word)] += weight
    vectors, weights = lookup(model).placed(list(summed), metric), np.array(list(summed.values()))
    if lookup(model).scorer(metric).metric.name in _BLIND_TO_LENGTH:
        weights = weights / lengths(vectors)
    return np.asarray(weights @ vectors)


def as_row(model: Model, vector: Array, metric: MetricLike, what: str) -> Matrix:
    """A made vector in the form of the model's own rows. A metric of distributions gets no negative part."""
    row = dense(vector).reshape(1, -1)
    row = row.clip(0) if lookup(model).scorer(metric).metric.needs_non_negative else row
    if not row.any() or not np.isfinite(row).all():
        problem = "is all zero" if np.isfinite(row).all() else "is too large for a number to hold"
        raise DsmError(f"The vector of {what} {problem}, so nothing can be compared with it.")
    return sparse(row) if model.space.is_sparse else row


def similarity_of(model: Model, x: Matrix, y: Matrix, metric: MetricLike) -> float:
    """The similarity of two matrices of one row each."""
    scorer = lookup(model).scorer(metric)
    return float(scorer.metric.similarity(scorer.paired(x, y))[0])
