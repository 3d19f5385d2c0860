"""How often a word has each collocate in each relation, document by document."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels
from dsmcore.toolkit import Array, csr
from dsmcore_builtin.queries.evidence.counting.relations import Dependencies, Sides
from dsmcore_builtin.queries.evidence.counting.windows import listed_words
from dsmcore_builtin.queries.evidence.matching import Node
from dsmcore_builtin.queries.evidence.parts import Part, frequencies_in
from dsmcore_builtin.shared import keyness
from dsmcore_builtin.shared.tally import FEWEST_DOCUMENTS, Tally
from dsmcore_builtin.shared.text.occurrences import Finder


@frozen(eq=False)
class Usage:
    """A node's collocates. A cell is a relation with a word, and has an entry in `relations` and `types`."""

    names: Labels
    words: Labels
    relations: Array
    types: Array
    tally: Tally
    """The counts of the cells by document. A document's length is how often it has the node."""
    frequencies: Array
    """How often each of the `words` occurs in the same part of the corpus."""

    @property
    def counts(self) -> Array:
        return self.tally.counts

    @cached_property
    def log_dice(self) -> Array:
        """14 + log₂(2 f(x, y) / (f(x) + f(y))), at most 14. It is minus infinity for a count of zero."""
        dice = 2 * self.counts / np.maximum(self.tally.tokens + self.frequencies[self.types], 1)
        with np.errstate(divide="ignore"):
            return np.asarray(14 + np.log2(np.minimum(dice, 1)))

    def labels(self, cells: Array) -> tuple[Labels, Labels]:
        return self.names.take(self.relations[cells]), self.words.take(self.types[cells])

    def figures(self, cells: Array) -> tuple[Array, Array]:
        """The cells' counts, and their logDice or None."""
        return self.counts[cells], np.where(self.counts[cells] > 0, self.log_dice[cells].astype(object), None)  # type: ignore[call-overload]


def usages(
    found: Finder, relations: Sides | Dependencies, nodes: Sequence[tuple[Node, Part | None]]
) -> list[Usage]:
    """The usage of each node in its part, all with the same cells."""
    from scipy.sparse import csr_array

    words, listed = found.vocabulary.types.labels, listed_words(found.vocabulary)
    tallies = []
    for node, _ in nodes:
        _, documents, lengths = np.unique(
            found.documents(node.starts), return_inverse=True, return_counts=True
        )
        shape = len(lengths), len(relations.names) * len(words)
        cells = csr_array(shape, dtype=np.int64)
        for links in relations.links(node):
            types = found.types_at(links.tokens)
            places = documents[links.nodes], links.relations.astype(np.int64) * len(words) + types
            cells = cells + csr_array((listed[types].astype(np.int64), places), shape)
        tallies.append(Tally(cells, lengths))
    seen = np.unique(np.concatenate([tally.cells.indices for tally in tallies]))
    return [
        Usage(
            relations.names,
            words,
            *np.divmod(seen, len(words)),
            _narrowed(tally, seen),
            frequencies_in(found, part),
        )
        for tally, (_, part) in zip(tallies, nodes, strict=True)
    ]


def _narrowed(tally: Tally, columns: Array) -> Tally:
    """Only these columns, which hold all the counts. Slicing would take memory for all the others."""
    cells = tally.cells
    return Tally(
        csr(cells.data, np.searchsorted(columns, cells.indices), cells.indptr, len(columns)), tally.lengths
    )


def difference(first: Usage, second: Usage) -> tuple[Array, Array]:
    """How far each cell leans to the first usage, and the q of `keywords` for the difference in its rate.

    The lean is the excess over an equal rate, in standard deviations. With too few documents, q is None.
    """
    ours, theirs = first.tally, second.tally
    share, totals = ours.tokens / max(ours.tokens + theirs.tokens, 1), ours.counts + theirs.counts
    lean = 2 * (np.arcsin(np.sqrt(ours.counts / totals)) - np.arcsin(np.sqrt(share))) * np.sqrt(totals)
    if min(len(ours.lengths), len(theirs.lengths)) < FEWEST_DOCUMENTS or not len(totals):
        return lean, np.full(len(lean), None)
    clumping = keyness.joint_clumping(ours, theirs)
    return lean / np.sqrt(clumping), keyness.q_values(ours, theirs, keyness.p_values(ours, theirs, clumping))
