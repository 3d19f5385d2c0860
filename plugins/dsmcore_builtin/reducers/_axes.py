"""What the reducers that find new axes have in common."""

from typing import Any

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.runtime import warn
from dsmcore.stages.base import param
from dsmcore.values.arrays import Array
from dsmcore.values.space import Space


def dimensions_param(default: int) -> Any:
    return param(default, "How many dimensions to keep.", at_least=1)


def seed_param() -> Any:
    return param(0, "Decides the random start.", at_least=0, at_most=2**32 - 1)


def attainable(asked: int, rank: int) -> int:
    """How many dimensions there will be."""
    if rank < 1:
        raise DsmError(
            "The scaled matrix has no variation to make dimensions of. Add text, or change scalers."
        )
    if rank < asked:
        warn(f"{asked} dimensions were asked for. Keeping {rank}, the rank of the matrix.")
    return min(asked, rank)


def loadings_of(space: Space, axes: Array) -> dict[str, Any]:
    """The parts that describe new axes by features: the original ones, if `space` is reduced already."""
    if "loadings" not in space.parts:
        return {"loadings": axes.astype(np.float32, copy=False), "features": space.features}
    loadings = np.asarray(space.parts["loadings"]) @ axes.astype(np.float32)
    return {"loadings": loadings, "features": space.parts["features"], "axes": axes}


def axes_of(space: Space) -> Array:
    """The axes that were given to `loadings_of`."""
    return np.asarray(space.parts.get("axes", space.parts["loadings"]))
