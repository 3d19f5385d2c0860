"""Adding and subtracting words, and reading a sum such as `king - man + woman`."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import lookup
from dsmcore_builtin.queries.options import CountOption, MetricOption, at_least
from dsmcore_builtin.queries.words.vectors import closest, listed, rows_of
from dsmcore_builtin.shared.made_vectors import term_of, weighted_sum
from dsmcore_builtin.shared.sums import largest

_SIGNS = {"+": 1.0, "-": -1.0, "−": -1.0, "–": -1.0}
_FACTOR = re.compile(r"(\d{1,9}(?:\.\d*)?|\.\d+) ?\* ?(.+)")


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
    weighted = [(w, 1.0) for w in listed(model, positive)] + [(w, -1.0) for w in listed(model, negative)]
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
    what = _written([(term_of(model, word), weight) for word, weight in weighted])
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


def parse(model: Model, expression: str) -> list[tuple[str, float]]:
    """Each word with its signed factor."""
    weighted, words, sign = [], list[str](), None
    for token in (part for chunk in expression.split() for part in _split(model, chunk)):
        if token not in _SIGNS:
            words.append(token)
            continue
        if words:
            weighted.append(_weighted(model, " ".join(words), sign or 1.0))
        elif sign:
            raise DsmError(f"Two signs follow each other in {expression!r}.")
        words, sign = [], _SIGNS[token]
    if not words:
        raise DsmError(f"A word is missing in {expression!r}. Write, for example, king - man + woman.")
    return [*weighted, _weighted(model, " ".join(words), sign or 1.0)]


def _written(weighted: list[tuple[str, float]]) -> str:
    parts = (f"{'-' if w < 0 else '+'} {'' if abs(w) == 1 else f'{abs(w):g}*'}{word}" for word, w in weighted)
    return " ".join(parts).removeprefix("+ ")


def _split(model: Model, chunk: str) -> list[str]:
    """Split at the operators. A hyphen is part of a word, so `well-known` is never `well - known`."""
    if chunk in _SIGNS or chunk in model:
        return [chunk]
    if chunk[0] in _SIGNS and chunk[1] not in _SIGNS:
        return [chunk[0], *_split(model, chunk[1:])]
    if not re.search("[+−]", chunk):
        return [chunk]
    pieces = filter(None, re.split("([+−])", chunk))
    return [part for p in pieces for part in ([p] if p in model else re.split("(-)", p)) if part]


def _weighted(model: Model, operand: str, sign: float) -> tuple[str, float]:
    factor = None if operand in model else _FACTOR.fullmatch(operand)
    return (factor[2], sign * float(factor[1])) if factor else (operand, sign)
