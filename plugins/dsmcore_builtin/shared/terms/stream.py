"""The terms of a corpus in a row, as phrases see them."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Corpus, Labels, Layer
from dsmcore.toolkit import Array

JOINED = "joined"
"""The layer that marks the words of phrases: one "bears" the phrase's term, and the rest are "absorbed"."""
_ROLES = Labels(["", "absorbed", "bears"])
_FREE, _ABSORBED, _BEARS = range(3)


@frozen(eq=False)
class Stream:
    """The corpus's `tokens` that no phrase has absorbed. `linked` is false where a sentence starts."""

    corpus: Corpus
    tokens: Array
    terms: Layer
    linked: Array

    @classmethod
    def of(cls, corpus: Corpus) -> "Stream":
        """The stream of a whole corpus."""
        tokens = np.flatnonzero(_roles(corpus) != _ABSORBED)
        linked = np.ones(len(tokens) + 1, bool)
        linked[np.searchsorted(tokens, corpus.offsets["sentence"])] = False
        return cls(corpus, tokens, corpus.terms.take(tokens).used(), linked)

    def matches(self, layer: Layer, phrases: Sequence[Sequence[str]]) -> tuple[Array, Array]:
        """The length of the longest phrase that starts at each place, and which phrases occur at all.

        All places walk down the tree of the phrases' prefixes together, one word a step.
        """
        lengths, seen = np.zeros(len(self.tokens), np.int32), np.zeros(len(phrases), bool)
        sizes, width = np.array(list(map(len, phrases)), int), len(layer.labels) + 1
        starts = np.flatnonzero(layer.where({phrase[0] for phrase in phrases}.__contains__))
        reached, prefixes = np.zeros(len(starts), np.int64), np.zeros(len(phrases), np.int64)
        for depth in range(sizes.max(initial=0)):
            going = np.flatnonzero(sizes > depth)
            words = layer.labels.positions(phrases[i][depth] for i in going.tolist())
            edges, prefixes[going] = np.unique(prefixes[going] * width + words + 1, return_inverse=True)
            steps = reached * width + layer.ids[starts + depth] + 1
            reached = np.searchsorted(edges, steps).clip(max=len(edges) - 1)
            starts, reached = (values[edges[reached] == steps] for values in (starts, reached))
            ending = going[sizes[going] == depth + 1]
            lengths[starts[np.isin(reached, prefixes[ending])]] = depth + 1
            seen[ending] = np.isin(prefixes[ending], reached)
            goes_on = self.linked[starts + depth + 1]
            starts, reached = starts[goes_on], reached[goes_on]
        return lengths, seen

    def joined(self, lengths: Array) -> Corpus:
        """The corpus in which one token of each phrase has the phrase for its term, and the rest none."""
        from dsmcore_builtin.shared.terms.kernels import drop_overlaps

        drop_overlaps(lengths)
        ids, labels = np.full(len(self.corpus), len(self.terms.labels), np.int32), [*self.terms.labels, ""]
        ids[self.tokens] = self.terms.ids
        roles = _roles(self.corpus)
        for length in np.unique(lengths[lengths > 0]).tolist():
            places = np.flatnonzero(lengths == length)[:, np.newaxis] + np.arange(length)
            examples, kinds = _distinct_rows(self.terms.ids[places])
            tokens = self.tokens[places]
            bearers = self._bearers(tokens, self.terms.where(bool)[places])
            ids[tokens], roles[tokens] = len(self.terms.labels), _ABSORBED
            ids[bearers], roles[bearers] = len(labels) + kinds, _BEARS
            labels += ["_".join(filter(None, self.terms.labels.take(words))) for words in examples]
        layers = {"term": Layer(ids, Labels(labels)), JOINED: Layer(roles, _ROLES)}
        return evolve(self.corpus, layers={**self.corpus.layers, **layers})

    def _bearers(self, tokens: Array, is_term: Array) -> Array:
        """A phrase's first word bears it or, in a parse, the word that links it to its sentence."""
        outward = np.zeros(tokens.shape, bool)
        if self.corpus.heads is not None:
            above = tokens + self.corpus.heads[tokens]
            outward = (above == tokens) | (above < tokens[:, :1]) | (above > tokens[:, -1:])
        return np.asarray(tokens[np.arange(len(tokens)), (is_term * (1 + outward)).argmax(axis=1)])


def is_whole_word(corpus: Corpus) -> Array:
    """For each token, whether it is neither in a phrase nor split into pieces."""
    piece = corpus.layers["form"].where(lambda form: not form)
    return np.asarray((_roles(corpus) == _FREE) & ~piece & ~np.roll(piece, -1))


def _roles(corpus: Corpus) -> Array:
    if not corpus.has(JOINED):
        return np.zeros(len(corpus), np.int32)
    return np.asarray(_ROLES.positions(corpus.layers[JOINED].labels)[corpus.layers[JOINED].ids])


def _distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Like `np.unique(axis=0)`, which is many times slower."""
    kinds, width = rows[:, 0].astype(np.int64), int(rows.max()) + 1
    for column in rows.T[1:]:
        _, first, kinds = np.unique(kinds * width + column, return_index=True, return_inverse=True)
    return rows[first], kinds
