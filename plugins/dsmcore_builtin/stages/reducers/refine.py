"""Refining dense vectors on skip-gram's objective."""

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Counts, Labels, Refiner, Space, Traits, param
from dsmcore.toolkit import Array, dense, row_blocks, zeros
from dsmcore_builtin.shared.sums import column_means, column_sums, ratio
from dsmcore_builtin.stages.reducers.axes import seed_param

_NEEDS_DENSE = "'refine' improves dense vectors. Put it after a reducer such as `svd`."
_LENGTH = 3.05  # Of a vector at the start. Its square is the slope of a logistic fit to cosines.


@frozen
class Refine(Refiner):
    """Trains the vectors further on skip-gram's objective (Mikolov et al. 2013), with pairs from the counts.

    It raises log σ(w·f) for each counted pair of a word and a feature, and log σ(−w·n) for `negatives` noise
    features n. The features' vectors start from the loadings of the reducer before, or else from zero.
    """

    name = "refine"

    epochs: float = param(3.0, "How many times to learn from each counted pair.", above=0, at_most=100)
    rate: float = param(0.02, "The size of the first steps. It falls to zero.", above=0, at_most=0.1)
    negatives: int = param(5, "How many noise features weigh against a pair.", at_least=1, at_most=20)
    seed: int = seed_param()

    def after(self, before: Traits) -> Traits:
        if not before.dense:
            raise DsmError(_NEEDS_DENSE)
        return Traits(dense=True, non_negative=False)

    def refine(self, space: Space, counts: Counts) -> Space:
        from dsmcore_builtin.shared.skipgram.training import Training, table_for

        if space.is_sparse:
            raise DsmError(_NEEDS_DENSE)
        vectors, size = dense(space.matrix), len(space.columns)
        words, features = table_for(len(space.rows), size), table_for(len(counts.columns), size)
        words[:, :size] = vectors
        _start_from_loadings(features[:, :size], counts.features, space)
        for table in words, features:
            _spread(table[:, :size])
        Training(words, features, size, counts, self.negatives, self.seed).run(self.epochs, self.rate)
        if not np.isfinite([words.min(), words.max()]).all():
            raise DsmError(f"'refine' diverged at `rate: {self.rate:g}`. Set a lower one.")
        refined = zeros(vectors.shape, np.float32)
        refined[:] = words[:, :size]
        return space.with_dimensions(refined)


def _start_from_loadings(vectors: Array, features: Labels, space: Space) -> None:
    """Fill in the features' vectors, if the space has loadings and they are not over earlier dimensions."""
    loaded = space.parts.get("features")
    if not isinstance(loaded, Labels) or loaded == Axis.numbered(len(loaded)).labels:
        return
    rows, loadings = features.positions(loaded), np.asarray(space.parts["loadings"])
    weights = np.sqrt(column_sums(space.matrix, np.square)).astype(np.float32)
    for start, stop in row_blocks(loadings):
        vectors[rows[start:stop]] = loadings[start:stop] * weights


def _spread(vectors: Array) -> None:
    """Take from the vectors the direction that they share, and give them one length. Zeros stay zero."""
    _set_lengths(vectors, 1.0)
    mean, placed = column_means(vectors).astype(np.float32), vectors.any(axis=1, keepdims=True)
    np.subtract(vectors, mean, out=vectors, where=placed)
    _set_lengths(vectors, _LENGTH)


def _set_lengths(vectors: Array, length: float) -> None:
    vectors *= ratio(length, np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))[:, np.newaxis]
