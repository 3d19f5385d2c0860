"""Scales on which people have rated some words, and a regression that extends them to the others."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.errors import InputError
from dsmcore.runtime import warn
from dsmcore.tables.columns import Columns
from dsmcore.tables.numbers import MISSING
from dsmcore.tables.totals import ends_in_total
from dsmcore.values.arrays import Array

_WORDS = "word", "term", "description", "lemma", "stimulus"
_WARRINER = {"valence": "V.Mean.Sum", "arousal": "A.Mean.Sum", "dominance": "D.Mean.Sum"}
_LANDMARKS = 2000


def read_ratings(path: Path, scales: Sequence[str], encoding: str) -> tuple[list[str], dict[str, Array]]:
    """The words, and for each scale their ratings, which are NaN where the file has none."""
    table = Columns(path, encoding, 2, _WORDS)
    sheet, words = table.sheet, table.cells(table.claim(table.named(*_WORDS), "the words"))
    known = {name: column for name, own in _WARRINER.items() if (column := sheet.find(own)) is not None}
    chosen = {
        scale: known[scale.lower()] if scale.lower() in known else sheet.column(scale) for scale in scales
    }
    chosen = chosen or known or {table.name(column): column for column in table.free(numeric=True)}
    if not chosen:
        raise InputError(path, None, "there is no column of ratings.")

    def numbers(column: int) -> Array:
        return np.array(
            [
                np.nan if row.cells[column].lower() in MISSING else sheet.number(row, column)
                for row in table.rows
            ]
        )

    ratings = np.column_stack(list(map(numbers, chosen.values())))
    if ends_in_total(words, ratings):
        warn(f"{path}: the row {words[-1]!r} is the sum of the others, and is left out.")
        words, ratings = words[:-1], ratings[:-1]
    return words, dict(zip(chosen, ratings.T, strict=True))


def feature_map(vectors: Array, seed: int) -> Any:
    """Features on which ridge regression is about that with a Gaussian kernel, by Nyström's method."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    kernel = Nystroem(gamma=0.5, n_components=min(_LANDMARKS, len(vectors)), random_state=seed)
    return make_pipeline(Normalizer(), kernel).fit(vectors)


class Regression:
    """Ridge regression. Generalised cross-validation among the fitted words chooses its penalty.

    The features' Gram matrix is summed once, so that a fold costs only what it takes away.
    """

    PENALTIES = np.logspace(-4, 2, 19)

    def __init__(self, features: Array, ratings: Array) -> None:
        self._x, self._y = features.astype(np.float64), ratings
        self._gram = self._x.T @ self._x

    def fitted(self, left_out: Array) -> tuple[Array, Array]:
        """The weights and intercepts of each scale, from all the words but those in the mask."""
        count, kept = np.count_nonzero(~left_out), (~left_out).astype(np.float64)
        centre, mean, out = kept @ self._x / count, kept @ self._y / count, self._x[left_out]
        spreads, axes = np.linalg.eigh(self._gram - out.T @ out - count * np.outer(centre, centre))
        deviations, spreads = (self._y - mean) * kept[:, np.newaxis], spreads.clip(0)
        along, shrunk = axes.T @ (self._x.T @ deviations), 1 / (spreads + self.PENALTIES[:, np.newaxis])
        errors = (deviations**2).sum(axis=0) - (2 * shrunk - spreads * shrunk**2) @ along**2
        freedom = (count - 1 - shrunk @ spreads).clip(1e-9)
        weights = axes @ (shrunk[(errors / freedom[:, np.newaxis] ** 2).argmin(axis=0)].T * along)
        return weights, mean - centre @ weights
