"""How far a model's answers depend on which documents happened to be in the corpus."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.model.queries import MetricOption
from dsmcore.results import Report, Table
from dsmcore.runtime import observer, tracked
from dsmcore.stages.metric import Metric, Scorer
from dsmcore.stages.nearest import nearest
from dsmcore.values.arrays import Array

_FEW_DOCUMENTS = 20
_COLUMNS = "term", "similarity", "low", "high", "stays", "present"
_DECIMALS = dict.fromkeys(_COLUMNS, 2)


def stability(
    model: Model,
    word: str,
    *others: str,
    n: Annotated[int, "How many neighbours to follow."] = 10,
    resamples: Annotated[int, "How many times to rebuild the model."] = 20,
    level: Annotated[float, "The share of rebuilds that an interval covers."] = 0.9,
    seed: Annotated[int, "Decides which documents are drawn."] = 0,
    metric: MetricOption = None,
) -> Report:
    """Rebuild on resampled documents, to see which neighbours and similarities hold.

    Each neighbour of WORD, and each of OTHERS, gets an interval for its similarity with WORD, and the share
    of rebuilds in which it is among the n nearest. Every rebuild takes about as long as the build did.
    """
    if resamples < 2 or not 0 < level < 1 or seed < 0:
        raise DsmError("Give at least 2 resamples, a level between 0 and 1, and a seed of 0 or more.")
    word, *asked = (model.terms[model.row(each)] for each in (word, *others))
    neighbours = model.neighbours(word, n, metric=metric).column("term")
    terms = [*neighbours, *asked]
    own = [model.similarity(word, term, metric=metric) for term in terms]
    scorers = _rebuilds(model, model.scorer(metric).metric, resamples, seed)
    scores, near = map(np.array, zip(*(_observe(scorer, word, terms, n) for scorer in scorers), strict=True))
    rows = [
        (term, own[i], *_interval(scores[:, i], level), near[:, i].mean(), np.isfinite(scores[:, i]).mean())
        for i, term in enumerate(terms)
    ]
    kept = float(near[:, : len(neighbours)].mean())
    parts = {
        "documents": len(model.corpus.documents),
        "resamples": resamples,
        "neighbours_kept": kept,
        "pairs": Table(_COLUMNS, rows[len(neighbours) :], "Pairs", decimals=_DECIMALS) if asked else None,
        "neighbours": Table(_COLUMNS, rows[: len(neighbours)], "Neighbours", decimals=_DECIMALS),
    }
    return Report(f"Stability of {word}", parts, list(_notes(len(model.corpus.documents), kept, n, level)))


def _rebuilds(model: Model, metric: Metric, resamples: int, seed: int) -> Iterator[Scorer]:
    from dsmcore.pipeline.resampling import resampled_spaces

    observer().started(task := f"rebuild {resamples} times")
    yield from map(metric.scorer, tracked(resampled_spaces(model, resamples, seed), resamples))
    observer().finished(task)


def _observe(scorer: Scorer, word: str, terms: Sequence[str], n: int) -> tuple[Array, Array]:
    """Each term's similarity with the word, NaN if either is lost, and whether it is a neighbour."""
    space, scores = scorer.space, np.full(len(terms), np.nan)
    rows = space.terms.positions([word, *terms])
    placed = (rows >= 0) & scorer.comparable[rows]
    if not (placed[0] and placed[1:].any()):
        return scores, np.zeros(len(terms), bool)
    vector = space.matrix[rows[:1]]
    scores[placed[1:]] = scorer.metric.similarity(scorer.between(vector, space.matrix[rows[placed][1:]])[0])
    closest, _ = next(nearest(scorer, vector, n, [rows[:1].tolist()]))
    return scores, np.isin(rows[1:], closest)


def _interval(scores: Array, level: float) -> list[float | None]:
    seen = scores[np.isfinite(scores)]
    return list(np.quantile(seen, [(1 - level) / 2, (1 + level) / 2])) if len(seen) > 1 else [None, None]


def _notes(documents: int, kept: float, n: int, level: float) -> Iterator[str]:
    yield f"low to high covers {level:.0%} of the rebuilds that have both words; present is their share."
    yield f"stays is the share of rebuilds that have the term among the {n} nearest."
    if kept < 0.5:
        yield "Most of these neighbours do not survive resampling. Trust only those that stay."
    if documents < _FEW_DOCUMENTS:
        yield f"With only {documents} documents, the intervals are themselves unreliable."
