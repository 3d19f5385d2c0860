"""Two models side by side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Report, Table, load
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, lookup, stored_model
from dsmcore_builtin.queries.comparison.alignment import ANCHORS_PER_DIMENSION, aligned
from dsmcore_builtin.queries.comparison.change import (
    beyond_frequency,
    names_of,
    neighbour_rows,
    overlaps,
    shared_rows,
)
from dsmcore_builtin.queries.options import at_least
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.text.occurrences import has_text

_SHOWN_NEIGHBOURS = 3
_ENOUGH_WORDS = 100
_PEERS = 500
_RECIPE = "tokenizer", "term", "context", "learner"
_USE_CONTRAST = (
    "These look like parts of one corpus, and even random halves give changed words here. For a test, "
    "build one model of all the texts and run `contrast`, as in: dsm contrast MODEL --by year --cut 1900"
)


class Comparison(Report):
    """How alike two models are, and which words differ most."""

    shared_terms: int
    """How many terms both models have."""
    compared: int
    """How many of them are frequent enough to compare."""
    neighbours: int
    """How many neighbours of each word the overlap counts."""
    overlap: float
    """The mean share of a word's neighbours that both models list."""
    overlap_by_chance: float
    """The overlap of two unrelated models."""
    alignment: str
    """How one space was laid on the other, or "none"."""
    cosine: float | None
    """The mean cosine of a word's two vectors, if the spaces could be aligned."""
    cosine_by_chance: float | None
    """For sparse models, that cosine between different words."""
    changed: Table
    """The words that changed most, with their neighbours in each model."""
    words: Table | None
    """The same for the words that were asked for."""


def compare(
    model: Model,
    other: Model | str,
    *,
    n: Annotated[int, "How many of the most changed words to show."] = 15,
    neighbours: Annotated[int, "How many neighbours the overlap counts."] = 25,
    word: Annotated[Sequence[str], "Show this word too. May be repeated."] = (),
    min_count: Annotated[
        int | None, "Compare words seen this often in each corpus.  [default: 30, if 100 words are]"
    ] = None,
    limit: Annotated[int, "Compare at most this many of the commonest shared words."] = 5000,
) -> Comparison:
    """Compare two models: neighbour overlap, alignment, and the words that changed most.

    `change` is how many standard deviations further a word moved than words of its frequency do.
    It is no test. To ask whether periods or groups of one corpus use a word differently, use `contrast`.
    """
    at_least(1, n=n, neighbours=neighbours, limit=limit)
    other = load(other, stored_model(model).store)
    asked = [_in_both(model, other, each) for each in as_list(word)]
    in_a, in_b, rarer = shared_rows(model, other)
    count, anchors = _how_many(rarer, min_count, limit), 0
    if not (model.space.is_sparse or other.space.is_sparse):
        width = min(model.space.shape[1], other.space.shape[1])
        anchors = min(max(count, ANCHORS_PER_DIMENSION * width), len(in_a))
    # A word that is asked for joins no fit and no list of neighbours, so it changes no other figure.
    places = [int(np.argmax(in_a == row)) for row in model.terms.positions(asked)]
    peers = {place: _around(place, len(in_a)) for place in places if place >= count}
    scored = np.unique(np.concatenate([np.arange(max(count, anchors)), *peers.values()]))
    a, b = model.space.take(in_a[scored]), other.space.take(in_b[scored])
    k = min(neighbours, count // 2)
    overlap = overlaps(neighbour_rows(a, model.metric, k, count), neighbour_rows(b, other.metric, k, count))
    alignment = aligned(a, b, anchors)
    cosines = alignment.cosines() if alignment else None
    moved = 1 - (overlap if cosines is None else cosines)
    frequencies = [f for f in (a.rows.commonness, b.rows.commonness) if f is not None]
    groups = {int(np.searchsorted(scored, p)): np.searchsorted(scored, near) for p, near in peers.items()}
    change = _changes(moved, frequencies, count, groups)
    names = names_of(model, other)

    def table(rows: Array, title: str) -> Table:
        figures, terms = {"change": change, "cosine": cosines, "overlap": overlap}, a.terms.take(rows)
        columns: dict[str, Any] = {"term": terms}
        columns |= {key: figure[rows] for key, figure in figures.items() if figure is not None}
        for name, each in zip(names, (model, other), strict=True):
            own = map(lookup(each).own, terms)
            columns[f"near in {name}"] = [each.neighbours(t, _SHOWN_NEIGHBOURS).column("term") for t in own]
        lines = zip(*columns.values(), strict=True)
        return Table(list(columns), lines, title, decimals=dict.fromkeys(figures, 2))

    ranking = np.argsort(-(moved if change is None else change)[:count], kind="stable")
    parts = {
        "shared_terms": len(in_a),
        "compared": count,
        "neighbours": k,
        "overlap": overlap[:count].mean(),
        "overlap_by_chance": k / (count - 1),
        "alignment": alignment.method if alignment else "none",
        "cosine": None if cosines is None else cosines[:count].mean(),
        "cosine_by_chance": alignment.by_chance(count) if alignment and a.is_sparse else None,
        "changed": table(ranking[:n], "Changed most"),
        "words": table(a.terms.positions(asked), "Asked for") if asked else None,
    }
    notes = [*_notes(k, anchors, cosines, change), *[_USE_CONTRAST] * _are_parts(model, other)]
    return Comparison(" against ".join(names), parts, notes)


def _are_parts(model: Model, other: Model) -> bool:
    """Whether the models read the same files under different `where`, or other texts by the same recipe."""
    first, second = (dict(each.spec.get("corpus") or {}) for each in (model, other))
    if not (first and second) or first == second:
        return False
    if first.get("paths") == second.get("paths"):
        return first.get("where") != second.get("where")
    return has_text(model) and all(model.spec.get(key) == other.spec.get(key) for key in _RECIPE)


def _in_both(model: Model, other: Model, word: str) -> str:
    terms = set()
    for each in model, other:
        terms.add(each.terms[lookup(each).row(word)])
        lookup(each).placed([word])  # Refuses a vector that the metric cannot place.
    if len(terms) > 1:
        raise DsmError(f"The models spell {word!r} differently: {' and '.join(map(repr, sorted(terms)))}.")
    return terms.pop()


def _how_many(rarer: Array, min_count: int | None, limit: int) -> int:
    """How many of the shared words are compared, from the commonest on."""
    if min_count is None:
        min_count = 30 if (rarer >= 30).sum() >= _ENOUGH_WORDS else 0
    count = min(int((rarer >= min_count).sum()), limit)
    if count < 3:
        raise DsmError(f"That leaves {count} words to compare. Lower min_count, or raise limit.")
    return count


def _around(place: int, total: int) -> Array:
    """The shared words that are about as frequent as this one."""
    start = max(0, min(place - _PEERS // 2, total - _PEERS))
    return np.arange(start, min(start + _PEERS, total))


def _changes(
    moved: Array, frequencies: Sequence[Array], count: int, peers: Mapping[int, Array]
) -> Array | None:
    """Each row's change, judged among the first `count` rows or, for a rarer row, among its `peers`."""

    def among(rows: Array) -> Array | None:
        return beyond_frequency(moved[rows], [each[rows] for each in frequencies])

    if (compared := among(np.arange(count))) is None:
        return None
    change = np.pad(compared, (0, len(moved) - count), constant_values=np.nan)
    for row, rows in peers.items():
        if (local := among(rows)) is not None:
            change[row] = local[row - rows[0]]
    return change


def _notes(k: int, anchors: int, cosines: Array | None, change: Array | None) -> Iterator[str]:
    yield f"overlap is the share of the {k} nearest compared words that both models list."
    if cosines is not None:
        how = "aligned on other words. By chance it is 0" if anchors else "aligned"
        yield f"cosine is between a word's two vectors, once the spaces are {how}."
    elif anchors:
        yield "Too few words are shared to align so many dimensions, so words are ranked by overlap."
    else:
        yield "The spaces have no coordinates in common, so words are ranked by overlap."
    if change is None:
        yield "The ranking is not controlled for frequency: that needs frequencies, and more words."
    else:
        yield "change is in standard deviations above words of the same frequencies."
