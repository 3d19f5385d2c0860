"""A word's company by relation: along the dependencies of a parse, or else to its left and right."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.stages import Labels, Layer
from dsmcore.toolkit import Array
from dsmcore_builtin.queries.evidence.counting.counts import word_window
from dsmcore_builtin.queries.evidence.counting.windows import RIGHT, Window
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.text.occurrences import Finder, finder
from dsmcore_builtin.stages.contexts.labels import spread
from dsmcore_builtin.stages.contexts.trees import Trees

_GRAMMATICAL = "punct", "det", "predet", "cc", "aux", "auxpass", "cop", "mark", "case", "expl", "goeswith"
"""The relations of articles, auxiliaries and the like, which say little of a word."""


class Links(NamedTuple):
    """Pairs of an occurrence of the node, by its number, and a token, with the number of their relation."""

    nodes: Array
    tokens: Array
    relations: Array


@frozen(eq=False)
class Sides:
    """The two halves of a window."""

    window: Window
    names = Labels(["left", "right"])

    def links(self, node: Node) -> Iterator[Links]:
        for step in self.window.steps(node):
            yield Links(step.nodes, step.tokens, np.full(len(step.nodes), int(step.side == RIGHT)))


@frozen(eq=False)
class Dependencies:
    """The relations of a parse. A word is the `obj of` its head, and that head `has obj`."""

    found: Finder
    heads: Array
    relations: Layer

    @cached_property
    def names(self) -> Labels:
        return self._named.labels

    def links(self, node: Node) -> Iterator[Links]:
        owners, tokens = spread(node.starts, node.stops - node.starts)
        upward = np.flatnonzero(self.heads[tokens] >= 0)
        yield self._outward(
            node, owners[upward], self.heads[tokens[upward]], 2 * self.relations.ids[tokens[upward]]
        )
        order, sorted_heads = self._by_head
        firsts, stops = np.searchsorted(sorted_heads, [tokens, tokens + 1])
        above, places = spread(firsts, stops - firsts)
        yield self._outward(node, owners[above], order[places], 2 * self.relations.ids[order[places]] + 1)

    def _outward(self, node: Node, nodes: Array, tokens: Array, steps: Array) -> Links:
        """The links that lead out of the node, to a word."""
        kept = ((tokens < node.starts[nodes]) | (tokens >= node.stops[nodes])) & (
            self.found.types_at(tokens) >= 0
        )
        return Links(nodes[kept], tokens[kept], self._named.ids[steps[kept]])

    @cached_property
    def _named(self) -> Layer:
        """The name of each step, which is twice a relation's id, and one more on the way down."""
        both = (
            (f"{name} of", f"has {name}") if name != "conj" else ("and/or",) * 2
            for name in self.relations.labels
        )
        return Layer.of([name for pair in both for name in pair])

    @cached_property
    def _by_head(self) -> tuple[Array, Array]:
        order = np.argsort(self.heads, kind="stable")
        return order, self.heads[order]


def relations_of(model: Model, window: int | None) -> Sides | Dependencies:
    """The dependencies of a parsed text, unless a window is asked for."""
    corpus = finder(model).corpus
    if window is None and corpus.has("head") and corpus.has("relation"):
        return _dependencies(model)
    return Sides(word_window(model, window))


@per_model
def _dependencies(model: Model) -> Dependencies:
    corpus = finder(model).corpus
    trees = Trees.of(corpus).collapsed(corpus.layers.get("lemma") or corpus.layers["form"])
    trees = trees.only(~trees.bearing(*_GRAMMATICAL))
    return Dependencies(finder(model), trees.heads, trees.relations)
