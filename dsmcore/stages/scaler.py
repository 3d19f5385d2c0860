"""Scalers change the numbers in a matrix, and leave its rows and columns as they are."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from dsmcore.stages.base import Stage, Traits
from dsmcore.stages.scaling import Pass
from dsmcore.stages.scaling import Scaling as Scaling
from dsmcore.values.arrays import Matrix
from dsmcore.values.space import Space


class Scaler(Stage):
    """One that turns sparse rows dense needs a parameter `dense`, by which a spec consents."""

    kind = "scaler"
    whole_rows: ClassVar[bool] = False
    """Whether it must see a row whole. Until the first such scaler, each context is scaled by itself."""

    @abstractmethod
    def fit(self, space: Space) -> Scaling:
        """Learn what is needed from the whole space, and return what scales a block of its rows."""

    def after(self, before: Traits) -> Traits:
        """What holds of the result. Raise `DsmError` if this scaler makes no sense after `before`."""
        return Traits(dense=before.dense)

    @property
    def fits_by_axes(self) -> bool:
        """Whether `fit` never looks at the cells. Such a scaler shares the pass of the one before it."""
        return type(self).fit is RowScaler.fit

    def apply(self, space: Space) -> Space:
        return Pass([self], space).result()


def apart_and_together(scalers: Sequence[Scaler]) -> tuple[Sequence[Scaler], Sequence[Scaler]]:
    """Each context has its own marginals, so they are scaled apart until a scaler needs whole rows."""
    first = next((place for place, scaler in enumerate(scalers) if scaler.whole_rows), len(scalers))
    return scalers[:first], scalers[first:]


class RowScaler(Scaler):
    """A scaler that needs to know nothing about the other rows."""

    @abstractmethod
    def scale(self, block: Space) -> Matrix: ...

    def fit(self, space: Space) -> Scaling:
        return self.scale
