"""What a model must have, for the queries that only some models can answer."""

from collections.abc import Callable
from typing import TypeVar

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.toolkit import stored_model

L = TypeVar("L")


def has_counts(model: Model) -> bool:
    """Whether the store holds the model's counts of terms with features."""
    return not model.spec.get("learner") and stored_model(model).has("counts")


def is_dense(model: Model) -> bool:
    return not model.space.is_sparse


def learned_by(name: str) -> Callable[[Model], bool]:
    """A test for the models that the learner `name` made, and that nothing has scaled or reduced since."""
    return lambda model: (model.spec.get("learner") or {}).get("type") == name and _is_as_learned(model)


def _is_as_learned(model: Model) -> bool:
    return not (model.spec.get("reducer") or model.spec["scalers"])


def learner_of(model: Model, family: type[L], lack: str, presets: str) -> L:
    """The model's learner, or an error that names the presets to build instead."""
    for learner in stored_model(model).stages("learner"):
        if not isinstance(learner, family):
            break
        if not _is_as_learned(model):
            why = "since it was scaled or reduced"
            raise DsmError(f"{model.name!r} {lack} any more, {why}. Build it without.")
        return learner
    raise DsmError(f"{model.name!r} {lack}. Build the preset {presets}.")
