"""Tasks score a model against what people know about words."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from attrs import field, frozen

from dsmcore.evaluation.datasets import Dataset
from dsmcore.evaluation.lexicon import Lexicon
from dsmcore.results import Table
from dsmcore.stages.base import Stage, param
from dsmcore.values.arrays import Array

Item = TypeVar("Item")


@frozen(eq=False)
class Outcome:
    """How a model did. The task's `score` sums up the observations.

    `observations` has a row for each thing that a bootstrap may draw, in the same order for every model.
    `item_scores` lists the items, worst first. `figures` holds other numbers and tables.
    """

    observations: Array
    item_scores: Callable[[], Table]
    figures: Mapping[str, Any] = field(factory=dict)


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
        """The main measure of an outcome, or of a resample of it. Higher is better."""
        return float(np.mean(observations))

    def usable(self, items: Sequence[Item], lexicon: Lexicon) -> Sequence[bool]:
        return [lexicon.knows(*self.words(item)) for item in items]

    def group(self, item: Item) -> Hashable:
        """Items of one group stay in the same half of a split, so that neither half gives the other away."""
        return frozenset(word.casefold() for word in self.words(item))
