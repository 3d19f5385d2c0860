"""The words within a window of a word, as a reader would count them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Literal, cast
from weakref import WeakKeyDictionary

import numpy as np
from attrs import evolve, field, frozen

from dsmcore.stages import Axis, Context, Counts, Labels, Shard, Space, Vocabulary
from dsmcore.toolkit import Array, make_stage
from dsmcore_builtin.queries.evidence.counting.sources import Source
from dsmcore_builtin.queries.evidence.lines import Hits
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.queries.evidence.parts import Part, frequencies_in
from dsmcore_builtin.shared.text.occurrences import Finder, among
from dsmcore_builtin.shared.wording import counted

LEFT, RIGHT = -1, 1
_KEPT_PAIRS = 1 << 21


@frozen(eq=False)
class Step:
    """The words at one place in the window. `nodes` are the occurrences whose window reaches so far."""

    side: int
    distance: int
    nodes: Array
    tokens: Array
    types: Array


@frozen(eq=False)
class Window(Source):
    """So many words to the left and right. Every word takes a place, and punctuation takes none.

    The sample of a contingency table is all pairs of a word and a word in its window. So the marginals
    allow for the window's size, and for the windows that a `boundary` cuts short.
    """

    found: Finder
    left: int
    right: int
    boundary: str = "document"
    structured: Literal[False, True, "position"] = False
    suffix: str = ""
    _walked: WeakKeyDictionary[Node, list[Step]] = field(factory=WeakKeyDictionary, init=False)

    def __str__(self) -> str:
        if self.left == self.right:
            reach = f"within {counted(self.left, 'word')}"
        else:
            reach = f"up to {self.left:,} words before and {self.right:,} after"
        return reach + f" in one {self.boundary}" * (self.boundary != "document")

    @cached_property
    def features(self) -> Labels:
        words = self.found.vocabulary.types.labels
        return Labels(word + mark for word in words for mark in self._marks) if self.structured else words

    @cached_property
    def listed(self) -> Array | None:
        words = listed_words(self.found.vocabulary)
        return None if words.all() else np.repeat(words, len(self._marks))

    def steps(self, node: Node) -> Iterable[Step]:
        """The words around the node's occurrences, a place at a time. They are kept if they are few."""
        if node in self._walked:
            return self._walked[node]
        firsts, lasts = self.found.bounds(node.starts, self.boundary)
        steps = chain(
            self._walk(LEFT, node.starts, firsts - 1, self.left),
            self._walk(RIGHT, node.stops - 1, np.maximum(lasts, node.stops), self.right),
        )
        is_small = len(node) * (self.left + self.right) <= _KEPT_PAIRS
        return self._walked.setdefault(node, list(steps)) if is_small else steps

    def counts(self, node: Node, part: Part | None) -> Array:
        counts = np.zeros(len(self.features), np.int64)
        for step in self.steps(node):
            np.add.at(counts, self._columns(step), 1)
        return counts

    def table(self, node: Node, part: Part | None) -> tuple[Space, Space]:
        from scipy.sparse import csr_array

        counts, columns = self.counts(node, part), self._whole if part is None else self._marginals(part)
        seen = np.flatnonzero(counts)
        cells = csr_array((counts[seen].astype(float), seen, [0, len(seen)]), shape=(1, len(counts)))
        rows = Axis(Labels([node.name]), np.array([cells.data.sum()]), np.array([len(node)]))
        row = Space(cells, rows, columns, float(cast(Array, columns.totals).sum()))
        return row, row

    def hits(self, node: Node, columns: Array, part: Part | None) -> Iterator[Hits]:
        columns = np.sort(columns)
        names = np.array(self.names(columns), object)
        for step in self.steps(node):
            chosen = np.flatnonzero(among(own := self._columns(step), columns))
            nodes, features = step.nodes[chosen], names[np.searchsorted(columns, own[chosen])]
            yield Hits(node.starts[nodes], node.stops[nodes], step.tokens[chosen], features)

    def example(self, node: Node, column: int, part: Part | None) -> Hits:
        return Hits.joined(self.hits(node, np.array([column]), part))

    def documents(self, node: Node, columns: Array) -> Array:
        documents, width = self.found.documents(node.starts), len(self.features)
        keys = [np.zeros(0, np.int64)]
        for step in self.steps(node):
            chosen = among(own := self._columns(step), columns)
            keys.append(documents[step.nodes[chosen]] * width + own[chosen])
        pairs = np.sort(np.concatenate(keys))
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % width, minlength=width)[columns]

    def word_of(self, column: int) -> str:
        return self.found.vocabulary.types.labels[column // len(self._marks)]

    def counter(self) -> tuple[Context, Vocabulary]:
        stated = {key: getattr(self, key) for key in ("left", "right", "boundary", "structured")}
        vocabulary = evolve(
            self.found.vocabulary, holds_place=np.ones(len(self.found.vocabulary.types), bool)
        )
        return cast(Context, make_stage("context", {"type": "surface", **stated})), vocabulary

    def all_counts(self) -> Counts:
        context, vocabulary = self.counter()
        return context.count([Shard(shard, vocabulary) for shard in self.found.corpus.shards()])

    def _walk(self, side: int, origins: Array, limits: Array, size: int) -> Iterator[Step]:
        for distance, found in enumerate(islice(self.found.words_from(origins, limits, side), size), 1):
            yield Step(side, distance, *found)

    def _mark(self, side: int, distance: int) -> str:
        """A structured feature's ending. It names the side of the target, as in the context `surface`."""
        mark = "-r" if side == LEFT else "-l"
        return mark + str(distance) if self.structured == "position" else mark if self.structured else ""

    @cached_property
    def _marks(self) -> Labels:
        sides = (LEFT, self.left), (RIGHT, self.right)
        return Labels(dict.fromkeys(self._mark(side, d + 1) for side, size in sides for d in range(size)))

    def _columns(self, step: Step) -> Array:
        if not self.structured:
            return step.types
        slot = self._marks.index(self._mark(step.side, step.distance))
        return np.asarray(step.types * len(self._marks) + slot)

    @cached_property
    def _whole(self) -> Axis:
        return self._marginals(None)

    def _marginals(self, part: Part | None) -> Axis:
        """In how many windows each feature stands. Only the words at the edges of a unit have to be read."""
        frequencies = frequencies_in(self.found, part)
        edges = np.asarray(self.found.corpus.offsets[self.boundary])
        units = np.flatnonzero(np.diff(edges))
        units = units if part is None else units[part.holds(edges[units])]
        before, after = edges[units] - 1, edges[units + 1]
        totals = np.zeros((len(frequencies), len(self._marks)))
        for side, size, origins, limits in (
            (RIGHT, self.right, before, after),
            (LEFT, self.left, after, before),
        ):
            reached = frequencies.copy()  # The first d words of a unit stand d words after no other.
            for step in self._walk(side, origins, limits, size):
                np.subtract.at(reached, step.types, 1)
                totals[:, self._marks.index(self._mark(side, step.distance))] += reached
        return Axis(self.features, totals.ravel(), np.repeat(frequencies, len(self._marks)))


def listed_words(vocabulary: Vocabulary) -> Array:
    """Which types can be collocates: all but those, such as stop words, that were dropped though not rare."""
    rarest = vocabulary.frequencies[vocabulary.is_feature].min(initial=vocabulary.frequencies.max())
    return np.asarray(vocabulary.is_feature | (vocabulary.frequencies <= rarest))
