"""Words on a scale between two sets of words."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, Groups, lookup, one_blas_thread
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
from dsmcore_builtin.queries.usage.gauges import UsesOption, plain_study, vectors_of
from dsmcore_builtin.queries.usage.studies import ClusterOption, VectorsOption, study_notes, types_of
from dsmcore_builtin.queries.usage.tables import GAP_NOTE, GAPS, headings_of, with_gaps, without
from dsmcore_builtin.queries.words.groups import ListOption, classes_of, similarities_between
from dsmcore_builtin.queries.words.vectors import listed, rows_of
from dsmcore_builtin.shared.text.occurrences import finder
from dsmcore_builtin.shared.usage.closeness import Gauge
from dsmcore_builtin.shared.usage.design import FEWEST
from dsmcore_builtin.shared.usage.study import Study
from dsmcore_builtin.shared.word_lists import some


def axis(
    model: Model,
    *words: str,
    low: Annotated[Sequence[str], "The words at one end. Repeat it, or write a,b,c."],
    high: Annotated[Sequence[str], "The words at the other end."],
    file: ListOption = None,
    n: Annotated[int, "With no words to rank: how many of the vocabulary to show at each end."] = 10,
    metric: MetricOption = None,
    uses: UsesOption = False,
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    where: WhereOption = None,
    cluster: ClusterOption = None,
    vectors: VectorsOption = None,
    output: OutputOption = None,
) -> Table:
    """Rank words along an axis: by mean similarity to the high words, less that to the low ones.

    With `uses`, it measures the words' uses in the text, as it does with `by`, `where`, `cluster` or
    `vectors`. Each score then has a 95% interval, and 0 is where the text lies in general.
    """
    at_least(1, n=n)
    check_output(output)
    lows, highs = listed(model, low), listed(model, high)
    if not lows or not highs:
        raise DsmError("An axis needs at least one word at each end.")
    if uses or by or cut or every is not None or where or cluster or vectors is not None:
        if metric is not None:
            raise DsmError("Uses in the text are measured by the cosine. Leave out `metric`.")
        groups = Groups.of(finder(model).corpus, where, by, cut, every)
        named = [*listed(model, words), *classes_of(model, (), file, None)]
        table = _of_uses(model, plain_study(model, groups, cluster, vectors), named, lows, highs)
        table = table if groups.column else _without_groups(table)
    else:
        terms = list(classes_of(model, words, file, metric)) if words or file else None
        table = _of_vectors(model, terms, lows, highs, n, metric)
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
    model: Model, named: list[str] | None, lows: list[str], highs: list[str], n: int, metric: MetricOption
) -> Table:
    if not (chosen := lookup(model).scorer(metric).metric).self_similar:
        raise DsmError(
            f"An axis needs a metric of likeness, and {chosen.name!r} is none. Give `--metric cosine`."
        )
    poles, alike = lookup(model).placed(lows + highs, metric), np.zeros((len(lows + highs), 0))
    if terms := _ends(model, lows, highs, n, metric) if named is None else named:
        alike = similarities_between(model, poles, lookup(model).placed(terms, metric), metric)
    rows = zip(terms, _weights(lows, highs) @ alike, strict=True)
    return Table(("term", "score"), sorted(rows, key=lambda row: -row[1]))


def _of_uses(model: Model, study: Study, words: list[str], lows: list[str], highs: list[str]) -> Table:
    if not words:
        raise DsmError("Name the words whose uses are to be measured, or give a `file` of them (--file).")
    gauge, types, design = Gauge(study), types_of(model, words), study.design
    direction, rows = _direction(model, study, lows, highs), []
    with one_blas_thread():
        zero = gauge.mean(gauge.language, direction)
        found = study.each(types, lambda own: (own.counts, with_gaps(gauge.mean(own, direction).less(zero))))
    for term, (counts, figures) in zip(study.uses.types.take(types), found, strict=True):
        groups = zip(design.labels, counts, figures, strict=True)
        rows += [(term, group, count, *own) for group, count, own in groups]
    notes = [
        "A score is of the word's uses. 0 is that of the same documents' text in general.",
        f"Low to high is the 95% interval for other such {design.unit}.",
        *[GAP_NOTE] * (len(design.labels) > 1),
    ]
    if any(row[3] is None for row in rows):
        notes.append(f"A word has no score where fewer than {FEWEST} {design.unit} use it.")
    columns, notes = ("term", "group", "count", "score", "low", "high", *GAPS), [*notes, *study_notes(study)]
    return Table(columns, rows, "", notes, headings=headings_of(columns), decimals=dict.fromkeys(columns, 3))


def _direction(model: Model, study: Study, lows: list[str], highs: list[str]) -> Array:
    low, high = (vectors_of(model, study, end) for end in (lows, highs))
    if shared := [term for term in low if term in high]:
        raise DsmError(f"Both ends of the axis have {some(shared)}. Keep each word at one.")
    return np.asarray(np.mean(list(high.values()), axis=0) - np.mean(list(low.values()), axis=0))[None]


def _without_groups(table: Table) -> Table:
    """The table of a single group, as a ranking with the unmeasured words last."""
    table.rows.sort(key=lambda row: np.inf if row[3] is None else -row[3])
    return without(table, "group", *GAPS)
