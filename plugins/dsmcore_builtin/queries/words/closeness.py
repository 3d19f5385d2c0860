"""How close words are."""

from dsmcore import Model, Table
from dsmcore.toolkit import Array, lookup
from dsmcore_builtin.queries.options import CountOption, MetricOption


def neighbours(model: Model, word: str, n: CountOption = 10, *, metric: MetricOption = None) -> Table:
    """List the words closest to a word."""
    row, vector = lookup(model).find(word), lookup(model).placed([word], metric)
    found = model.nearest(vector, n, leave_out=[] if row is None else [row], metric=metric)
    found.title = f"Neighbours of {word if row is None else model.terms[row]} ({found.title})"
    return found


def similarity(model: Model, a: str, b: str, *, metric: MetricOption = None) -> float:
    """Say how alike two words are."""
    return float(lookup(model).scorer(metric).metric.similarity(_score(model, a, b, metric))[0])


def distance(model: Model, a: str, b: str, *, metric: MetricOption = None) -> float:
    """Say how far apart two words are."""
    return float(lookup(model).scorer(metric).metric.distance(_score(model, a, b, metric))[0])


def _score(model: Model, a: str, b: str, metric: MetricOption) -> Array:
    words = lookup(model)
    return words.scorer(metric).paired(words.placed([a], metric), words.placed([b], metric))
