"""The reasons for very many pairs of words, from one count of the whole text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from dsmcore import Model
from dsmcore.toolkit import Array
from dsmcore_builtin.queries.evidence.counting.counts import feature_places, model_sources, whole
from dsmcore_builtin.queries.evidence.explaining.reasons import Reasons
from dsmcore_builtin.queries.evidence.features import feature_space, filled, unit_row
from dsmcore_builtin.queries.evidence.matching import Node


def reasons_for(model: Model, pairs: Iterable[tuple[str, str]]) -> Iterator[Reasons]:
    """What each pair of terms shares, with true counts if the store can give them.

    It is quickest if pairs with the same first term follow each other. The reasons have no `quotations`.
    """
    space, table = feature_space(model), _Table(model)

    @lru_cache(1)
    def spread(term: str) -> tuple[Array, Array]:
        everything = np.arange(len(space.columns))
        return np.bincount(*unit_row(space, term), len(everything)), table.counts(term, everything)

    for a, b in pairs:
        (x, with_a), (columns, y) = spread(a), unit_row(space, b)
        shares = x[columns] * y
        columns, shares = columns[shares > 0], shares[shares > 0]
        counts = whole(np.array([with_a[columns], table.counts(b, columns)]))
        yield Reasons(model, (Node(a), Node(b)), None, columns, shares, counts[: 2 * bool(table.parts)])


class _Table:
    """The true counts of all terms, by the columns of `feature_space`."""

    def __init__(self, model: Model) -> None:
        numbers, columns = feature_places(model)
        self.parts = []
        for number, source in enumerate(model_sources(model)):
            counts, own = source.all_counts(), np.flatnonzero(numbers == number)
            places = np.full(len(numbers), -1)
            places[own] = counts.features.positions(source.features.take(columns[own]))
            self.parts.append((counts, places, np.zeros(len(counts.columns) + 1)))

    def counts(self, term: str, columns: Array) -> Array:
        found = np.zeros(len(columns))
        for counts, places, row in self.parts:  # The last place of `row` stays zero, for the place -1.
            seen, numbers = filled(counts, term)
            row[seen] = numbers
            found += row[places[columns]]
            row[seen] = 0
        return found
