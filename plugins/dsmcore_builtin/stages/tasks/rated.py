"""What the tasks share that correlate a model's scores with people's ratings."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Lexicon, Outcome, Task, param
from dsmcore.toolkit import Array, ItemColumns
from dsmcore_builtin.shared.correlation import ranks, spearman

Item = TypeVar("Item")
Baselines: TypeAlias = Mapping[str, Array | None]
"""Each baseline's score for each item, or None if the model lacks what it needs."""


@frozen
class Rated(Task[Item]):
    """A task whose observations are rows of a rating and a score."""

    measure = "spearman"
    is_correlation = True
    fewest = 3

    def score(self, observations: Array) -> float:
        return spearman(*observations.T)


def agreement(
    what: str,
    shown: Mapping[str, Sequence[Any]],
    human: Array,
    scores: Array,
    lexicon: Lexicon,
    baselines: Baselines,
    score_name: str = "score",
) -> Outcome:
    """The outcome of scoring some rated items, such as "pairs", which the columns `shown` describe."""
    for whose, values in (("rating", human), (f"{score_name} in {lexicon.model.name!r}", scores)):
        if values.min() == values.max():
            raise DsmError(f"All {len(human):,} usable {what} have the same {whose}: nothing correlates.")

    def item_scores() -> Table:
        rows = zip(*shown.values(), human, scores, ranks(scores) - ranks(human), strict=True)
        worst_first = sorted(rows, key=lambda row: -abs(row[-1]))
        return Table((*shown, "human", score_name, "rank_gap"), worst_first, f"{what.title()}, worst first")

    return Outcome(np.column_stack([human, scores]), item_scores, baselines=beside(human, baselines))


def beside(human: Array, baselines: Baselines) -> dict[str, Array]:
    """The observations of each baseline that the model allows."""
    return {name: np.column_stack([human, own]) for name, own in baselines.items() if own is not None}


def rating_param() -> Any:
    return param(None, "The column of ratings, by name or number, if there are several.")


def ratings_in(table: ItemColumns, column: int | None) -> list[float]:
    """The numbers in a column or, if no name has told which, in the only unclaimed column of numbers."""
    # With no numbers at all, reading the last column says what is wrong.
    found = table.free(numeric=True) or table.free(numeric=False)[-1:] if column is None else [column]
    if len(found) != 1:
        names = ", ".join(map(table.name, found[:20]))
        problem = f"the columns {names} all hold numbers. Choose one with the parameter `rating`."
        raise InputError(table.sheet.path, None, problem if found else "there is no column of ratings.")
    return [table.sheet.number(row, found[0]) for row in table.rows]
