"""Adding and subtracting words."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import lookup
from dsmcore_builtin.queries.options import CountOption, MetricOption, at_least
from dsmcore_builtin.queries.words.expressions import parse, written
from dsmcore_builtin.queries.words.vectors import closest, listed, rows_of, term_of, weighted_sum
from dsmcore_builtin.shared.sums import largest


def calculate(model: Model, *expression: str, n: CountOption = 10, metric: MetricOption = None) -> Table:
    """List the words closest to a sum such as `king - man + woman` or `bank - 0.5*money`."""
    return _closest_to_sum(model, parse(model, " ".join(expression)), n, metric)


def most_similar(
    model: Model,
    positive: Sequence[str] = (),
    *,
    negative: Annotated[Sequence[str], "A word to subtract. Repeat it, or write a,b,c."] = (),
    topn: CountOption = 10,
    metric: MetricOption = None,
) -> Table:
    """List the words closest to the positive words less the negative ones, with gensim's names."""
    weighted = [
        (word, sign) for words, sign in ((positive, 1.0), (negative, -1.0)) for word in listed(model, words)
    ]
    if not weighted:
        raise DsmError("Name at least one positive or negative word.")
    return _closest_to_sum(model, weighted, topn, metric)


def analogy(
    model: Model,
    a: str,
    b: str,
    c: str,
    *,
    n: CountOption = 10,
    method: Annotated[Literal["add", "multiply"], "3CosAdd or 3CosMul."] = "add",
    metric: MetricOption = None,
) -> Table:
    """Complete `A is to B as C is to ?`, as in `man king woman`."""
    if method not in ("add", "multiply"):
        raise DsmError(f"The method must be add or multiply, not {method!r}.")
    if method == "add":
        found = _closest_to_sum(model, [(b, 1), (a, -1), (c, 1)], n, metric)
    else:
        found = _by_product(model, [a, b, c], n, metric)
    found.title = f"{a} is to {b} as {c} is to ? ({lookup(model).scorer(metric).metric.name})"
    return found


def _closest_to_sum(model: Model, weighted: list[tuple[str, float]], n: int, metric: MetricOption) -> Table:
    what = written([(term_of(model, word), weight) for word, weight in weighted])
    return closest(model, weighted_sum(model, weighted, metric), [w for w, _ in weighted], n, metric, what)


def _by_product(model: Model, words: list[str], n: int, metric: MetricOption) -> Table:
    """Solve by 3CosMul (Levy and Goldberg 2014), with similarities moved to [0, 1] if they can be below."""
    at_least(1, n=n)
    scorer = lookup(model).scorer(metric)
    similarities = scorer.metric.similarity(scorer.against_all(lookup(model).placed(words, metric)))
    a, b, c = (1 + similarities) / 2 if model.vectors.min() < 0 else similarities
    scores = b * c / (a + 1e-3) * scorer.comparable
    scores[rows_of(model, words)] = 0
    best = largest(np.asarray(scores), n)
    return Table(("term", "score"), zip(model.terms.take(best), scores[best], strict=True))
