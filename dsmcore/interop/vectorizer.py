"""A model as a step of a scikit-learn `Pipeline`."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from dsmcore._base.arrays import Array, Matrix, sparse, stack_rows
from dsmcore._base.runtime import Quiet, running, warn
from dsmcore.errors import DsmError, UnknownWordError
from dsmcore.model import Model, ModelLike, load
from dsmcore.store.store import StoreLike


class DocumentVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each document, a string or a list of tokens, into the vector that `model.text_vector` gives it.

    Fitting learns nothing from the documents: it fixes the version that a name stands for.
    A document with no known word gets zeros. The result is sparse if the model is.
    """

    def __init__(
        self,
        model: ModelLike,
        *,
        store: StoreLike = None,
        method: Literal["sum", "centroid", "product", "convolution"] = "centroid",
    ) -> None:
        self.model, self.store, self.method = model, store, method

    def fit(self, X: object = None, y: object = None) -> Self:
        """Load the model, and return this vectorizer. `X` and `y` are ignored."""
        self.model_ = load(self.model, self.store)
        return self

    def transform(self, X: Iterable[str | Sequence[str]]) -> Matrix:
        """Return a matrix with a row for each document in `X`."""
        if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
            raise DsmError("Expected a list or a single column of documents.")
        model = self._fitted()
        with running(observer=Quiet()):
            rows = [self._row(model, document) for document in X]
        if empty := sum(row is None for row in rows):
            warn(
                f"{empty:,} of {len(rows):,} documents have no word of {model.name!r}, so they are all zero."
            )
        zeros = model.vectors[:1].astype(np.float64) * 0
        return stack_rows([zeros if row is None else row for row in rows] or [zeros[:0]])

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return the labels of the columns that `transform` gives."""
        return np.array(self._fitted().space.features, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string, tags.input_tags.two_d_array = False, True, False
        return tags

    def _fitted(self) -> Model:
        return self.model_ if hasattr(self, "model_") else load(self.model, self.store)

    def _row(self, model: Model, document: str | Sequence[str]) -> Matrix | None:
        if not isinstance(document, str | list | tuple | np.ndarray):
            raise DsmError(f"A document is a string or a list of tokens, not {document!r}.")
        text = document if isinstance(document, str) else list(map(str, document))
        try:
            row = np.asarray(model.text_vector(text, method=self.method), np.float64)[np.newaxis]
        except UnknownWordError:
            return None
        return sparse(row) if model.space.is_sparse else row
