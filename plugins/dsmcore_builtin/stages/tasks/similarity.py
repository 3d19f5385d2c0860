"""Word pairs that people have rated."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Fit, Lexicon, Outcome, Shape
from dsmcore.toolkit import ItemColumns, bare, column_key
from dsmcore_builtin.shared.correlation import pearson
from dsmcore_builtin.stages.tasks import datasets as _datasets
from dsmcore_builtin.stages.tasks.rated import Rated, agreement, rating_param, ratings_in

_RATINGS = "score", "similarity", "rating", "simlex999", "human (mean)", "human", "relatedness", "sim", "mean"


class RatedPair(NamedTuple):
    word1: str
    word2: str
    rating: float


@frozen
class Similarity(Rated[RatedPair]):
    """Spearman's and Pearson's correlation of the model's closeness with people's ratings of word pairs.

    A distance is negated, so agreement is positive under every metric.
    """

    name = "similarity"
    heading = "word1, word2, rating"
    fewest = 2
    datasets = _datasets.SIMILARITY

    rating: str | None = rating_param()

    def read(self, path: Path) -> Sequence[RatedPair]:
        table = ItemColumns(path, self.encoding, 3, ("word1", "word2"))
        first, second = table.named("word1", "w1"), table.named("word2", "w2")
        rating = table.named(*_RATINGS, chosen=self.rating)
        words = [table.words(table.claim(column, "one of the two words")) for column in (first, second)]
        return list(map(RatedPair, *words, ratings_in(table, rating)))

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
        outcome = agreement("pairs", {"word1": first, "word2": second}, human, model, lexicon, {})
        return evolve(outcome, figures={"pearson": pearson(human, model)})
