"""Models from matrices in memory. The numbers and labels enter the id, as a file's bytes would."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from dsmcore._base.arrays import values
from dsmcore.data.foreign import checked_counts, checked_space
from dsmcore.data.space import Space
from dsmcore.errors import DsmError, SpecError
from dsmcore.model import Model
from dsmcore.pipeline.build import carry_out
from dsmcore.pipeline.plan import plan
from dsmcore.pipeline.reading import GivenSpace
from dsmcore.pipeline.runner import Runner
from dsmcore.spec.parser import load_spec
from dsmcore.store.files import canonical_digest
from dsmcore.store.names import check_name
from dsmcore.store.store import Store, StoreLike


def from_matrix(
    matrix: Any,
    terms: Iterable[str] | None = None,
    features: Iterable[str] | None = None,
    *,
    name: str = "model",
    store: StoreLike = None,
    counts: bool = False,
    spec: Mapping[str, Any] | None = None,
) -> Model:
    """Store a numpy array, scipy matrix or pandas frame as a model, and return it.

    `terms` label the rows and `features` the columns. A frame has its own labels.
    `spec` may add scalers, a reducer and a metric. Association measures need the numbers to be `counts`.
    """
    check_name(name)
    if hasattr(matrix, "columns"):
        terms = matrix.index if terms is None else terms
        features = matrix.columns if features is None else features
        matrix = matrix.sparse.to_coo() if hasattr(matrix, "sparse") else _numbers(matrix)
    if terms is None:
        raise DsmError("Give the `terms`: one for each row of the matrix.")
    space = (checked_counts if counts else checked_space)(matrix, terms, features)
    reader = "matrix-market" if counts else "npz"
    try:
        parsed = load_spec({**(spec or {}), "name": name, "corpus": {"format": reader}})
    except SpecError as error:
        if counts or "needs counts" not in str(error):
            raise
        raise SpecError(f"{error} If the matrix holds counts, pass counts=True.") from error
    read = GivenSpace({"matrix": _digest(space), "counts": counts}, space)
    return carry_out(plan(parsed, read), Runner(Store(store)))


def _numbers(frame: Any) -> Any:
    for column, kind in frame.dtypes.items():
        if kind.kind not in "biuf":
            raise DsmError(f"The column {column!r} holds no numbers. If it has the terms, use `set_index`.")
    if (gaps := frame.columns[frame.isna().any().to_numpy()]).size:
        raise DsmError(f"The column {gaps[0]!r} has an empty cell. If that means zero, use `fillna(0)`.")
    numbers = frame.to_numpy()
    return numbers.astype(float) if numbers.dtype == object else numbers  # As pandas's own `Int64` gives.


def _digest(space: Space) -> str:
    numbers = values(space.cells)
    digest = hashlib.sha256(canonical_digest([space.terms, space.features, numbers.dtype.name]).encode())
    places = [
        getattr(space.cells, name).astype(np.int64) for name in ("indptr", "indices") if space.is_sparse
    ]
    for array in (*places, numbers):
        digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).data)
    return digest.hexdigest()


def from_gensim(vectors: Any, *, name: str = "model", store: StoreLike = None) -> Model:
    """Store gensim's `KeyedVectors`, or those of a model such as `Word2Vec`, and return the model."""
    vectors = getattr(vectors, "wv", vectors)
    if not hasattr(vectors, "index_to_key"):
        raise DsmError(
            f"Expected gensim's KeyedVectors or a model that has them, not {type(vectors).__name__}."
        )
    return from_matrix(vectors.vectors, vectors.index_to_key, name=name, store=store)
