"""A vector for each use of a word: the sum of the words around it, from a model or an encoder."""

from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Labels
from dsmcore.toolkit import Array, Matrix, Sparse, csr, dense, is_sparse, lookup, offsets_of, stored_model
from dsmcore_builtin.shared.encoders import Encoder, passages

WINDOW = 20
"""The tokens on each side of a use that count, the nearer for more."""
_STEPS = np.delete(np.arange(-WINDOW, WINDOW + 1), WINDOW)
_NEARNESS = (WINDOW + 1 - np.abs(_STEPS)).astype(np.float32)
_SMOOTHING = 3e-4
_FOLDED_WIDTH = 512


@frozen(eq=False)
class UseVectors:
    """Gives the tokens of a corpus vectors in the space of a model, which may be of another corpus."""

    corpus: Corpus
    type_of: Array
    """For each id of the corpus's term layer, its position in `types`, or -1 if it is no term."""
    types: Labels
    frequencies: Array
    """How often the corpus has each type."""
    rows: Array
    """Each type's row in `words`, or -1 if it has no vector."""
    words: Array
    """Vectors of length one, for the types that have any."""
    encoder: Encoder | None = None

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        type_of: Array,
        types: Labels,
        frequencies: Array,
        model: Model,
        *,
        borrowed: bool = True,
    ) -> "UseVectors":
        rows = _rows_in(model, types, borrowed)
        known = np.flatnonzero(rows >= 0)
        rows[known], words = np.arange(len(known)), unit(_dense(model.vectors[rows[known]]))
        return cls(corpus, type_of, types, frequencies, rows, words, encoder_of(model))

    @property
    def coverage(self) -> float:
        """The share of the corpus's words that have a vector."""
        return float(self.frequencies[self.rows >= 0].sum() / max(self.frequencies.sum(), 1))

    @cached_property
    def type_of_row(self) -> Array:
        """For each row of `words`, its position in `types`."""
        return np.flatnonzero(self.rows >= 0)

    def documents(self, positions: Array) -> Array:
        return np.searchsorted(self.corpus.offsets["document"], positions, "right") - 1

    def at(self, positions: Array) -> Array:
        """A vector of length one for each token, or of zeros if no word around it has one."""
        if self.encoder is None:
            return unit(self.around(positions) @ self.words)
        return unit(self._encoded(self.encoder, positions))

    def around(self, positions: Array) -> Sparse:
        """For each token, the weights of the `words` near it in its document, other than itself."""
        _, types, weights, sizes = self._near(positions, self.corpus.offsets["document"], self._type_with_row)
        return csr(weights, self.rows.take(types), offsets_of(sizes), len(self.words))

    def _encoded(self, encoder: Encoder, positions: Array) -> Array:
        """The same sums, of the encoder's vectors in each token's sentence.

        The token's own vector is mostly its spelling, and agrees less with people's judgements of change.
        """
        tokens, _, weights, sizes = self._near(positions, passages(self.corpus), self.type_of)
        owners, sums = (
            np.repeat(np.arange(len(positions)), sizes),
            np.zeros((len(positions), self.words.shape[1]), np.float32),
        )
        for places, vectors in encoder.at(self.corpus, tokens):
            np.add.at(sums, owners[places], weights[places, None] * unit(vectors))
        return sums

    def _near(self, positions: Array, starts: Array, type_of: Array) -> tuple[Array, Array, Array, Array]:
        """The tokens near each position, with their types and weights, and how many each position has.

        They lie in its stretch of those that begin at `starts`, and have another type in `type_of`.
        """
        own = np.searchsorted(starts, positions, "right")[:, None]
        tokens, ids = positions[:, None] + _STEPS, np.asarray(self.corpus.term_ids)
        types = type_of.take(ids.take(tokens, mode="clip"))
        counted = (tokens >= starts[own - 1]) & (tokens < starts[own]) & (types >= 0)
        counted &= types != self.type_of[ids[positions]][:, None]
        weights = (_NEARNESS * self._rarity.take(types))[counted]
        return tokens[counted], types[counted], weights, np.count_nonzero(counted, axis=1)

    @cached_property
    def _type_with_row(self) -> Array:
        """`type_of`, with -1 for the types that have no vector."""
        return np.where(np.append(self.rows, -1)[self.type_of] >= 0, self.type_of, -1).astype(np.int32)

    @cached_property
    def _rarity(self) -> Array:
        """A weight for each type that is small for the commonest, as in Arora et al. (2017)."""
        return np.asarray(_SMOOTHING / (_SMOOTHING + self.frequencies / self.frequencies.sum()), np.float32)


def unit(vectors: Array) -> Array:
    """The rows at length one. Rows of zeros stay."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1)[..., None])


def encoder_of(model: Model) -> Encoder | None:
    """The encoder that made a contextual model, as it was then. None for any other model."""
    learner = model.spec.get("learner") or {}
    if learner.get("type") != "contextual" or model.spec.get("reducer") or model.spec["scalers"]:
        return None
    commit = stored_model(model).record["steps"][-1]["stages"][0]["environment"]["revision"]
    encoder: Encoder = evolve(stored_model(model).stages("learner")[0].network, revision=commit)
    if encoder.commit != commit:
        raise DsmError(f"{encoder.name!r} has changed since {model.name!r} was built. Build it again.")
    return encoder


def _dense(vectors: Matrix) -> Array:
    """Sparse rows are folded into few columns, with signs by lot. On average that keeps their products."""
    if is_sparse(vectors) and (width := vectors.shape[1]) > _FOLDED_WIDTH:
        random = np.random.default_rng(0)
        signs, columns = (
            random.choice(np.array([-1, 1], np.float32), width),
            random.permutation(width) % _FOLDED_WIDTH,
        )
        vectors = vectors @ csr(signs, columns, np.arange(width + 1), _FOLDED_WIDTH)
    return np.asarray(dense(vectors), np.float32)


def _rows_in(model: Model, types: Labels, borrowed: bool) -> Array:
    """The model's row for each type. The words of another corpus may differ in case or suffix."""
    rows = np.array(model.terms.positions(types))
    if borrowed:
        lacking = np.flatnonzero(rows < 0)
        found = map(lookup(model).matcher.row, types.take(lacking))
        rows[lacking] = [-1 if row is None else row for row in found]
    return rows
