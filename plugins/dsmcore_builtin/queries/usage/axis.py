"""Words on a scale between two sets of words."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, lookup
from dsmcore_builtin.queries.evidence.occurrences import finder
from dsmcore_builtin.queries.options import (
    ByOption,
    CutOption,
    EveryOption,
    MetricOption,
    OutputOption,
    WhereOption,
    at_least,
)
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.queries.usage.gauges import cells, plain_study, vectors_of
from dsmcore_builtin.queries.usage.studies import ClusterOption, VectorsOption, study_notes, types_of
from dsmcore_builtin.queries.words.groups import ListOption, classes_of, similarities_between
from dsmcore_builtin.queries.words.vectors import listed, rows_of, term_of
from dsmcore_builtin.shared.association import welch_reach
from dsmcore_builtin.shared.usage.closeness import Gauge
from dsmcore_builtin.shared.usage.design import FEWEST
from dsmcore_builtin.shared.usage.study import Study


def axis(
    model: Model,
    *words: str,
    low: Annotated[Sequence[str], "The words at one end. Repeat it, or write a,b,c."],
    high: Annotated[Sequence[str], "The words at the other end."],
    file: ListOption = None,
    n: Annotated[int, "With no words to rank: how many of the vocabulary to show at each end."] = 10,
    metric: MetricOption = None,
    intervals: Annotated[bool, "Add 95% intervals for the choice of the words at the ends."] = False,
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    where: WhereOption = None,
    cluster: ClusterOption = None,
    vectors: VectorsOption = None,
    output: OutputOption = None,
) -> Table:
    """Rank words along an axis: by mean similarity to the high words, less that to the low ones.

    With `by`, `where`, `cluster` or `vectors`, it measures the words' uses in the text. Each score then has
    a 95% interval for the sample of documents, and 0 is where the group's words lie in general.
    """
    at_least(1, n=n)
    check_output(output)
    lows, highs = listed(model, low), listed(model, high)
    if not lows or not highs:
        raise DsmError("An axis needs at least one word at each end.")
    if by or cut or every is not None or where or cluster or vectors is not None:
        groups = Groups.of(finder(model).corpus, where, by, cut, every)
        if metric is not None:
            raise DsmError("Uses in the text are measured by the cosine. Leave out `metric`.")
        named = [*listed(model, words), *classes_of(model, (), file, None)]
        table = _of_uses(model, plain_study(model, groups, cluster, vectors), named, lows, highs)
    else:
        terms = (
            list(classes_of(model, words, file, metric))
            if words or file
            else _ends(model, lows, highs, n, metric)
        )
        table = _of_vectors(model, terms, lows, highs, metric, intervals)
    table.title = f"From {', '.join(highs)} (+) to {', '.join(lows)} (−)"
    return written(table, output)


def _weights(lows: list[str], highs: list[str]) -> Array:
    return np.repeat([-1 / len(lows), 1 / len(highs)], [len(lows), len(highs)])


def _ends(model: Model, lows: list[str], highs: list[str], n: int, metric: MetricOption) -> list[str]:
    """The `n` words of the vocabulary at each end."""
    poles, scorer = lookup(model).placed(lows + highs, metric), lookup(model).scorer(metric)
    rough = _weights(lows, highs) @ scorer.metric.similarity(scorer.against_all(poles))
    rows = np.setdiff1d(np.flatnonzero(scorer.comparable), rows_of(model, lows + highs)).astype(np.int64)
    rows = rows[np.argsort(rough[rows], kind="stable")]
    return list(model.terms.take(np.union1d(rows[:n], rows[-n:])))


def _of_vectors(
    model: Model, terms: list[str], lows: list[str], highs: list[str], metric: MetricOption, intervals: bool
) -> Table:
    poles, alike = lookup(model).placed(lows + highs, metric), np.zeros((len(lows + highs), 0))
    if terms:
        alike = similarities_between(model, poles, lookup(model).placed(terms, metric), metric)
    scores = _weights(lows, highs) @ alike
    if not intervals:
        return Table(("term", "score"), sorted(zip(terms, scores, strict=True), key=lambda row: -row[1]))
    if any(len({term_of(model, word) for word in end}) < max(len(end), 2) for end in (lows, highs)):
        raise DsmError("For `intervals`, each end needs two words or more, with none repeated.")
    reach = welch_reach(alike[: len(lows)], alike[len(lows) :])
    rows = sorted(zip(terms, scores, scores - reach, scores + reach, strict=True), key=lambda row: -row[1])
    note = "Low to high is the 95% interval for other such words at the ends, with these vectors."
    return Table(("term", "score", "low", "high"), rows, "", [note])


def _of_uses(model: Model, study: Study, words: list[str], lows: list[str], highs: list[str]) -> Table:
    if not words:
        raise DsmError("Name the words whose uses are to be measured, or give a `file` of them (--file).")
    low, high = (np.mean(list(vectors_of(model, study, end).values()), axis=0) for end in (lows, highs))
    gauge, types, design = Gauge(study, (high - low)[None]), types_of(model, words), study.design
    rows = []
    for term, usage in zip(study.uses.types.take(types), study.each(types, lambda own: own), strict=True):
        scores = gauge.closeness(usage)
        figures = cells(*(own[:, 0] for own in (scores.values, *scores.interval)))
        rows += [(term, *row, *own) for *row, own in zip(design.labels, usage.counts, figures, strict=True)]
    notes = [
        "A score is of the word's uses, and 0 is that of all the group's words. Low to high is the 95% "
        f"interval for other {design.unit}, with these words at the ends."
    ]
    if any(row[-1] is None for row in rows):
        notes.append(f"A word has no score where fewer than {FEWEST} {design.unit} use it.")
    columns = "term", "group", "count", "score", "low", "high"
    return Table(columns, rows, "", [*notes, *study_notes(study)], decimals=dict.fromkeys(columns, 3))
