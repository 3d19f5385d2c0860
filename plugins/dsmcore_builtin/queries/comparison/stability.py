"""How far a model's answers depend on which documents happened to be in the corpus."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Metric, Scorer
from dsmcore.toolkit import lookup, observer, only_for, stored_model, tracked
from dsmcore_builtin.queries.options import MetricOption
from dsmcore_builtin.shared.text.occurrences import has_text

_FEWEST_DOCUMENTS, _FEW_DOCUMENTS = 4, 20
_COLUMNS = "term", "similarity", "low", "high", "stays", "present"
_DECIMALS = dict.fromkeys(_COLUMNS, 2)


class Stability(Report):
    """What a fresh corpus would say about a word's neighbours."""

    documents: int
    """How many documents there were to split."""
    resamples: int
    """How many times the model was rebuilt."""
    neighbours_kept: float
    """The share of the neighbours that a fresh corpus is expected to list again."""
    pairs: Table | None
    """The other words that were asked for, with the columns of `neighbours`."""
    neighbours: Table
    """Each neighbour's similarity, its interval, and its chance of staying among the nearest."""


@only_for(has_text)
def stability(
    model: Model,
    word: str,
    *others: str,
    n: Annotated[int, "How many neighbours to follow."] = 10,
    resamples: Annotated[int, "How many times to rebuild the model. It takes at least 8."] = 20,
    level: Annotated[float, "The share of fresh corpora that an interval covers."] = 0.9,
    seed: Annotated[int, "Decides how the documents are split."] = 0,
    metric: MetricOption = None,
) -> Stability:
    """Estimate which neighbours and similarities a fresh corpus of the same size would give again.

    Each neighbour of WORD, and each of OTHERS, gets an interval for its similarity with WORD in such a
    corpus, and its chance of being among the n nearest there. The estimates come from rebuilds on halves
    and quarters of the documents. Every rebuild takes about as long as the build did.
    """
    from dsmcore_builtin.queries.comparison.forecast import forecast

    if resamples < 2 or not 0 < level < 1 or seed < 0:
        raise DsmError("Give at least 2 resamples, a level between 0 and 1, and a seed of 0 or more.")
    if (documents := len(model.corpus.documents)) < _FEWEST_DOCUMENTS:
        raise DsmError(
            f"The corpus of {model.name!r} has too few documents to split: {documents}, and it takes "
            f"{_FEWEST_DOCUMENTS}. Build the model with `corpus.document` set to paragraph or line."
        )
    word, *asked = map(lookup(model).term, (word, *others))
    neighbours = model.neighbours(word, n, metric=metric).column("term")
    if not neighbours:
        raise DsmError(f"{model.name!r} has no other word to compare {word!r} with.")
    terms, scorer = [*neighbours, *asked], lookup(model).scorer(metric)
    own = [model.similarity(word, term, metric=metric) for term in terms]
    rebuilt = splits(model, scorer.metric, resamples, seed)
    found = forecast(scorer, rebuilt, word, neighbours, asked, level, documents)
    low, high = ([None if np.isnan(end) else end for end in ends] for ends in (found.low, found.high))
    rows = list(zip(terms, own, low, high, found.stays, found.present, strict=True))
    parts = {
        "documents": documents,
        "resamples": sum(_sizes(resamples)),
        "neighbours_kept": found.kept,
        "pairs": Table(_COLUMNS, rows[len(neighbours) :], "Pairs", decimals=_DECIMALS) if asked else None,
        "neighbours": Table(_COLUMNS, rows[: len(neighbours)], "Neighbours", decimals=_DECIMALS),
    }
    return Stability(f"Stability of {word}", parts, list(_notes(documents, found.kept, n, level)))


def splits(model: Model, metric: Metric, resamples: int, seed: int) -> Iterator[tuple[int, Iterator[Scorer]]]:
    """For each random split of the documents, its number of parts and their models."""
    from dsmcore.toolkit import split_spaces

    sizes, random = _sizes(resamples), np.random.default_rng(seed)
    observer().started(task := f"rebuild {sum(sizes)} times")
    for size in tracked(sizes, len(sizes)):
        yield size, map(metric.scorer, split_spaces(stored_model(model), size, random))
    observer().finished(task)


def _sizes(resamples: int) -> list[int]:
    """How many parts each split has. About 60% of the rebuilds go to halves, and the rest to quarters."""
    in_four = max(1, resamples // 10)
    return [2] * max(2, (resamples - 4 * in_four + 1) // 2) + [4] * in_four


def _notes(documents: int, kept: float, n: int, level: float) -> Iterator[str]:
    yield "The figures are estimates for a fresh corpus of the same size and kind."
    yield f"low to high covers the similarity in {level:.0%} of such corpora that have both words."
    yield f"stays is the term's chance of being among the {n} nearest there."
    yield "present is the share of this corpus's random halves that have both words."
    if kept < 0.5:
        yield "Most of these neighbours would not be found again. Trust only those that stay."
    if documents < _FEW_DOCUMENTS:
        yield f"With only {documents} documents, the intervals are themselves unreliable."
