"""A word's row as a window would count it without weights or subsampling."""

from itertools import pairwise
from typing import cast

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Context
from dsmcore.toolkit import Array, make_stage, offsets_of, stored_model
from dsmcore_builtin.queries.evidence.features import stated_contexts
from dsmcore_builtin.queries.evidence.occurrences import finder
from dsmcore_builtin.queries.evidence.recounting import recount
from dsmcore_builtin.queries.needs import has_text

_PLAIN = {"weighting": "uniform", "sigma": None, "subsample": None}


def is_thinned(model: Model, index: int) -> bool:
    """Whether a context is a window that counts some pairs less than once."""
    return any(
        stated["type"] == "surface" and (stated["subsample"] or stated["weighting"] != "uniform")
        for stated in stated_contexts(model)[index : index + 1]
    )


def plain_row(model: Model, index: int, term: str) -> Array:
    """How often each feature of a context stands in a term's window."""
    if not has_text(model):
        raise DsmError(
            f"The counts of {model.name!r} are weighted or thinned out, so log-dice needs its text, which "
            "the store lacks. Name another measure, or build the model again."
        )
    context = cast(Context, make_stage("context", stated_contexts(model)[index] | _PLAIN))
    found, features = finder(model), stored_model(model).context_counts[index].features
    row, focus = np.zeros(len(features)), found.positions(term)
    edges = offsets_of([len(shard.documents) for shard in found.corpus.shards()]).tolist()
    for documents in pairwise(edges):
        for pairs in recount(context, found, documents, focus):
            ids, numbers = np.unique(pairs.features, return_counts=True)
            columns = features.positions(pairs.feature_labels.take(ids))
            row[columns[columns >= 0]] += numbers[columns >= 0]
    return row
