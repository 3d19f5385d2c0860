"""Many words at once: all their distances, or all their neighbours."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.stages import MetricLike
from dsmcore.toolkit import Matrix, csv_cell, lookup, nearest, tracked
from dsmcore_builtin.queries.options import CountOption, MetricOption, OutputOption, at_least
from dsmcore_builtin.queries.outputs import check_output, separator_for, writing, written
from dsmcore_builtin.queries.words.vectors import Words
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.word_lists import read_words

_MATRIX_LIMIT = 5000

_File: TypeAlias = Annotated[Path | None, "A file of more words, one a line."]
_Missing: TypeAlias = Annotated[Literal["error", "skip"], "What to do about a word that has no vector."]


def distances(
    model: Model,
    *words: Words,
    file: _File = None,
    metric: MetricOption = None,
    similarity: Annotated[bool, "Give similarities, not distances."] = False,
    missing: _Missing = "error",
    output: OutputOption = None,
) -> Table:
    """Give the distance of every word, in the rows, to every word, in the columns."""
    check_output(output)
    found, vectors, notes = _vectors(model, _asked(words, file), metric, missing)
    if len(found) > _MATRIX_LIMIT:
        raise DsmError(f"A distance matrix holds at most {_MATRIX_LIMIT:,} words, not {len(found):,}.")
    scorer = lookup(model).scorer(metric)
    convert = scorer.metric.similarity if similarity else scorer.metric.distance
    rows = zip(found, convert(scorer.between(vectors, vectors)).tolist(), strict=True)
    title = f"{'Similarities' if similarity else 'Distances'} ({scorer.metric.name})"
    return written(Table(("", *found), ((word, *row) for word, row in rows), title, notes), output)


def batch_neighbours(
    model: Model,
    *words: Words,
    n: CountOption = 10,
    file: _File = None,
    metric: MetricOption = None,
    missing: _Missing = "error",
    output: OutputOption = None,
) -> Table:
    """List the neighbours of many words, far faster than one by one."""
    check_output(output)
    found, vectors, notes = _vectors(model, _asked(words, file), metric, missing)
    scorer, terms = lookup(model).scorer(metric), model.terms
    own = [[] if row is None else [row] for row in map(lookup(model).find, found)]
    rows = (
        (word, rank, terms[row], score)
        for word, (near, scores) in zip(found, nearest(scorer, vectors, n, own), strict=True)
        for rank, (row, score) in enumerate(zip(near.tolist(), scores.tolist(), strict=True), 1)
    )
    title = f"Neighbours ({scorer.metric.name})"
    return written(Table(("word", "rank", "neighbour", "score"), rows, title, notes), output)


def _asked(words: Sequence[Words], file: Path | None) -> list[str]:
    listed = read_words(Path(file)) if file else []
    given = (word for item in words for word in as_list(item))
    asked = list(dict.fromkeys([*given, *listed]))
    if not asked:
        raise DsmError("Name some words, or give a `file` of them (--file).")
    return asked


def _vectors(
    model: Model, words: list[str], metric: MetricLike, missing: str
) -> tuple[list[str], Matrix, list[str]]:
    """The words that the metric can place, their vectors, and a note on the rest."""
    finding = lookup(model)
    if missing not in ("error", "skip"):
        raise DsmError(f"`missing` must be error or skip, not {missing!r}.")
    if missing == "error":
        return words, finding.placed(words, metric), []
    comparable = finding.scorer(metric).comparable

    def is_placed(word: str) -> bool:
        row = finding.find(word)
        return finding.unseen(word) is not None if row is None else bool(comparable[row])

    kept = dict.fromkeys(filter(is_placed, words))
    skipped = [word for word in words if word not in kept]
    if not kept:
        raise DsmError(f"{model.name!r} has a vector for none of these {len(words):,} words.")
    named = ", ".join(skipped[:20]) + (", …" if len(skipped) > 20 else "")
    notes = [f"Skipped, with no vector ({len(skipped):,}): {named}"] if skipped else []
    return list(kept), finding.placed(list(kept), metric), notes


class Thesaurus(Report):
    """The file of neighbours that was written."""

    file: str
    """Its path."""
    terms: int
    """How many terms it has neighbours for."""
    metric: str
    """The name of the metric."""


def thesaurus(
    model: Model,
    *,
    output: Annotated[Path | None, "A CSV or TSV file.  [default: NAME-thesaurus.csv]"] = None,
    n: Annotated[int, "How many neighbours each word gets."] = 10,
    metric: MetricOption = None,
) -> Thesaurus:
    """Write the neighbours of the whole vocabulary: word, rank, neighbour and score."""
    at_least(1, n=n)
    file = Path(output or f"{model.name}-thesaurus.csv")
    scorer, cells = lookup(model).scorer(metric), [csv_cell(term) for term in model.terms]
    rows = np.flatnonzero(scorer.comparable)
    vectors = model.vectors if len(rows) == len(model) else model.vectors[rows]
    found = tracked(nearest(scorer, vectors, n, rows[:, None].tolist()), len(rows))
    with writing(file, named=bool(output)) as out:
        writer = csv.writer(out, delimiter=separator_for(file), lineterminator="\n")
        writer.writerow(("word", "rank", "neighbour", "score"))
        for row, (neighbours, scores) in zip(rows.tolist(), found, strict=True):
            ranked = enumerate(zip(neighbours.tolist(), scores.tolist(), strict=True), 1)
            writer.writerows((cells[row], rank, cells[near], f"{s:.6g}") for rank, (near, s) in ranked)
    unplaced = len(model) - len(rows)
    notes = [f"{unplaced:,} more have a zero vector, and so no neighbours."] if unplaced else []
    parts = {"file": str(file), "terms": len(rows), "metric": scorer.metric.name}
    return Thesaurus("Thesaurus", parts, notes)
