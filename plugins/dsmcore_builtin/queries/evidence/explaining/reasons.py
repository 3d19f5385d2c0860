"""The contexts that one word has, or two words share, with the evidence for them in the text."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore import Model, Table
from dsmcore.stages import Labels
from dsmcore.toolkit import Array, shown
from dsmcore_builtin.queries.evidence.counting.counts import feature_places, model_sources, true_counts
from dsmcore_builtin.queries.evidence.features import feature_space, has_features
from dsmcore_builtin.queries.evidence.lines import Hits, Line, lines_of
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.queries.evidence.parts import Part
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.text.occurrences import finder

ATTESTED = 3
"""A feature is well attested if the text has it so often with each of the words."""
SHARED_POWER = 1.25
"""How much the logarithm of the evidence weighs, for a feature that two words share."""
STRAY = re.compile(r"[\W\d_]{1,3}")
_CANDIDATES, _ALL = 300, slice(None)


@frozen(eq=False)
class Reasons:
    """Some features of a model, with their shares of a whole and their counts with some words."""

    model: Model
    nodes: Sequence[Node]
    part: Part | None
    columns: Array
    """The features, as columns of `feature_space`."""
    shares: Array

    @classmethod
    def of(cls, model: Model, nodes: Sequence[Node], part: Part | None, shares: Array) -> "Reasons":
        """The features whose share is above zero. `shares` has an entry for every column."""
        columns = np.flatnonzero(shares > 0)
        return cls(model, nodes, part, columns, shares[columns])

    def names(self, chosen: Array) -> Labels:
        return feature_space(self.model).features.take(self.columns[chosen])

    @property
    def is_counted(self) -> bool:
        """Whether there are true counts."""
        return has_features(self.model) and bool(model_sources(self.model))

    @cached_property
    def counts(self) -> Array:
        """A row for each word, of its counts with each feature. No rows without true counts."""
        nodes = self.nodes if self.is_counted else ()
        rows = [true_counts(self.model, node, self._places, self.part) for node in nodes]
        return np.array(rows).reshape(len(rows), len(self.columns))

    def table(self, chosen: Array, title: str) -> Table:
        """These features with their shares and their counts."""
        name = "feature" if has_features(self.model) else "dimension"
        columns = (name, "share", "count_a", "count_b")[: 2 + len(self.counts)]
        headings = (name, "share", *(f"with {node.name}" for node in self.nodes))[: len(columns)]
        rows = zip(self.names(chosen), self.shares[chosen], *self.counts[:, chosen], strict=True)
        return Table(columns, rows, title, headings=headings)

    def spelled(self, chosen: Array) -> list[str]:
        """These features with their counts, as in `officers 56/31`."""
        counts = ("/".join(map(shown, own)) for own in self.counts[:, chosen].T.tolist())
        return [f"{name} {own}" for name, own in zip(self.names(chosen), counts, strict=True)]

    def words(self, chosen: Array) -> list[str]:
        """What these features are about: `ships` for `ships-l@2`."""
        if not self.is_counted:
            return list(self.names(chosen))
        places = zip(*(place[chosen].tolist() for place in self._places), self.names(chosen), strict=True)
        sources = model_sources(self.model)
        return [name if number < 0 else sources[number].word_of(column) for number, column, name in places]

    def standing(self, chosen: Array | slice, evidence: Array, witnesses: int) -> Array:
        """What ranks features: their share and their evidence, since a rare one may score by chance.

        A share that rests on a single word's count is the more easily chance.
        """
        return np.asarray(self.shares[chosen] * np.log1p(evidence) ** (SHARED_POWER if witnesses > 1 else 2))

    def attested(self, among: Array | bool = True, witnesses: slice = _ALL, most: int = _CANDIDATES) -> Array:
        """The best of the features that are well attested with the words `witnesses`, best first.

        Those that come up in several documents go before those that one document repeats. The words
        themselves are no reason. Nor are short numbers, or features with a share below the average,
        as `of` and `the` mostly have.
        """
        if not self.is_counted:
            return np.zeros(0, int)
        nodes, counts = self.nodes[witnesses], self.counts[witnesses]
        least = counts.min(axis=0)
        telling = self.shares * len(self.shares) >= self.shares.sum()
        wanted = (least >= ATTESTED) & telling & among
        best = self._not_own(largest(self.standing(_ALL, least, len(nodes)) * wanted, most))
        best = best[np.flatnonzero([not STRAY.fullmatch(word) for word in self.words(best)])]
        spread = [self._documents(node, best, row[best]) for node, row in zip(nodes, counts, strict=True)]
        evidence = np.sqrt(counts[:, best] * np.array(spread)).min(axis=0)
        return best[np.argsort(-self.standing(best, evidence, len(nodes)), kind="stable")]

    def filled_up(self, first: Array, n: int, witnesses: slice = _ALL) -> Array:
        """The first `n` of some features. Others that the text has with the words take the places left.

        If `n` leaves room for every feature, every one is given.
        """
        if len(first) >= n:
            return first[:n]
        picky = self.is_counted and n < len(self.shares)
        rest = self.shares * (self.counts[witnesses].all(axis=0) if picky else 1)
        rest[first] = 0
        others = largest(rest, 2 * n)
        return np.append(first, self._not_own(others) if picky else others)[:n]

    def quotations(self, chosen: Array) -> list[Line]:
        """For each of these features and each word, a line in which they stand as they most often do."""
        sources = model_sources(self.model)
        places = zip(*(place[chosen].tolist() for place in self._places), strict=True)
        found = (
            _typical(sources[number].example(node, column, self.part))
            for number, column in places
            if number >= 0
            for node in self.nodes
        )
        return [line for hit in found for line in lines_of(finder(self.model), hit)]

    def _not_own(self, chosen: Array) -> Array:
        own = {node.name for node in self.nodes}
        return chosen[np.flatnonzero([word not in own for word in self.words(chosen)])]

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        numbers, columns = feature_places(self.model)
        return numbers[self.columns], columns[self.columns]

    def _documents(self, node: Node, chosen: Array, counts: Array) -> Array:
        """In how many documents a word has each feature. Where that is slow to tell, the count stands in."""
        numbers, columns, spread = *(place[chosen] for place in self._places), counts.copy()
        for number, source in enumerate(model_sources(self.model)):
            own = numbers == number
            if own.any() and (documents := source.documents(node, columns[own])) is not None:
                spread[own] = documents
        return spread


def _typical(hits: Hits) -> Hits:
    """The middle one of the hits whose feature has its commonest place, or the nearest such place."""
    if not len(hits):
        return hits
    offsets, counts = np.unique(
        np.where(hits.partners < 0, 0, hits.partners - hits.starts), return_counts=True
    )
    usual = offsets[np.lexsort((abs(offsets), -counts))[0]]
    alike = np.flatnonzero((hits.partners < 0) | (hits.partners - hits.starts == usual))
    return hits.take(alike[[len(alike) // 2]])
