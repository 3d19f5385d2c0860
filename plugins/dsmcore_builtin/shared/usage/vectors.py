"""A vector for each use of a word: from the words around it, or from an encoder."""

from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Labels
from dsmcore.toolkit import Array, Matrix, Sparse, csr, dense, is_sparse, lookup, offsets_of, stored_model
from dsmcore_builtin.shared.encoders import Encoder

WINDOW = 20
"""The tokens on each side of a use that count, the nearer for more."""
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

    def documents(self, positions: Array) -> Array:
        return np.searchsorted(self.corpus.offsets["document"], positions, "right") - 1

    def at(self, positions: Array) -> Array:
        """A vector of length one for each token, or of zeros if no word around it has one."""
        if self.encoder is None or not len(positions):
            return unit(self.around(positions) @ self.words)
        places, vectors = map(np.concatenate, zip(*self.encoder.at(self.corpus, positions), strict=True))
        return unit(vectors[np.argsort(places)])

    def around(self, positions: Array) -> Sparse:
        """For each token, the weights of the `words` near it in its document, other than itself."""
        starts, documents = self.corpus.offsets["document"], self.documents(positions)[:, None]
        steps = np.delete(np.arange(-WINDOW, WINDOW + 1), WINDOW)
        tokens, ids = positions[:, None] + steps, np.asarray(self.corpus.term_ids)
        rows = self._row_of_id[ids.take(tokens, mode="clip")]
        counted = (tokens >= starts[documents]) & (tokens < starts[documents + 1]) & (rows >= 0)
        counted &= rows != self._row_of_id[ids[positions]][:, None]
        nearness = np.broadcast_to((WINDOW + 1 - np.abs(steps)).astype(np.float32), rows.shape)[counted]
        rows = rows[counted]
        return csr(nearness * self._rarity[rows], rows, offsets_of(counted.sum(axis=1)), len(self.words))

    @cached_property
    def _row_of_id(self) -> Array:
        return np.append(self.rows, -1).astype(np.int32)[self.type_of]

    @cached_property
    def _rarity(self) -> Array:
        """A weight for each of `words` that is small for the commonest, as in Arora et al. (2017)."""
        shares = self.frequencies[self.rows >= 0] / self.frequencies.sum()
        return np.asarray(_SMOOTHING / (_SMOOTHING + shares), np.float32)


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
        signs, columns = random.choice(np.float32([-1, 1]), width), random.permutation(width) % _FOLDED_WIDTH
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
