"""Every word's neighbours, as a file."""

import csv
from pathlib import Path
from typing import Annotated

import numpy as np

from dsmcore import Model, Report
from dsmcore.toolkit import csv_cell, lookup, nearest, tracked
from dsmcore_builtin.queries.options import MetricOption, at_least
from dsmcore_builtin.queries.outputs import separator_for, writing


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
            writer.writerows(
                (cells[row], rank, cells[other], f"{score:.6g}") for rank, (other, score) in ranked
            )
    unplaced = len(model) - len(rows)
    notes = [f"{unplaced:,} more have a zero vector, and so no neighbours."] if unplaced else []
    return Thesaurus(
        "Thesaurus", {"file": str(file), "terms": len(rows), "metric": scorer.metric.name}, notes
    )
