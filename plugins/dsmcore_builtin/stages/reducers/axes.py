"""What the reducers have in common: parameters, limits, and the parts that describe new axes."""

from typing import Any

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.stages import Reducer, Space, Traits, param
from dsmcore.toolkit import Array, values, warn

_BY_DIMENSION = "singular_values", "variance_explained", "loadings", "axes"


class SignedReducer(Reducer):
    """A reducer whose vectors have negative numbers, so that a spec that cannot take those is refused."""

    def after(self, before: Traits) -> Traits:
        return Traits(dense=True, non_negative=False)


def dimensions_param(default: int, at_most: int | None = None) -> Any:
    return param(default, "How many dimensions to keep.", at_least=1, at_most=at_most)


def power_param() -> Any:
    return param(1.0, "The power of the singular values.", at_least=-2, at_most=4)


def seed_param() -> Any:
    return param(0, "Decides the random start.", at_least=0, at_most=2**32 - 1)


def attainable(asked: int, rank: int) -> int:
    """How many dimensions there will be: those asked for, or with a warning the matrix's rank."""
    if rank < 1:
        raise DsmError("The scaled matrix has nothing to make dimensions of. Add text, or change scalers.")
    if rank < asked:
        warn(f"{asked} dimensions were asked for. Keeping {rank}, the rank of the matrix.")
    return min(asked, rank)


def need_non_negative(name: str, given: Traits | Space) -> None:
    """Refuse negative numbers: from what a spec foretells, or from the matrix itself."""
    if given.non_negative is False if isinstance(given, Traits) else values(given.cells).min(initial=0) < 0:
        raise DsmError(f"{name!r} needs a matrix with no negative numbers. Give it counts, or `ppmi` scores.")


def loadings_of(space: Space, axes: Array) -> dict[str, Any]:
    """The parts that describe new axes by features: the original ones, if `space` is reduced already."""
    axes = axes.astype(np.float32, copy=False)
    if "loadings" not in space.parts:
        return {"loadings": axes, "features": space.features}
    return {"loadings": space.parts["loadings"] @ axes, "features": space.parts["features"], "axes": axes}


def axes_of(space: Space) -> Array:
    """The axes that were given to `loadings_of`."""
    return np.asarray(space.parts.get("axes", space.parts["loadings"]))


def parts_for(space: Space, dimensions: Array | slice) -> dict[str, Any]:
    """The parts of a space that keeps only some of its dimensions."""
    present = (name for name in _BY_DIMENSION if name in space.parts)
    return {**space.parts, **{name: np.asarray(space.parts[name])[..., dimensions] for name in present}}
