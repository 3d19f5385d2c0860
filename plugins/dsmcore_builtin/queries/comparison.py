"""Two models side by side."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.model import Model, load
from dsmcore.results import Report, Table
from dsmcore.values.arrays import Array
from dsmcore.values.space import Space
from dsmcore_builtin.asking.limits import at_least
from dsmcore_builtin.comparing.alignment import aligned_cosines
from dsmcore_builtin.comparing.change import beyond_frequency
from dsmcore_builtin.comparing.shared import names_of, neighbour_rows, overlaps, shared_rows

_SHOWN_NEIGHBOURS = 3
_ENOUGH_WORDS = 100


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
) -> Report:
    """Compare two models: neighbour overlap, alignment, and the words that changed most.

    `change` is how many standard deviations further a word moved than words of its frequency do.
    """
    at_least(1, n=n, neighbours=neighbours, limit=limit)
    other = load(other, model.store)
    asked = [_in_both(model, other, each) for each in ([word] if isinstance(word, str) else word)]
    in_a, in_b, rarer = shared_rows(model, other)
    chosen = _compared(rarer, min_count, limit) | np.isin(in_a, model.terms.positions(asked))
    a, b = model.space.take(in_a[chosen]), other.space.take(in_b[chosen])
    k = min(neighbours, len(a.rows) // 2)
    near = neighbour_rows(a, model.metric, k), neighbour_rows(b, other.metric, k)
    overlap, (alignment, cosines) = overlaps(*near), aligned_cosines(a, b)
    moved = 1 - (overlap if cosines is None else cosines)
    change = beyond_frequency(moved, [f for f in (a.rows.commonness, b.rows.commonness) if f is not None])
    names = names_of(model, other)

    def table(rows: Array, title: str) -> Table:
        figures = {"change": change, "cosine": cosines, "overlap": overlap}
        columns: dict[str, Any] = {"term": a.terms.take(rows)}
        columns |= {key: figure[rows] for key, figure in figures.items() if figure is not None}
        for name, closest in zip(names, near, strict=True):
            columns[f"near in {name}"] = [
                list(a.terms.take(each)) for each in closest[rows, :_SHOWN_NEIGHBOURS]
            ]
        lines = zip(*columns.values(), strict=True)
        return Table(list(columns), lines, title, decimals=dict.fromkeys(figures, 2))

    parts = {
        "shared_terms": len(in_a),
        "compared": len(a.rows),
        "neighbours": k,
        "overlap": overlap.mean(),
        "alignment": alignment,
        "cosine": None if cosines is None else cosines.mean(),
        "changed": table(
            np.argsort(-(moved if change is None else change), kind="stable")[:n], "Changed most"
        ),
        "words": table(a.terms.positions(asked), "Asked for") if asked else None,
    }
    return Report(" against ".join(names), parts, list(_notes(a, b, k, cosines, change)))


def _in_both(model: Model, other: Model, word: str) -> str:
    terms = set()
    for each in model, other:
        terms.add(each.terms[each.row(word)])
        each.placed([word])  # Refuses a vector that the metric cannot place.
    if len(terms) > 1:
        raise DsmError(f"The models spell {word!r} differently: {' and '.join(map(repr, sorted(terms)))}.")
    return terms.pop()


def _compared(rarer: Array, min_count: int | None, limit: int) -> Array:
    if min_count is None:
        min_count = 30 if (rarer >= 30).sum() >= _ENOUGH_WORDS else 0
    chosen: Array = (rarer >= min_count) & (np.arange(len(rarer)) < limit)
    if chosen.sum() < 3:
        raise DsmError(f"That leaves {chosen.sum()} words to compare. Lower min_count, or raise limit.")
    return chosen


def _notes(a: Space, b: Space, k: int, cosines: Array | None, change: Array | None) -> Iterator[str]:
    yield f"overlap is the share of the {k} nearest compared words that both models list."
    if cosines is None:
        yield "The spaces have no coordinates in common, so words are ranked by overlap."
    else:
        yield "cosine is between a word's two vectors, once the spaces are aligned."
    if change is None:
        yield "The ranking is not controlled for frequency: that needs frequencies, and more words."
    else:
        yield "change is in standard deviations above words of the same frequencies."
    if not (a.is_sparse or b.is_sparse) and len(a.rows) < 3 * max(a.shape[1], b.shape[1]):
        yield "So few words can be rotated to fit almost anything, which makes the cosines too high."
