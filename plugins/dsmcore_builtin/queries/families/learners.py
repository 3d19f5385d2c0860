"""Some questions can be put only to one family of models."""

from typing import TypeVar

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Learner
from dsmcore.toolkit import stored_model

L = TypeVar("L", bound=Learner)


def learner_of(model: Model, family: type[L], lack: str, presets: str) -> L:
    """The model's learner, or an error that names the presets to build instead."""
    for learner in stored_model(model).stages("learner"):
        if not isinstance(learner, family):
            break
        if model.spec.get("reducer") or model.spec["scalers"]:
            raise DsmError(
                f"{model.name!r} {lack} any more, since it was scaled or reduced. Build it without."
            )
        return learner
    raise DsmError(f"{model.name!r} {lack}. Build the preset {presets}.")
