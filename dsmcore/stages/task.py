"""Tasks score a model against what people know about words."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from attrs import evolve, field, frozen

from dsmcore._base.arrays import Array
from dsmcore.results import Table
from dsmcore.stages.base import Stage, param
from dsmcore.stages.datasets import Dataset
from dsmcore.stages.lexicon import Lexicon
from dsmcore.stages.task_files import Fit, Shape
from dsmcore.stages.uncertainty import RESAMPLES, Estimate, jackknife

Item = TypeVar("Item")


@frozen(eq=False)
class Outcome:
    """How a model did. The task's `score` sums up the observations.

    `observations` has a row for each thing that was scored, in the same order for every model.
    `item_scores` lists the items, worst first. `figures` holds other numbers and tables.
    `observed` has an item for each observation, if the task did not observe each of its items once.
    """

    observations: Array
    item_scores: Callable[[], Table]
    figures: Mapping[str, Any] = field(factory=dict)
    observed: Sequence[Any] | None = None


@frozen
class Task(Stage, Generic[Item]):
    """The frame adds coverage, intervals and comparisons to what a task finds."""

    kind = "task"
    measure: ClassVar[str] = "accuracy"
    """What the score is called."""
    fewest: ClassVar[int] = 1
    """How many usable items a score needs."""
    datasets: ClassVar[Mapping[str, Dataset]] = {}
    """Published files that users can ask for by name."""
    heading: ClassVar[str] = ""
    """A header that marks a file as meant for this task."""
    is_correlation: ClassVar[bool] = False
    has_interval: ClassVar[bool] = True
    """False if the observations hang together in a way that no interval allows for."""
    inflation: ClassVar[float] = 1
    """How many times larger the score's variance is than its observations show."""

    encoding: str = param("utf-8", "How the file's bytes spell text.")

    @abstractmethod
    def read(self, path: Path) -> Sequence[Item]: ...

    @abstractmethod
    def words(self, item: Item) -> Sequence[str]:
        """The words that a model must know for the item to be usable."""

    @abstractmethod
    def run(self, items: Sequence[Item], lexicon: Lexicon) -> Outcome:
        """Score the items. Unless the missing-word rule is `skip`, some may not be usable."""

    def score(self, observations: Array) -> float:
        """The main measure of an outcome, or of a part of it. Higher is better."""
        return float(np.mean(observations))

    def usable(self, items: Sequence[Item], lexicon: Lexicon) -> Sequence[bool]:
        return [lexicon.knows(*self.words(item)) for item in items]

    def group(self, item: Item) -> Hashable:
        """Items of one group stay in the same half of a split, so that neither half gives the other away."""
        return frozenset(word.casefold() for word in self.words(item))

    def sources(self, item: Item) -> tuple[Hashable] | tuple[Hashable, Hashable]:
        """The one or two things that an item is made from. Intervals and splits allow for shared ones."""
        return (self.group(item),)

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        """How well a file suits the task. One with a `heading` refuses files that suit another better."""
        return Fit.NONE

    def chooses_columns(self) -> bool:
        """Whether the user has said which columns to read, and so that the file is meant for this task."""
        return False

    def estimate(
        self, observations: Array, sources: Array, resamples: int = RESAMPLES, seed: int = 0
    ) -> Estimate | None:
        """The score with what its interval needs, or None if it is to have none."""
        if not (resamples and self.has_interval):
            return None
        if type(self).score is Task.score and observations.ndim == 1:
            mean = Estimate.of_mean(observations, sources, self.inflation)
            return evolve(mean, is_share=bool(np.isin(observations, (0, 1)).all()))
        influences = jackknife(self.score, observations, resamples, seed)
        # The jackknife overstates a correlation's variance by about this much.
        inflation = self.inflation * (1 - 2 / len(observations) if self.is_correlation else 1)
        return Estimate(self.score(observations), influences, sources, False, self.is_correlation, inflation)
