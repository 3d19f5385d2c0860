"""The words that a picture shows."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import TypeAlias

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Labels, MetricLike, Scorer
from dsmcore.toolkit import Array, Matrix, lookup
from dsmcore_builtin.queries.words.vectors import listed_rows
from dsmcore_builtin.shared.arguments import as_list

Words: TypeAlias = str | Iterable[str] | Mapping[str, str]
"""A word, or in Python a list of words or a mapping from words to classes."""


@frozen(eq=False)
class Chosen:
    """Rows of a space, each with a class or "".

    `centres` are the first terms, if their neighbours were added. `brought_by` then gives the position of
    each neighbour's centre, and every other word's own position.
    """

    scorer: Scorer
    rows: Array
    classes: Sequence[str]
    centres: Sequence[str] = ()
    brought_by: Sequence[int] = ()

    @cached_property
    def terms(self) -> Labels:
        return self.scorer.space.terms.take(self.rows)

    @cached_property
    def vectors(self) -> Matrix:
        return self.scorer.space.matrix[self.rows]

    @cached_property
    def scores(self) -> Array:
        return self.scorer.between(self.vectors, self.vectors)

    @property
    def similarities(self) -> Array:
        return self.scorer.metric.similarity(self.scores)

    @property
    def distances(self) -> Array:
        """The distances between the words, made symmetric and finite as a drawing needs them."""
        distances = self.scorer.metric.distance(self.scores)
        distances = distances - min(0, distances.min())
        distances = distances.clip(0, 2 * distances[np.isfinite(distances)].max(initial=1))
        np.fill_diagonal(distances, 0)
        return np.asarray((distances + distances.T) / 2)

    def between(self, fewest: int, most: int, picture: str) -> "Chosen":
        if len(self.rows) < fewest:
            advice = "Name more, give a `file` of them (--file), or add neighbours: around=10 (--around 10)."
            raise DsmError(f"{picture} needs at least {fewest} words, not {len(self.rows)}. {advice}")
        if len(self.rows) > most:
            raise DsmError(f"{picture} can show at most {most:,} words, not {len(self.rows):,}.")
        return self


def choose(
    model: Model, words: Iterable[Words], file: Path | None, around: int, metric: MetricLike
) -> Chosen:
    """The words that were named or listed. With `around`, each one's neighbours join it as its class."""
    row_of = lookup(model).row
    classes = {row_of(word): str(name) for given in words for word, name in _classed(given).items()}
    for row in classes:
        lookup(model).placed([model.terms[row]], metric)  # Refuses a zero vector.
    if file is not None:
        classes |= listed_rows(model, Path(file), metric)
    centres = [model.terms[row] for row in classes] if around else []
    names = [name or (model.terms[row] if around else "") for row, name in classes.items()]
    brought_by = {row: position for position, row in enumerate(classes)}
    for _, row, centre in _neighbours(model, centres, around, metric):
        brought_by.setdefault(row, centre)
    rows, positions = np.array(list(brought_by), np.int64), list(brought_by.values())
    return Chosen(lookup(model).scorer(metric), rows, [names[i] for i in positions], centres, positions)


def _neighbours(model: Model, centres: list[str], n: int, metric: MetricLike) -> list[tuple[float, int, int]]:
    """The score, the row and the centre of every neighbour, closest first."""
    found = [
        (score, lookup(model).row(term), position)
        for position, centre in enumerate(centres)
        for term, score in model.neighbours(centre, n, metric=metric)
    ]
    return sorted(found, key=itemgetter(0), reverse=not lookup(model).scorer(metric).metric.is_distance)


def _classed(given: Words) -> Mapping[str, str]:
    if hasattr(given, "items") and all(isinstance(word, str) for word, _ in given.items()):
        return dict(given.items())  # A mapping, or a pandas series with the words as its index.
    return dict.fromkeys(as_list(given), "")
