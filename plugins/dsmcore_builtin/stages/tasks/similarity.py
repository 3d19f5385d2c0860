"""Word pairs that people have rated."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Fit, Lexicon, Outcome, Shape, Task, param
from dsmcore.toolkit import Array, ItemColumns, bare, column_key
from dsmcore_builtin.shared.correlation import pearson, ranks, spearman
from dsmcore_builtin.stages.tasks import datasets as _datasets

_RATINGS = "score", "similarity", "rating", "simlex999", "human (mean)", "human", "relatedness", "sim", "mean"


class RatedPair(NamedTuple):
    word1: str
    word2: str
    rating: float


@frozen
class Similarity(Task[RatedPair]):
    """Spearman's and Pearson's correlation of the model's closeness with people's ratings of word pairs.

    A distance is negated, so agreement is positive under every metric.
    """

    name = "similarity"
    measure = "spearman"
    is_correlation = True
    heading = "word1, word2, rating"
    fewest = 2
    datasets = _datasets.SIMILARITY

    rating: str | None = param(None, "The column of ratings, by name or number, if there are several.")

    def read(self, path: Path) -> Sequence[RatedPair]:
        table = ItemColumns(path, self.encoding, 3, ("word1", "word2"))
        first, second = table.named("word1", "w1"), table.named("word2", "w2")
        rating = table.named(*_RATINGS, chosen=self.rating)
        words = [table.words(table.claim(column, "one of the two words")) for column in (first, second)]
        rating = _only_numbers(table) if rating is None else rating
        return list(map(RatedPair, *words, (table.sheet.number(row, rating) for row in table.rows)))

    def words(self, item: RatedPair) -> Sequence[str]:
        return item.word1, item.word2

    def sources(self, item: RatedPair) -> tuple[str, str]:
        return bare(item.word1), bare(item.word2)

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if len(shape.words) < 2 or not shape.numbers:
            return Fit.NONE
        if shape.names("w(ord)?1", "w(ord)?2") or set(shape.header) & set(map(column_key, _RATINGS)):
            return Fit.NAMED
        paired = len(shape.words) == 2 or (len(shape.varied) == 2 and len(shape.numbers) == 1)
        return Fit.LIKELY if paired else Fit.POSSIBLE

    def chooses_columns(self) -> bool:
        return self.rating is not None

    def run(self, items: Sequence[RatedPair], lexicon: Lexicon) -> Outcome:
        first, second, ratings = zip(*items, strict=True)
        human, model = np.array(ratings), lexicon.closeness(first, second)
        for whose, values in (("rating", human), (f"score in {lexicon.model.name!r}", model)):
            if values.min() == values.max():
                raise DsmError(f"All {len(items):,} usable pairs have the same {whose}: nothing correlates.")

        def item_scores() -> Table:
            gaps = ranks(model) - ranks(human)
            rows = zip(first, second, human, model, gaps, strict=True)
            worst_first = sorted(rows, key=lambda row: -abs(row[-1]))
            return Table(("word1", "word2", "human", "score", "rank_gap"), worst_first, "Pairs, worst first")

        pairs = np.column_stack([human, model])
        return Outcome(pairs, item_scores, {"pearson": pearson(human, model)})

    def score(self, observations: Array) -> float:
        return spearman(*observations.T)


def _only_numbers(table: ItemColumns) -> int:
    """The column of ratings when no name tells. With no numbers at all, reading it says what is wrong."""
    found = table.free(numeric=True) or table.free(numeric=False)[-1:]
    if len(found) != 1:
        names = ", ".join(map(table.name, found[:20]))
        problem = f"the columns {names} all hold numbers. Choose one with the parameter `rating`."
        raise InputError(table.sheet.path, None, problem if found else "there is no column of ratings.")
    return found[0]
