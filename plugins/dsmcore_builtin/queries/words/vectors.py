"""The words that a query is given, and their vectors."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.stages import MetricLike
from dsmcore.toolkit import Array, Matrix, dense, lookup, missing_note, read_table, sparse, warn

Words: TypeAlias = str | Iterable[str]
_BLIND_TO_LENGTH = "cosine", "angle"


def listed(model: Model, given: Iterable[Words] | str | None) -> list[str]:
    """One flat list. An item may be a list, or `a,b,c` as on a command line unless that is a term."""
    if not isinstance(given, str):
        return [word for item in given or () for word in listed(model, item)]
    return [given] if given in model else [word.strip() for word in given.split(",") if word.strip()]


def term_of(model: Model, word: str) -> str:
    """The term for a word, or the word itself if a reducer supplies its vector."""
    return word if (row := lookup(model).find(word)) is None else model.terms[row]


def rows_of(model: Model, words: Iterable[str]) -> list[int]:
    return [row for row in map(lookup(model).find, words) if row is not None]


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


def closest(
    model: Model, vector: Array, words: Iterable[str], n: int, metric: MetricLike, what: str
) -> Table:
    """The neighbours of a made vector, other than the words that it was made from."""
    row = as_row(model, vector, metric, what)
    found = model.nearest(row, n, leave_out=rows_of(model, words), metric=metric)
    found.title = f"Closest to {what} ({found.title})"
    return found


def _read_classes(path: Path) -> dict[str, str]:
    """Each word with its finest class, as the task `categories` reads it, or with "" in a plain list."""
    from dsmcore_builtin.stages.tasks.categories import Categories

    sheet = read_table(path, columns=1, names=("word", "words", "term", "terms"))
    if sheet.width == 1:
        return {row.cells[0]: "" for row in sheet}
    return {member.word: next(iter(member.classes.values())) for member in Categories().read(path)}


def listed_rows(model: Model, path: Path, metric: MetricLike = None) -> dict[int, str]:
    """The rows of a file's words, with their classes. Unknown words are left out, with a warning."""
    matcher, placed = lookup(model).matcher, lookup(model).scorer(metric).comparable
    words = _read_classes(path)
    rows = {word: row for word in words if (row := matcher.row(word)) is not None and placed[row]}
    if missing := [word for word in words if word not in rows]:
        share = f"{len(rows):,} of the {len(words):,} words"
        warn(f"{model.name!r} has {share} in {path}. {missing_note(missing)}")
    return {row: words[word] for word, row in rows.items()}
