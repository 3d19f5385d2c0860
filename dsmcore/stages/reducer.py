"""Reducers give each term a new, shorter vector."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from dsmcore.stages.base import Stage, Traits
from dsmcore.values.arrays import Array
from dsmcore.values.space import Space


class Reducer(Stage):
    kind = "reducer"
    costly: ClassVar[bool] = True
    """Whether the result is stored, so that a change to a later stage does not run this one again."""

    @abstractmethod
    def apply(self, space: Space) -> Space: ...

    def after(self, before: Traits) -> Traits:
        """What holds of the result. Raise `DsmError` if this reducer makes no sense after `before`."""
        return Traits(dense=True)

    def steps(self) -> Sequence["Reducer"]:
        """The stages that a build runs in this one's place: a costly part that specs can share, say."""
        return (self,)

    def unseen(self, space: Space, word: str) -> Array | None:
        """A vector in the finished space for a word that the corpus lacks, if this reducer can make one."""
        return None
