"""The data behind the page's word search and map."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice, repeat
from typing import Any, TypeAlias

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, jsonable, lookup, nearest, observer, shown, tracked, warn
from dsmcore_builtin.queries.evidence.explaining.bulk import reasons_for
from dsmcore_builtin.queries.evidence.explaining.reasons import Reasons
from dsmcore_builtin.queries.evidence.features import has_features
from dsmcore_builtin.queries.pictures.chosen import Chosen
from dsmcore_builtin.queries.pictures.projection import FEWEST, mds, t_sne
from dsmcore_builtin.queries.sharing.webpage.quotes import closest_occurrences, pieces
from dsmcore_builtin.shared.clustering import cluster
from dsmcore_builtin.shared.terms.texts import why_no_text

_FEATURES, _MOST_LINES, _REGIONS = 5, 110_000, 24
_Neighbour: TypeAlias = tuple[int, float, list[tuple[str, float, list[float]]]]


def held_rows(model: Model, words: int, included: Sequence[str]) -> Array:
    """The words that were asked for, then the commonest that the metric can place."""
    known, placed = model.space.rows.commonness, lookup(model).scorer().comparable
    order = np.arange(len(model)) if known is None else np.argsort(-known, kind="stable")
    if included:
        lookup(model).placed(included)  # Refuses a zero vector.
    rows = dict.fromkeys([*map(lookup(model).row, included), *order[placed[order]][:words].tolist()])
    if len(rows) < 2:
        raise DsmError(f"A report needs two words that have vectors, and this one would have {len(rows)}.")
    return np.array(list(rows)[: max(words, len(included))])


def word_data(model: Model, rows: Array, n: int, first: int) -> dict[str, Any]:
    """Terms and features are numbered as they come up, beginning with the terms in `rows`."""
    with _step("neighbours"):
        neighbours = list(tracked(_neighbours(model, rows, n), len(rows)))
    terms = defaultdict(count(len(rows)).__next__, {row: number for number, row in enumerate(rows.tolist())})
    features = defaultdict[str, int](count().__next__)
    listed = [
        [
            (terms[row], round(score, 3), [(features[f], round(share, 4), own) for f, share, own in shared])
            for row, score, shared in each
        ]
        for each in neighbours
    ]
    with _step("concordance lines"):
        documents = defaultdict[str, int](count().__next__)
        found = _lines(model, _cells(rows, neighbours))
        lines = {f"{terms[row]} {features[f]}": [documents[name], *text] for row, f, name, text in found}
    with _step("map"):
        points, groups = _map(model, rows)
    known = model.space.rows.commonness
    return {
        "terms": [shown(model.terms[row]) for row in terms],
        "features": list(map(shown, features)),
        "documents": list(map(shown, documents)),
        "frequencies": None if known is None else known[rows].round().astype(int).tolist(),
        "metric": model.metric.name,
        "first": first,
        "neighbours": jsonable(listed),
        "lines": lines,
        "points": points.round(4).tolist(),
        "groups": groups.tolist(),
    }


@contextmanager
def _step(task: str) -> Iterator[None]:
    observer().started(task)
    yield
    observer().finished(task)


def _neighbours(model: Model, rows: Array, n: int) -> Iterator[list[_Neighbour]]:
    scorer = lookup(model).scorer()
    found = list(nearest(scorer, model.vectors[rows], n, rows[:, None].tolist()))
    near = zip(model.terms.take(rows), found, strict=True)
    pairs = ((term, other) for term, (others, _) in near for other in model.terms.take(others))
    shared = map(_shared, reasons_for(model, pairs)) if has_features(model) else repeat([])
    for others, scores in found:
        yield list(zip(others.tolist(), scorer.metric.similarity(scores).tolist(), shared, strict=False))


def _shared(reasons: Reasons) -> list[tuple[str, float, list[float]]]:
    """The leading features of a pair, each with its share and its counts in the text."""
    best = reasons.filled_up(reasons.attested(most=2 * _FEATURES), _FEATURES)
    figures = reasons.shares[best].tolist(), reasons.counts[:, best].T.tolist()
    return list(zip(reasons.names(best), *figures, strict=True))


def _cells(rows: Array, neighbours: Sequence[Sequence[_Neighbour]]) -> list[tuple[int, str]]:
    """The cells that get a line, while there is room: every pair's first feature, then the nearest pairs'."""
    wanted = [
        (place and place + rank, term, feature)
        for row, each in zip(rows.tolist(), neighbours, strict=True)
        for rank, (other, _, shared) in enumerate(each)
        for place, (feature, *_) in enumerate(shared)
        for term in (row, other)
    ]
    wanted.sort(key=lambda cell: cell[0])
    return list(islice(dict.fromkeys(cell[1:] for cell in wanted), _MOST_LINES))


def _lines(model: Model, cells: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str, str, list[str]]]:
    if why_no_text(model) or not cells:
        return
    try:
        found = closest_occurrences(model, [(model.terms[row], feature) for row, feature in cells])
    except DsmError as error:
        warn(f"The report has no concordance lines: {error}")
        return
    corpus = model.corpus
    documents = np.searchsorted(corpus.offsets["document"], found[1], "right") - 1
    for cell, target, feature, document in np.vstack([found, documents]).T.tolist():
        row, name = cells[cell]
        yield row, name, corpus.documents[document], list(pieces(corpus, document, target, feature))


def _map(model: Model, rows: Array) -> tuple[Array, Array]:
    """Points between 0 and 1, and a cluster for each."""
    chosen = Chosen(lookup(model).scorer(), rows, ())
    points = t_sne(chosen.distances, 0) if len(rows) >= FEWEST["t-sne"] else mds(chosen.distances)[0]
    spans = np.ptp(points, axis=0)
    points = 0.5 + (points - points.min(axis=0) - spans / 2) / np.maximum(spans, 1e-3 * spans.max() or 1)
    return points, cluster(chosen.vectors, min(_REGIONS, 1 + len(rows) // 25), "k-means")
