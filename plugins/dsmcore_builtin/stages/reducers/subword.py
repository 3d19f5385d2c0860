"""Letting a word borrow from the words that are spelled like it."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Labels, Layer, ParameterError, Reducer, Space, Traits, param
from dsmcore.toolkit import Array, Matrix, Sparse, csr, dense, offsets_of

_NEEDS_DENSE = "'subword' mixes dense vectors. Put it after a reducer such as `svd`."
_LONGEST_WORD = 100  # Longer strings are not words, and have too many n-grams.
_PANEL = 32  # Dimensions at a time, since there are many more n-grams than words.


@frozen
class Subword(Reducer):
    """Mixes into each vector v those of the words that share its character n-grams: (1 − w) v + w g.

    Each n-gram of `<word>` stands for the mean of the words that have it, and g is the mean of these. That
    includes the word itself, so one chance likeness of spelling cannot replace it. The weight w is
    strength / (strength + frequency), so rare words borrow most. An unseen word gets g alone.
    """

    name = "subword"
    costly = False

    shortest: int = param(4, "The fewest characters in an n-gram.", at_least=1, at_most=20)
    longest: int = param(6, "The most.", at_least=1, at_most=20)
    strength: float = param(300.0, "The frequency at which the weight w is a half.", above=0)

    def __attrs_post_init__(self) -> None:
        if self.longest < self.shortest:
            raise ParameterError("longest", f"must be at least `shortest`, which is {self.shortest}.")

    def after(self, before: Traits) -> Traits:
        if not before.dense:
            raise DsmError(_NEEDS_DENSE)
        return Traits(non_negative=before.non_negative, dense=True)

    def apply(self, space: Space) -> Space:
        if space.is_sparse:
            raise DsmError(_NEEDS_DENSE)
        vectors, has = dense(space.matrix), self._grams_of(space.terms)
        own_grams = np.diff(has.indptr)
        borrowed = np.where(own_grams > 0, self._weights(space), 0)
        shares = has.multiply((borrowed / np.maximum(own_grams, 1))[:, np.newaxis])
        from_each = shares.multiply(1 / has.sum(axis=0)).tocsr().astype(np.float32)
        mixed = vectors * (1 - borrowed[:, np.newaxis]).astype(np.float32)
        for start in range(0, vectors.shape[1], _PANEL):
            panel = slice(start, start + _PANEL)
            mixed[:, panel] += from_each @ (has.T @ vectors[:, panel])
        return space.with_matrix(mixed)

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        """The rows as they are: a new row has no spelling, so it borrows nothing."""
        return rows

    def unseen(self, space: Space, word: str) -> Array | None:
        marked = [_marked(term) for term in space.terms]
        text, starts = "".join(marked), offsets_of(list(map(len, marked)))
        places = (list(_places(gram, text)) for gram in self._grams(word))
        sharing = (np.searchsorted(starts, own, "right") - 1 for own in places)
        means = [space.matrix[np.unique(rows)].mean(axis=0) for rows in sharing if len(rows)]
        return np.mean(means, axis=0) if means else None

    def _weights(self, space: Space) -> Array:
        """The share w that each word borrows. Where frequencies are unknown, it is a half."""
        known = space.rows.commonness
        frequencies = np.full(len(space.rows), self.strength) if known is None else known
        return np.asarray(self.strength / (self.strength + frequencies))

    def _grams(self, word: str) -> list[str]:
        marked, sizes = _marked(word), range(self.shortest, self.longest + 1)
        return list(dict.fromkeys(marked[i : i + n] for n in sizes for i in range(len(marked) - n + 1)))

    def _grams_of(self, terms: Labels) -> Sparse:
        """A row for each term, with a 1 for each of its n-grams."""
        grams = list(map(self._grams, terms))
        found = Layer.of(list(chain.from_iterable(grams)))
        ones = np.ones(len(found.ids), np.float32)
        return csr(ones, found.ids, offsets_of(list(map(len, grams))), len(found.labels))


def _marked(word: str) -> str:
    """The word between two marks that no word holds."""
    return f"\x02{word}\x03" if len(word) <= _LONGEST_WORD else ""


def _places(gram: str, text: str) -> Iterator[int]:
    place = text.find(gram)
    while place >= 0:
        yield place
        place = text.find(gram, place + 1)
