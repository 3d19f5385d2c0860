"""Finding and sampling the tokens that a study reads."""

import numpy as np

from dsmcore.toolkit import Array, offsets_of, parallel
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.vectors import UseVectors

_TOKENS_AT_ONCE = 1 << 20


def positions_of(uses: UseVectors, types: Array) -> list[Array]:
    """The tokens of each of some different types, in order, from one pass over the corpus."""
    numbers = np.full(len(uses.types) + 1, len(types), np.min_scalar_type(len(types)))
    numbers[types] = np.arange(len(types))
    numbers, ids = numbers[uses.type_of], np.asarray(uses.corpus.term_ids)

    def stretch(start: int) -> list[Array]:
        own = numbers.take(ids[start : start + _TOKENS_AT_ONCE])
        found = np.flatnonzero(own < len(types))
        ordered = (found[np.argsort(own[found], kind="stable")] + start).astype(np.min_scalar_type(len(ids)))
        return np.split(ordered, np.cumsum(np.bincount(own[found], minlength=len(types))))[:-1]

    stretches = parallel(stretch, range(0, len(ids) if len(types) else 0, _TOKENS_AT_ONCE))
    return [np.concatenate(parts) for parts in zip(*stretches, strict=True)]


def any_tokens(design: Design, starts: Array, most: int) -> Array:
    """At most `most` tokens at even steps through each group's documents, which begin at `starts`.

    Some clusters get a token however short they are, lest the steps miss them and the group seem too small.
    """
    lengths, found = np.diff(starts), []
    for group in range(len(design.labels)):
        own = np.flatnonzero((design.groups == group) & (lengths > 0))
        marks = offsets_of(lengths[own])
        count = min(most - 2 * FEWEST, int(marks[-1]))
        steps = np.arange(count) * int(marks[-1]) // max(count, 1)
        places = np.searchsorted(marks, steps, "right") - 1
        firsts = own[np.unique(design.clusters[own], return_index=True)[1][: 2 * FEWEST]]
        found += [starts[own[places]] + steps - marks[places], starts[firsts] + lengths[firsts] // 2]
    return np.unique(np.concatenate(found))
