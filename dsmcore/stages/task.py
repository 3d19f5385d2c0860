"""Tasks score a model against what people know about words, in a file or a published test set."""

import logging
import os
from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar
from urllib.parse import urlsplit

import numpy as np
from attrs import evolve, field, frozen

from dsmcore._base.arrays import Array
from dsmcore._base.runtime import observer
from dsmcore.errors import DsmError
from dsmcore.results import Table
from dsmcore.stages.base import Stage, param
from dsmcore.stages.lexicon import Lexicon
from dsmcore.stages.task_files import Fit, Shape
from dsmcore.stages.uncertainty import RESAMPLES, Estimate, jackknife

Item = TypeVar("Item")


@frozen
class Dataset:
    """A published test set that a task lists in `datasets`, so that users can ask for it by name."""

    url: str
    """Where the file is published."""
    sha256: str
    """The SHA-256 of its bytes, in hexadecimal."""
    credit: str
    """Whom to cite for it."""

    @property
    def address(self) -> str:
        """The URL, on the host that `DSM_MIRROR` names if it is set."""
        mirror = os.environ.get("DSM_MIRROR")
        return mirror.rstrip("/") + urlsplit(self.url).path if mirror else self.url

    def fetch(self) -> Path:
        """The file in `DSM_CACHE` or the user's cache folder. It is downloaded unless it is there, intact."""
        import pooch

        folder = Path(os.environ.get("DSM_CACHE") or pooch.os_cache("dsmcore")).expanduser()
        name = f"{self.sha256[:12]}-{self.url.rpartition('/')[2]}"
        if not (folder / name).exists():
            observer().noted(f"Downloading {self.address}")
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            return Path(pooch.retrieve(self.address, f"sha256:{self.sha256}", name, folder))
        except ValueError as error:
            problem = "is not the published file: its SHA-256 differs, so it was not kept"
            raise DsmError(f"{self.address} {problem}.") from error
        except OSError as error:
            advice = "Get the file another way, and give its path in place of the name."
            raise DsmError(f"Cannot download {self.address} to {folder}: {error}\n{advice}") from error


@frozen(eq=False)
class Outcome:
    """How a model did on a task's items."""

    observations: Array
    """A row or number for each thing scored, in the same order for every model. `Task.score` sums them up."""
    item_scores: Callable[[], Table]
    """A function that makes the table of items, worst first."""
    figures: Mapping[str, Any] = field(factory=dict)
    """Other numbers and tables for the report, by name."""
    observed: Sequence[Any] | None = None
    """The item behind each observation, if the task did not observe each of its items once."""
    baselines: Mapping[str, Array] = field(factory=dict)
    """The observations of simpler methods, by name. The report tests the model's lead over each."""
    notes: Sequence[str] = ()
    """Sentences to show below the result."""


@frozen
class Task(Stage, Generic[Item]):
    """Scores a model on a file of test items. A subclass needs `name`, `read`, `words` and `run`.

    An item is any value that `read` makes. dsmcore adds coverage, intervals and comparisons.
    """

    kind = "task"
    measure: ClassVar[str] = "accuracy"
    """What the score is called."""
    fewest: ClassVar[int] = 1
    """How many usable items a score needs."""
    datasets: ClassVar[Mapping[str, Dataset]] = {}
    """Published files that users can ask for by name."""
    heading: ClassVar[str] = ""
    """An example of a header that marks a file as meant for this task. If it is set, override `fit`."""
    is_correlation: ClassVar[bool] = False
    """Whether the score is a correlation, whose interval must stay between −1 and 1."""
    has_interval: ClassVar[bool] = True
    """False if the observations hang together in a way that no interval allows for."""
    inflation: ClassVar[float] = 1
    """How many times larger the score's variance is than its observations show."""

    encoding: str | None = param(None, "How the file's bytes spell text. By default it is detected.")

    @abstractmethod
    def read(self, path: Path) -> Sequence[Item]:
        """Return the items in a file. Raise `InputError`, with the line, for one that cannot be read."""

    @abstractmethod
    def words(self, item: Item) -> Sequence[str]:
        """The words that a model must know for the item to be usable."""

    @abstractmethod
    def run(self, items: Sequence[Item], lexicon: Lexicon) -> Outcome:
        """Score a model, given as a `Lexicon`, on the items, and return the `Outcome`.

        Under the missing-word rule `skip`, all the items are usable. Under the others, some may not be.
        """

    def for_file(self, path: Path, items: Sequence[Item]) -> "Task[Item]":
        """The task that scores the items read from `path`. Override it if the file decides a setting."""
        return self

    def score(self, observations: Array) -> float:
        """The main measure of some observations, by default their mean. Higher is better."""
        return float(np.mean(observations))

    def usable(self, items: Sequence[Item], lexicon: Lexicon) -> Sequence[bool]:
        """For each item, whether the model knows enough of its words: by default, all."""
        return [lexicon.knows(*self.words(item)) for item in items]

    def group(self, item: Item) -> Hashable:
        """A key that related items share, so that a split keeps them in the same half."""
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
        """The score with what its interval needs, or None if it is to have none.

        `sources` has two numbers for each observation, which stand for its item's `sources`.
        """
        if not (resamples and self.has_interval):
            return None
        if type(self).score is Task.score and observations.ndim == 1:
            mean = Estimate.of_mean(observations, sources, self.inflation)
            return evolve(mean, is_share=bool(np.isin(observations, (0, 1)).all()))
        influences = jackknife(self.score, observations, resamples, seed)
        # The jackknife overstates a correlation's variance by about this much.
        inflation = self.inflation * (1 - 2 / len(observations) if self.is_correlation else 1)
        return Estimate(self.score(observations), influences, sources, False, self.is_correlation, inflation)
