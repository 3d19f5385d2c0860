"""True counts under a context that is no window of words, by running it again without its weights."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Context, Counts, Labels, Pairs, Shard, Space, Vocabulary
from dsmcore.toolkit import Array, cut, make_stage
from dsmcore_builtin.queries.evidence.counting.sources import Source
from dsmcore_builtin.queries.evidence.features import filled
from dsmcore_builtin.queries.evidence.lines import Hits
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.queries.evidence.parts import Part, frequencies_in
from dsmcore_builtin.shared.text.occurrences import Finder, among
from dsmcore_builtin.shared.text.recounting import recount

_WITHOUT_WEIGHTS: dict[str, dict[str, Any]] = {
    "surface": {"weighting": "uniform", "sigma": None, "subsample": None},
    "syntactic": {"weighting": "uniform", "relation_weights": {}},
    "document": {"once": False},
    "textual": {},
    "pattern": {},
}
_TOKENS_AT_ONCE, _FEW_DOCUMENTS, _NEAR = 1 << 20, 8, 12


@frozen
class _Unweighted(Context):
    """A plugin's context, each of whose pairs counts once."""

    name = "unweighted"
    weighted: Any = None

    def pairs(self, shard: Shard) -> Iterable[Pairs]:
        for pairs in self.weighted.pairs(shard):
            weights = None if pairs.weights is None else (pairs.weights != 0).astype(np.int64)
            yield evolve(pairs, weights=weights, denominator=1)


@frozen(eq=False)
class Recounted(Source):
    """A context such as sentences or dependencies, or ready counts. Stored counts serve if they are true."""

    found: Finder | None
    """The text, if the store has it and the context can be run on it."""
    stored: Counts
    stated: Mapping[str, Any]
    """The context as the spec states it. Ready counts have none."""
    suffix: str = ""

    @property
    def features(self) -> Labels:
        return self.stored.features

    @cached_property
    def is_weighted(self) -> bool:
        """Whether the stored numbers are weights. For a plugin's context, the first shard has to tell."""
        if not self.stated:
            return False
        if self.stored.denominator != 1 or self._plain != self.stated:
            return True
        if self.found is None or self.stated["type"] in _WITHOUT_WEIGHTS:
            return False
        pairs = self._fitted.pairs(Shard(self.found.corpus.shards()[0], self.found.vocabulary))
        return any(some.weights is not None and not np.isin(some.weights, (0, 1)).all() for some in pairs)

    def counts(self, node: Node, part: Part | None) -> Array:
        table, counts = self._counted(part), np.zeros(len(self.features))
        columns, numbers = filled(table, node.name)
        if table is not self.stored:
            columns = self.features.positions(table.features.take(columns))
        counts[columns] = numbers
        return counts

    def table(self, node: Node, part: Part | None) -> tuple[Space, Space]:
        table = self._counted(part)
        row = table.terms.position(node.name)
        return table, table.block(0, 0) if row is None else table.block(row, row + 1)

    def hits(self, node: Node, columns: Array, part: Part | None) -> Iterator[Hits]:
        hits = Hits.joined(self._search(node, columns, self._ranges(node, part)))
        if part is None and not self.is_weighted and len(hits) != self.counts(node, None)[columns].sum():
            raise DsmError(
                f"The context {self.stated['type']!r} no longer finds what it counted for {node.name!r}. "
                "Its plugin or its files have changed: build the model again."
            )
        yield hits if part is None else hits.take(part.holds(hits.starts))

    def example(self, node: Node, column: int, part: Part | None) -> Hits:
        likely = [
            (document, document + 1) for document in self._likely(node, column)[:_FEW_DOCUMENTS].tolist()
        ]
        for hits in self._search(node, np.array([column]), [*likely, *self._ranges(node, part)]):
            if len(hits := hits if part is None else hits.take(part.holds(hits.starts))):
                return hits
        return Hits.joined([])

    def word_of(self, column: int) -> str:
        label = self.features[column]
        if self.stated.get("type") == "document":
            return label if self.stated["unit"] == "document" else label.rpartition(", ")[0]
        if not self.stated.get("structured"):
            return label
        words = self.found.vocabulary.types.labels if self.found else self.stored.terms
        stems = (label[:end] for end in reversed(range(len(label))) if label[end] == "-")
        return next((stem for stem in stems if stem in words), label)

    def counter(self) -> tuple[Context, Vocabulary]:
        return self._context, self._found.vocabulary

    def all_counts(self) -> Counts:
        return self._whole

    @property
    def _found(self) -> Finder:
        if self.found is None:
            name = self.stated["type"]
            raise DsmError(f"The context {name!r} cannot be run again. That needs its plugin and the text.")
        return self.found

    @property
    def _plain(self) -> Mapping[str, Any]:
        return {**self.stated, **_WITHOUT_WEIGHTS.get(self.stated["type"], {})}

    @cached_property
    def _fitted(self) -> Context:
        shards = [Shard(part, self._found.vocabulary) for part in self._found.corpus.shards()]
        context: Context = make_stage("context", self._plain)
        return context.fitted(shards)

    @property
    def _context(self) -> Context:
        is_plain = self.stated["type"] in _WITHOUT_WEIGHTS or not self.is_weighted
        return self._fitted if is_plain else _Unweighted(weighted=self._fitted)

    def _counted(self, part: Part | None) -> Counts:
        return self._whole if part is None else self._count(part)

    @cached_property
    def _whole(self) -> Counts:
        return self._count(None) if self.is_weighted else self.stored

    def _count(self, part: Part | None) -> Counts:
        corpus = (
            self._found.corpus if part is None else self._found.corpus.take(np.flatnonzero(part.documents))
        )
        counts = self._context.count([Shard(shard, self._found.vocabulary) for shard in corpus.shards()])
        counts = counts.take(columns=np.flatnonzero(self.features.positions(counts.features) >= 0))

        def with_frequencies(axis: Axis, stored: Axis) -> Axis:
            if axis.frequencies is not None or stored.frequencies is None or axis.totals is None:
                return axis
            types = self._found.vocabulary.types.labels.positions(axis.labels)
            known = frequencies_in(self._found, part)[types]
            return evolve(axis, frequencies=np.where(types >= 0, known, axis.totals))

        rows, columns = map(
            with_frequencies, (counts.rows, counts.columns), (self.stored.rows, self.stored.columns)
        )
        return evolve(counts, rows=rows, columns=columns)

    def _ranges(self, node: Node, part: Part | None) -> Iterator[tuple[int, int]]:
        """Ranges of documents that cover the node's occurrences. A pair of words may stand in any."""
        starts = self._found.corpus.offsets["document"]
        if node.name in self._found.vocabulary.types.labels:
            documents = np.unique(self._found.documents(node.starts))
        else:
            documents = np.flatnonzero((np.diff(starts) > 0) & (part is None or part.documents))
        edges = np.searchsorted(documents, [0, *(stop for _, stop in cut(starts, _TOKENS_AT_ONCE))])
        for some in (documents[first:stop].tolist() for first, stop in pairwise(edges)):
            yield from [(some[0], some[-1] + 1)] if len(some) > _FEW_DOCUMENTS else ((d, d + 1) for d in some)

    def _likely(self, node: Node, column: int) -> Array:
        """The document that a feature names, or those that have its word near the node."""
        found, word = self._found, self.word_of(column)
        if (named := found.corpus.documents.position(word)) is not None:
            return np.array([named])
        near, inside = found.around(some := node.starts[: _TOKENS_AT_ONCE // _NEAR], _NEAR)
        has_word = among(np.asarray(found.corpus.term_ids)[near], found.ids([word])) & inside
        return np.unique(found.documents(some[has_word.any(axis=1)]))

    def _search(self, node: Node, columns: Array, ranges: Iterable[tuple[int, int]]) -> Iterator[Hits]:
        wanted, focus = self.features.take(columns), node.starts if len(node) else None
        for documents in ranges:
            for pairs in recount(self._context, self._found, documents, focus):
                target = pairs.target_labels.position(node.name)
                ids = pairs.feature_labels.positions(wanted)
                chosen = np.flatnonzero(
                    (pairs.targets == (-1 if target is None else target)) & (pairs.counts > 0)
                )
                chosen = chosen[among(pairs.features[chosen], ids[ids >= 0])]
                starts, partners = pairs.target_positions[chosen], pairs.feature_positions[chosen]
                names = [label + self.suffix for label in pairs.feature_labels.take(pairs.features[chosen])]
                yield Hits(
                    starts, starts + 1, np.where(partners == starts, -1, partners), np.array(names, object)
                )
