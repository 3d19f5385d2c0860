"""A word's features, ranked by association."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Contingency, Counts, Labels, Measure
from dsmcore.toolkit import Array, dense, feature_suffix, lookup, make_stage, only_for, stored_model
from dsmcore_builtin.queries.evidence.counts import count_legend
from dsmcore_builtin.queries.needs import has_counts
from dsmcore_builtin.queries.options import CountOption


@only_for(has_counts)
def collocates(
    model: Model,
    word: str,
    *,
    n: CountOption = 10,
    measure: Annotated[
        Sequence[str], "A name, or '{type: ppmi, alpha: 0.75}'. Repeat it for several; the first ranks."
    ] = ("log-likelihood",),
    min_count: Annotated[float, "Leave out features seen less often than this with the word."] = 0.0,
    separately: Annotated[bool, "Give each measure a ranking of its own."] = False,
) -> Table:
    """Rank a word's features by an association measure."""
    if n < 1:
        raise DsmError(f"Ask for at least one collocate, not {n}.")
    term, measures = lookup(model).term(word), _measures(measure)
    features, (counts, expected, *scores) = _scored(model, term, list(measures.values()))
    often = np.flatnonzero(counts >= min_count)
    rankings = [often[features.take(often).ranked(score[often])[:n]] for score in scores]
    columns: dict[str, Any] = {}
    if separately:
        for name, score, best in zip(measures, scores, rankings, strict=True):
            columns |= {f"by {name}": features.take(best), name: score[best]}
    else:
        best = rankings[0]
        whole = counts.astype(np.int64) if (counts % 1 == 0).all() else counts
        columns = {"feature": features.take(best), "count": whole[best], "expected": expected[best]}
        columns |= {name: score[best] for name, score in zip(measures, scores, strict=True)}
    empty = f"No feature was counted {'that often' if min_count else 'at all'} with it."
    rows = zip(*columns.values(), strict=True)
    return Table(list(columns), rows, f"Collocates of {term}", count_legend(model) if len(often) else [empty])


def _measures(given: Any) -> dict[str, Measure]:
    """Each measure under its column's name."""
    if isinstance(given, str | Mapping | Measure):
        given = [given]
    listed = [split for item in given for split in _split_names(item)]
    measures: dict[str, Measure] = {}
    for stage in dict.fromkeys(make_stage("scaler", item) for item in listed):
        if not isinstance(stage, Measure):
            raise DsmError(f"{stage.name!r} is no association measure. Try log-likelihood, pmi or log-dice.")
        measures[f"{stage.name} ({len(measures) + 1})" if stage.name in measures else stage.name] = stage
    if not measures:
        raise DsmError("Name at least one association measure.")
    return measures


def _split_names(item: Any) -> list[Any]:
    return item.replace(",", " ").split() if isinstance(item, str) and "{" not in item else [item]


def _scored(model: Model, term: str, measures: Sequence[Measure]) -> tuple[Labels, Array]:
    """The features seen with a term, and a line each of counts, expectations and every measure's scores."""
    features, figures = list[str](), list[Array]()
    for index, counts in enumerate(stored_model(model).context_counts):  # Each has its own marginals.
        if (row := counts.terms.position(term)) is not None:
            seen, lines = _row_figures(counts, row, measures)
            features += [feature + feature_suffix(index) for feature in counts.features.take(seen)]
            figures.append(lines)
    return Labels(features), np.hstack(figures)


def _row_figures(counts: Counts, row: int, measures: Sequence[Measure]) -> tuple[Array, Array]:
    block = counts.block(row, row + 1)
    table, columns = Contingency.of(block), block.matrix.indices
    scores = [dense(measure.fit(counts)(block))[0, columns] for measure in measures]
    return columns[table.a > 0], np.array([table.a, table.E, *scores])[:, table.a > 0]
