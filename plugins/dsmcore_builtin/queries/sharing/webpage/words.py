"""The words that a report holds, and their neighbours."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Labels
from dsmcore.toolkit import Array, lookup, nearest, shown
from dsmcore_builtin.queries.sharing.webpage.packing import Rounded

_DEPTH = 20
"""To find n neighbours that the report holds, so many times n of the whole model's are looked through."""


@frozen(eq=False)
class Words:
    """Rows of a model, commonest first. Everywhere in the report, a word is a position in these."""

    model: Model
    rows: Array
    named: Array
    """The words that the author asked for."""
    neighbours: Array
    """For each word, the closest of the others, or -1 where there are no more."""
    scores: Array
    rarer: dict[int, list[str]]
    """Those of a word's closest terms in the whole model that the report does not hold."""

    @classmethod
    def of(cls, model: Model, limit: int, named: Sequence[str], ranked: Sequence[str], n: int) -> "Words":
        """`ranked` are the terms that a comparison ranks, which go before other common ones."""
        rows, scorer = _held_rows(model, limit, named, ranked, n), lookup(model).scorer()
        word_of = np.full(len(model), -1)
        word_of[rows] = np.arange(len(rows))
        neighbours, scores, rarer = np.full((len(rows), n), -1), np.full((len(rows), n), np.nan), {}
        depth = n if len(rows) == scorer.comparable.sum() else _DEPTH * n
        found = nearest(scorer, model.vectors[rows], depth, rows[:, None].tolist())
        for word, (others, own) in enumerate(found):
            held = np.flatnonzero(word_of[others] >= 0)[:n]
            neighbours[word, : len(held)] = word_of[others[held]]
            scores[word, : len(held)] = scorer.metric.similarity(own[held])
            if len(lacking := others[:n][word_of[others[:n]] < 0]):
                rarer[word] = list(map(shown, model.terms.take(lacking)))
        return cls(model, rows, word_of[[*map(lookup(model).row, named)]], neighbours, scores, rarer)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def terms(self) -> Labels:
        return self.model.terms.take(self.rows)

    def data(self) -> dict[str, Any]:
        counts = self.model.space.rows.frequencies
        return {
            "terms": list(map(shown, self.terms)),
            "counts": None if counts is None else counts[self.rows],
            "n": self.neighbours.shape[1],
            "neighbours": self.neighbours,
            "scores": Rounded(self.scores, 3),
            "rarer": self.rarer,
        }


def _held_rows(model: Model, limit: int, named: Sequence[str], ranked: Sequence[str], n: int) -> Array:
    """The named words, their neighbours, the ranked and then the commonest that the metric can place."""
    known, placed = model.space.rows.commonness, lookup(model).scorer().comparable
    order = np.arange(len(model)) if known is None else np.argsort(-known, kind="stable")
    if named:
        lookup(model).placed(named)  # Refuses a zero vector.
    near = [term for word in named for term in model.neighbours(word, n).column("term")]
    common = np.append((own := model.terms.positions(ranked))[own >= 0], order)
    wanted = [
        *map(lookup(model).row, named),
        *model.terms.positions(near),
        *common[placed[common]][: 2 * limit],
    ]
    rows = list(dict.fromkeys(map(int, wanted)))[: max(limit, len(named))]
    if len(rows) < 2:
        raise DsmError(f"A report needs two words that have vectors, and this one would have {len(rows)}.")
    return order[np.isin(order, rows)]
