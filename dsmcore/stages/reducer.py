"""Reducers give each term a new, shorter vector."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from dsmcore._base.arrays import Array, Matrix
from dsmcore.data.space import Counts, Space
from dsmcore.errors import DsmError
from dsmcore.stages.base import Stage, Traits


class Reducer(Stage):
    """Gives each term a new, usually shorter vector. A subclass needs only `name` and `apply`.

    It reports what it found in the `parts` of its result. `singular_values` and `variance_explained` (a share
    of the whole) have a number for each dimension. `loadings` has a row for each label in the part
    `features`, and a column for each dimension.
    """

    kind = "reducer"
    costly: ClassVar[bool] = True
    """Whether the result is stored, so that a change to a later stage does not run this one again."""

    @abstractmethod
    def apply(self, space: Space) -> Space:
        """Return a space of the same terms with new vectors, as `space.with_dimensions` makes one.

        `space.matrix` may be sparse or dense, and must be left as it is.
        """

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        """Return the vectors of new `rows` over the columns of `before`, where `apply(before)` gave `after`.

        Queries about new texts need it. By default it raises `DsmError`.
        """
        raise DsmError(f"The reducer {self.name!r} is not linear, so it cannot place a new row.")

    def after(self, before: Traits) -> Traits:
        """What is known of the result, given the input's traits. Raise `DsmError` if those do not suit."""
        return Traits(dense=True)

    def steps(self) -> Sequence["Reducer"]:
        """The stages that a build runs in this one's place: a costly part that specs can share, say."""
        return (self,)

    def shared_with(self, others: Sequence["Reducer"]) -> "Reducer":
        """This stage, set to share its costly steps with `others`, which a sweep runs on the same matrix."""
        return self

    def unseen(self, space: Space, word: str) -> Array | None:
        """A vector in the finished space for a word that the corpus lacks, if this reducer can make one."""
        return None


class Refiner(Reducer):
    """A reducer that improves vectors by the counts that they came from. It needs `name` and `refine`."""

    @abstractmethod
    def refine(self, space: Space, counts: Counts) -> Space:
        """Return a space of the same terms with better vectors. `counts` has a row for each of them."""

    def apply(self, space: Space) -> Space:
        raise DsmError(f"The reducer {self.name!r} needs counts, and this model has none.")
