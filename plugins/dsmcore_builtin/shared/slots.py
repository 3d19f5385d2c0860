"""A slot of a verb, such as the object of `eat`: what fills it, and how well any word would."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.stages import Counts, MetricLike
from dsmcore.toolkit import Array, Matrix, lookup, stored_model
from dsmcore_builtin.shared.made_vectors import as_row, weighted_sum
from dsmcore_builtin.shared.sums import largest

FILLERS = 20


@frozen(eq=False)
class Slot:
    """One column of a structured model's counts. Its prototype is the centroid of so many `fillers`."""

    model: Model
    counts: Counts
    column: int
    fillers: int
    metric: MetricLike

    @classmethod
    def find(
        cls, model: Model, verb: str, names: Iterable[str], fillers: int, metric: MetricLike
    ) -> "Slot | None":
        """The verb's slot under the first of these names that the model has."""
        words = lookup(model)
        tagged = (words.matcher.row(verb + suffix) for suffix in ("-v", "-n"))  # For terms such as eat_V.
        heads = words.meant(verb), words.spell(verb), *(model.terms[row] for row in tagged if row is not None)
        features = [f"{head}-{name}" for name in names for head in heads]
        for counts in stored_model(model).context_counts:
            for column in map(counts.features.position, features):
                if column is not None:
                    return cls(model, counts, column, fillers, metric)
        return None

    @property
    def feature(self) -> str:
        return self.counts.features[self.column]

    def weights(self, terms: Sequence[str]) -> Array:
        """What the model's context counted for each term in this slot."""
        rows, seen = self._seen
        by_row = dict(zip(rows.tolist(), seen.tolist(), strict=True))
        return np.array([by_row.get(row, 0.0) for row in self.counts.terms.positions(terms).tolist()])

    def typical(self, without: str | None = None) -> list[str]:
        """The fillers of highest local mutual information."""
        return [term for term in self._ranked if term != without][: self.fillers]

    def prototype(self, without: str) -> Matrix | None:
        """The centroid of the typical fillers other than one term, or None if there are no others."""
        if not (others := self.typical(without)):
            return None
        centroid = weighted_sum(self.model, [(term, 1 / len(others)) for term in others], self.metric)
        return as_row(self.model, centroid, self.metric, self.feature)

    @cached_property
    def _seen(self) -> tuple[Array, Array]:
        """The rows that fill the slot, and their weights."""
        cells = self.counts.cells
        places = np.flatnonzero(cells.indices == self.column)
        return cells.indptr.searchsorted(places, "right") - 1, cells.data[places] / self.counts.denominator

    @cached_property
    def _ranked(self) -> list[str]:
        counts, (rows, seen) = self.counts, self._seen
        assert counts.rows.totals is not None and counts.columns.totals is not None
        terms = counts.terms.take(rows)
        expected = counts.rows.totals[rows] * counts.columns.totals[self.column] / counts.sample_size
        comparable = lookup(self.model).scorer(self.metric).comparable
        own = self.model.terms.positions(terms)
        scores = seen * np.log2(seen / expected) * np.append(comparable, False)[own]
        return list(self.model.terms.take(own[largest(scores, self.fillers + 1)]))
