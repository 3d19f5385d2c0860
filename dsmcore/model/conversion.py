"""To and from the objects of gensim and pandas."""

from typing import Any

import numpy as np

from dsmcore._base import arrays
from dsmcore.data.foreign import check_dense_size
from dsmcore.errors import DsmError, require
from dsmcore.model import Model


def to_gensim(model: Model, *, dense: bool = False) -> Any:
    """A copy as gensim's `KeyedVectors`. A large sparse model must be asked for as `dense`."""
    keyed = require("gensim.models", "word2vec").KeyedVectors(len(model.space.columns))
    keyed.add_vectors(list(model.terms), _spelled_out(model, dense, np.float32))
    frequencies = model.space.rows.frequencies
    # gensim wants counts when it saves, and orders the words by them.
    falling = frequencies is not None and not (np.diff(frequencies) > 0).any()
    keyed.expandos["count"] = np.array(frequencies) if falling else np.arange(len(model), 0, -1)
    return keyed


def to_pandas(model: Model, *, dense: bool = False) -> Any:
    """A copy as a data frame, indexed by term. A large sparse model must be asked for as `dense`."""
    try:
        import pandas as pd
    except ImportError as error:
        raise DsmError("This needs pandas. Run: pip install pandas") from error
    index = pd.Index(list(model.terms), name="term")
    return pd.DataFrame(_spelled_out(model, dense), index, list(model.space.features), copy=True)


def _spelled_out(model: Model, dense: bool, dtype: Any = None) -> arrays.Array:
    if not dense:
        check_dense_size(model.space, "Use `model.vectors` or a reducer, or ask for it with dense=True.")
    return np.asarray(arrays.dense(model.vectors), dtype)
