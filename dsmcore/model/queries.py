"""The queries that every model answers. They live in the frame, so asking them loads no other query."""

from collections.abc import Callable
from typing import Any

from dsmcore.model import Model
from dsmcore.results import Table
from dsmcore_builtin.queries.options import CountOption, MetricOption


def neighbours(model: Model, word: str, *, n: CountOption = 10, metric: MetricOption = None) -> Table:
    """List the words closest to a word."""
    return model.neighbours(word, n, metric=metric)


def similarity(model: Model, a: str, b: str, *, metric: MetricOption = None) -> float:
    """Say how alike two words are."""
    return model.similarity(a, b, metric=metric)


def distance(model: Model, a: str, b: str, *, metric: MetricOption = None) -> float:
    """Say how far apart two words are."""
    return model.distance(a, b, metric=metric)


CORE_QUERIES: dict[str, Callable[..., Any]] = {q.__name__: q for q in (neighbours, similarity, distance)}
