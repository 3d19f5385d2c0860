"""A word's features, ranked by association."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Annotated, Any

import numpy as np
from attrs import evolve

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Contingency, Counts, Labels, Measure
from dsmcore.toolkit import Array, dense, feature_suffix, lookup, make_stage, only_for, stored_model
from dsmcore_builtin.queries.evidence.counts import count_legend
from dsmcore_builtin.queries.evidence.plain_counts import is_thinned, plain_row
from dsmcore_builtin.queries.needs import has_counts
from dsmcore_builtin.queries.options import CountOption
from dsmcore_builtin.stages.scalers.information import LogDice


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
    features, (counts, expected, in_text, *scores) = _scored(model, term, list(measures.values()))
    plain = [isinstance(stage, LogDice) for stage in measures.values()]
    rankings = []
    for score, seen in zip(scores, (in_text if is_plain else counts for is_plain in plain), strict=True):
        often = np.flatnonzero((seen > 0) & (seen >= min_count))
        rankings.append(often[features.take(often).ranked(score[often])[:n]])
    recounted = any(plain) and bool((in_text != counts).any())
    columns: dict[str, Any] = {}
    if separately:
        for name, score, best in zip(measures, scores, rankings, strict=True):
            columns |= {f"by {name}": features.take(best), name: score[best]}
    else:
        best = rankings[0]
        columns = {"feature": features.take(best), "count": _whole(counts)[best], "expected": expected[best]}
        if recounted:
            columns["in text"] = _whole(in_text)[best]
        columns |= {name: score[best] for name, score in zip(measures, scores, strict=True)}
    empty = f"No feature was counted {'that often' if min_count else 'at all'} with it."
    notes = count_legend(model) + ["log-dice counts every pair in the text, in full."] * recounted
    rows = list(zip_longest(*columns.values()))
    return Table(list(columns), rows, f"Collocates of {term}", notes if rows else [empty])


def _whole(counts: Array) -> Array:
    return counts if (counts % 1).any() else counts.astype(np.int64)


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
    """The features seen with a term, and lines of counts, expectations, plain counts and scores."""
    features, figures = list[str](), list[Array]()
    for index, counts in enumerate(stored_model(model).context_counts):  # Each has its own marginals.
        if (row := counts.terms.position(term)) is not None:
            recount = any(isinstance(measure, LogDice) for measure in measures) and is_thinned(model, index)
            plain = plain_row(model, index, term) if recount else None
            seen, lines = _row_figures(counts, row, measures, plain)
            features += [feature + feature_suffix(index) for feature in counts.features.take(seen)]
            figures.append(lines)
    return Labels(features), np.hstack(figures)


def _row_figures(
    counts: Counts, row: int, measures: Sequence[Measure], plain: Array | None
) -> tuple[Array, Array]:
    """log-dice sets a count against the words' full frequencies, so it takes the `plain` counts, if any."""
    from scipy.sparse import csr_array

    block = counts.block(row, row + 1)
    full = block if plain is None else evolve(block, cells=csr_array(plain[None]))
    counted, in_text, expected = dense(block.matrix)[0], dense(full.matrix)[0], np.zeros(len(counts.columns))
    expected[full.matrix.indices] = Contingency.of(full).E
    expected[block.matrix.indices] = Contingency.of(block).E
    lines = [counted, expected, in_text]
    for measure in measures:
        if isinstance(measure, LogDice):
            kept = counted > expected if measure.positive else True
            lines.append(dense(LogDice().fit(counts)(full))[0] * kept)
        else:
            lines.append(dense(measure.fit(counts)(block))[0])
    seen = np.flatnonzero(counted + in_text > 0)
    return seen, np.array([line[seen] for line in lines])
