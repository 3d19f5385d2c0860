"""A model's features: which a word has, and which two words share."""

from typing import Any

import numpy as np

from dsmcore import Model
from dsmcore.stages import Axis, Space
from dsmcore.toolkit import Array, is_sparse, stored_model, why_no_counts
from dsmcore_builtin.shared.caching import per_model


@per_model
def is_reduced(model: Model) -> bool:
    """Whether the model's columns are latent dimensions, which have numbers and no names."""
    space, roles = model.space, stored_model(model).record["roles"]
    if "counts" in roles and roles["space"] == roles["scaled"]:  # Documents, too, may be named by number.
        return False
    return not space.is_sparse and space.features == Axis.numbered(len(space.columns)).labels


def has_features(model: Model) -> bool:
    """Whether the features can be read: not for imported vectors, nor once the scaled matrix is lost."""
    stored = stored_model(model)
    return not is_reduced(model) or ("counts" in stored.record["roles"] and stored.has("scaled"))


def why_no_features(model: Model) -> str:
    stored = stored_model(model)
    if "learner" in model.spec:
        return why_no_counts(stored)
    if "counts" not in stored.record["roles"]:
        return f"{model.name!r} was made from imported vectors, so it has no features, counts or text."
    return f"The features of {model.name!r} are no longer in the store. Build the model again to see them."


def feature_space(model: Model) -> Space:
    """The last matrix on the way to the model's vectors whose columns are features, else the vectors."""
    return model.scaled if is_reduced(model) and has_features(model) else model.space


def filled(space: Space, term: str) -> tuple[Array, Array]:
    """The columns in which a term's row is not zero, and its numbers there."""
    row, cells = space.terms.position(term), space.cells
    if row is None:
        return np.zeros(0, np.int32), np.zeros(0)
    columns: Array
    numbers: Array
    if is_sparse(cells):
        span = slice(cells.indptr[row], cells.indptr[row + 1])
        columns, numbers = cells.indices[span], cells.data[span]
    else:
        numbers = cells[row][columns := np.flatnonzero(cells[row])]
    return columns, np.divide(numbers, space.denominator, dtype=np.float64)


def unit_row(space: Space, term: str) -> tuple[Array, Array]:
    """Like `filled`, for the row scaled to length one."""
    columns, numbers = filled(space, term)
    return columns, numbers / (np.linalg.norm(numbers) or 1)


def unit_vector(model: Model, term: str) -> Array:
    """A term's row of `feature_space` at length one, with its zeros."""
    space = feature_space(model)
    return np.bincount(*unit_row(space, term), len(space.columns)).astype(np.float64)


def stated_contexts(model: Model) -> list[dict[str, Any]]:
    """The contexts as the spec states them, which needs none of their plugins."""
    stated = model.spec.get("context") or []
    return stated if isinstance(stated, list) else [stated]


def feature_legend(model: Model) -> list[str]:
    """Notes on what `@2` and `-l` mean, where the model has such features."""
    contexts, notes = stated_contexts(model), []
    if len(contexts) > 1:
        named = (f"{f'@{n}' if n > 1 else 'no mark'}: {_described(c)}" for n, c in enumerate(contexts, 1))
        notes.append(f"Contexts: {'; '.join(named)}.")
    if any(context["type"] == "surface" and context["structured"] for context in contexts):
        notes.append("With the feature X-l, the word stands to the left of X; with X-r, to its right.")
    return notes


def _described(context: dict[str, Any]) -> str:
    if context["type"] != "surface":
        return " ".join(filter(None, (context["type"], context.get("unit") and f"by {context['unit']}")))
    sides = (context["window"] if context[side] is None else context[side] for side in ("left", "right"))
    return f"window of {' + '.join(map(str, dict.fromkeys(sides)))} {context['distance']}"
