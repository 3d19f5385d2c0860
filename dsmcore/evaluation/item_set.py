"""The items of one test set: read, halved and scored.

An item's sources are what it is made from, such as its words. Items that share one tend to fail or
succeed together.
"""

import os
from collections.abc import Hashable, Sequence
from itertools import compress, cycle
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import evolve, frozen

from dsmcore._base.arrays import Array
from dsmcore.errors import DsmError, InputError, did_you_mean
from dsmcore.registry.plugins import registry
from dsmcore.stages.lexicon import Lexicon, missing_note
from dsmcore.stages.matching import folded, split_tag
from dsmcore.stages.task import Outcome, Task
from dsmcore.stages.task_files import Fit, Shape

Half: TypeAlias = Literal["tuning", "held-out"]
TUNING, HELD_OUT, NEITHER = 0, 1, -1


@frozen(eq=False)
class Scored:
    """One model's outcome. Of the set's items it knew `known`, and `used` were scored.

    `sources` numbers the sources of each observation.
    """

    lexicon: Lexicon
    outcome: Outcome
    known: int
    used: int
    sources: Array


@frozen(eq=False)
class ItemSet:
    """The items of one file or named set, with the task that read them."""

    task: Task[Any]
    name: str
    path: Path
    items: Sequence[Any]
    credit: str | None = None

    @classmethod
    def of(cls, task: Task[Any], data: str | os.PathLike[str], folder: Path = Path()) -> "ItemSet":
        """Read the items in `data`: a file or folder, or else one of the task's named sets."""
        name = os.fspath(data)
        path, dataset = folder / Path(name).expanduser(), task.datasets.get(name.lower())
        if os.path.isfile(path) or (os.path.isdir(path) and not dataset):  # noqa: PTH112, PTH113
            item_set = cls(task, path.name, path, read_checked(task, path))
        elif dataset:
            path = dataset.fetch()
            item_set = cls(task, name.lower(), path, read_checked(task, path), dataset.credit)
        else:
            names = f" The named sets of {task.name!r} are: {', '.join(task.datasets)}." * bool(task.datasets)
            raise DsmError(f"There is no file {str(path)!r}.{did_you_mean(name, task.datasets) or names}")
        if not item_set.items:
            raise InputError(path, None, f"there are no items for the task {task.name!r}.")
        return evolve(item_set, task=task.for_file(path, item_set.items))

    def half(self, half: Half, seed: int) -> "ItemSet":
        """One side of a split that depends on the file and the seed, not on a model. No source is in both."""
        found = sides(numbered(list(map(self.task.sources, self.items))), seed)
        chosen = found == (TUNING if half == "tuning" else HELD_OUT)
        if not chosen.any():
            raise DsmError(f"{self.name} has too few items with no word in common to halve.")
        return evolve(self, name=f"{self.name} ({half} half)", items=list(compress(self.items, chosen)))

    def score(self, lexicons: Sequence[Lexicon]) -> list[Scored]:
        """Score every model on the same items: under the rule `skip`, those that all of them know."""
        known = np.array([self.task.usable(self.items, lexicon) for lexicon in lexicons], bool)
        skips = lexicons[0].rule == "skip"
        items = list(compress(self.items, known.min(axis=0))) if skips else self.items
        usable = len(items) if skips else int(known.sum(axis=1).min())
        if usable < self.task.fewest:
            raise DsmError(self._too_few(usable, lexicons))
        outcomes = [self.task.run(items, lexicon) for lexicon in lexicons]
        return [
            Scored(lexicon, outcome, int(own.sum()), len(items), self._sources(items, outcome))
            for lexicon, outcome, own in zip(lexicons, outcomes, known, strict=True)
        ]

    def _sources(self, items: Sequence[Any], outcome: Outcome) -> Array:
        """Number each observation's sources. Those that belong to no single item count as independent."""
        observed, count = outcome.observed or items, len(outcome.observations)
        if len(observed) != count:
            return numbered([(place,) for place in range(count)])
        return numbered(list(map(self.task.sources, observed)))

    def _too_few(self, usable: int, lexicons: Sequence[Lexicon]) -> str:
        models = " and ".join(repr(lexicon.model.name) for lexicon in lexicons)
        missing = list(dict.fromkeys(word for lexicon in lexicons for word in lexicon.unknown_words))
        return (
            f"Too few usable items in {self.name}: {models} can answer {usable:,} of {len(self.items):,}, "
            f"and the task {self.task.name!r} needs at least {self.task.fewest}. {missing_note(missing)}"
        ).rstrip()


def read_checked(task: Task[Any], path: Path) -> Sequence[Any]:
    """The file's items. A task that has no `heading` is left to judge its files itself."""
    if not task.heading:
        return task.read(path)
    shape = Shape.of(path, task.encoding)
    own = Fit.NAMED if task.chooses_columns() else task.fit(shape)
    rivals = " or ".join(map(repr, _better_tasks(shape, own)))
    verdict = f"fits the task {rivals}, not" if rivals else "does not fit the task"
    try:
        items = task.read(path)
    except InputError as error:
        if rivals:
            problem = f"{error.problem} The file {verdict} {task.name!r}."
            raise InputError(error.path, error.line, problem) from error
        raise
    if rivals or own == Fit.NONE:
        advice = f"If it is meant for {task.name!r}, name its columns in a header: {task.heading}."
        raise InputError(path, None, f"the file {verdict} {task.name!r}. {advice}")
    return items


def _better_tasks(shape: Shape, own: Fit) -> list[str]:
    tasks = registry().stages("task").items()
    fits = {name: task.fit(shape) for name, task in tasks if issubclass(task, Task)}
    best = max(fits.values())
    return [name for name, fit in fits.items() if fit == best > max(own, Fit.POSSIBLE)]


def bare(word: str) -> str:
    """Return a word without case or tag, so that `Dog`, `dog` and `dog-n` count as one source of items."""
    return folded(split_tag(word)[0])


def numbered(sources: Sequence[Sequence[Hashable]]) -> Array:
    """Number the items' sources: a row of two rising numbers for each item, equal if it has one source.

    A source that every item has, such as the one word that all others are rated against, is left out.
    """
    everywhere = set.intersection(*map(set, sources)) if sources else set()
    numbers: dict[Hashable, int] = {}
    rows = []
    for own in sources:
        found = sorted(numbers.setdefault(s, len(numbers)) for s in own if s not in everywhere)
        found = found or [numbers.setdefault(tuple(everywhere), len(numbers))]
        rows.append((found[0], found[-1]))
    return np.array(rows, np.int64).reshape(-1, 2)


def sides(sources: Array, seed: int) -> Array:
    """Each item's half, such that no source is in both. An item with a source in each is in `NEITHER`.

    In a seeded order, items whose sources are all new go to the halves in turn. The rest follow.
    """
    placed: dict[int, int] = {}
    shuffled, turns = np.random.default_rng(seed).permutation(sources).tolist(), cycle((TUNING, HELD_OUT))
    for own in shuffled:
        if placed.keys().isdisjoint(own):
            placed.update(dict.fromkeys(own, next(turns)))
    for first, second in shuffled:
        placed.setdefault(second, placed.setdefault(first, placed.get(second, NEITHER)))
    halves = np.reshape([placed[source] for source in sources.ravel().tolist()], (-1, 2))
    return np.where(halves[:, 0] == halves[:, 1], halves[:, 0], NEITHER)
