"""A model's vectors as the objects of gensim and pandas."""

from typing import Any

import numpy as np

from dsmcore._base import arrays
from dsmcore.data.foreign import check_dense_size
from dsmcore.data.space import Space
from dsmcore.errors import require
from dsmcore.results.table import pandas


def to_gensim(space: Space, *, dense: bool = False) -> Any:
    """A copy as gensim's `KeyedVectors`. A large sparse model must be asked for as `dense`."""
    keyed = require("gensim.models", "word2vec").KeyedVectors(len(space.columns))
    keyed.add_vectors(list(space.terms), _spelled_out(space, dense, np.float32))
    frequencies = space.rows.frequencies
    # gensim wants counts when it saves, and orders the words by them.
    falling = frequencies is not None and not (np.diff(frequencies) > 0).any()
    keyed.expandos["count"] = np.array(frequencies) if falling else np.arange(len(space.rows), 0, -1)
    return keyed


def to_pandas(space: Space, *, dense: bool = False) -> Any:
    """A copy as a data frame, indexed by term. A large sparse model must be asked for as `dense`."""
    pd = pandas()
    index = pd.Index(list(space.terms), name="term")
    return pd.DataFrame(_spelled_out(space, dense), index, list(space.features), copy=True)


def _spelled_out(space: Space, dense: bool, dtype: Any = None) -> arrays.Array:
    if not dense:
        check_dense_size(space, "Use `model.vectors` or a reducer, or ask for it with dense=True.")
    return np.asarray(arrays.dense(space.matrix), dtype)
