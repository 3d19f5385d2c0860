"""Words that belong to known classes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import DsmError
from dsmcore.stages import Fit, Lexicon, Outcome, Shape, Task, param
from dsmcore.toolkit import Array, ItemColumns
from dsmcore_builtin.shared.clustering import Method, cluster, contingency, entropy
from dsmcore_builtin.stages.tasks import datasets as _datasets

_WORDS = "word", "noun", "term", "concept", "item"
_LEVEL = re.compile(r"class|categ|level|group|label", re.IGNORECASE)


class Member(NamedTuple):
    word: str
    classes: Mapping[str, str]


class _Clustering(NamedTuple):
    """For each word its cluster and that cluster's commonest class, or None for a missing word."""

    level: str
    classes: int
    clusters: list[int | None]
    majority: list[str | None]
    right: Array
    entropy: float


@frozen
class Categories(Task[Member]):
    """Cluster the words into as many clusters as they have classes, and give purity and entropy.

    Each column of classes is a level, and the finest gives the main score. With several, the global score
    is 100 × (Σ purity − Σ entropy), as in the ESSLLI 2008 shared task. Under the rules `worst` and `zero`,
    a missing word is misplaced and has the highest entropy. Purity has no interval, as one word can
    change every cluster.
    """

    name = "categories"
    measure = "purity"
    has_interval = False
    heading = "word, class"
    fewest = 3
    datasets = _datasets.CATEGORIES

    method: Method = param("bisection", "Repeated bisection, k-means, or average-link hierarchical.")
    levels: tuple[str, ...] = param((), "The columns of classes, if not all of them are wanted.")
    seed: int = param(0, "Decides where bisection and k-means start.", at_least=0, at_most=2**32 - 1)

    def read(self, path: Path) -> Sequence[Member]:
        table = ItemColumns(path, self.encoding, 2, ("word", "noun", "class", "category"))
        word = table.named(*_WORDS)
        if word is None:
            word = table.claim(max(table.free(numeric=False), key=table.variety, default=None), "the words")
        words, numbers = table.free(numeric=False), table.free(numeric=True)
        named = [column for column in (*words, *numbers) if _LEVEL.match(table.name(column))]
        levels = list(map(table.sheet.column, self.levels)) or named or words or numbers[:1]
        if not levels:
            raise table.fault(table.rows[0], "there is no column of classes.")
        table.rows = [row for row in table.rows if row.cells[word]]  # Published files have empty words.
        levels.sort(key=table.variety, reverse=True)
        names = [table.name(level) for level in levels]
        classes = zip(*map(table.words, levels), strict=True)
        return [
            Member(member, dict(zip(names, map(str.lower, own), strict=True)))
            for member, own in zip(table.cells(word), classes, strict=True)
        ]

    def words(self, item: Member) -> Sequence[str]:
        return (item.word,)

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if shape.names("|".join(_WORDS), f"({_LEVEL.pattern}).*") and not shape.has_texts:
            return Fit.NAMED
        if not shape.words or (shape.has_fractions and not shape.names(f"({_LEVEL.pattern}).*")):
            return Fit.NONE
        listed = sum(column.repeats < 1.5 for column in shape.words) == 1 < len(shape.words)
        return Fit.LIKELY if listed and not (shape.has_texts or shape.is_short) else Fit.POSSIBLE

    def chooses_columns(self) -> bool:
        return bool(self.levels)

    def run(self, items: Sequence[Member], lexicon: Lexicon) -> Outcome:
        found = [self._cluster(items, lexicon, level) for level in items[0].classes]
        finest = found[0]

        def item_scores() -> Table:
            placed = zip(items, finest.clusters, finest.majority, finest.right, strict=True)
            listed = ((item.word, item.classes[finest.level], *result) for item, *result in placed)
            rows = sorted(listed, key=lambda row: bool(row[-1]))
            return Table(("word", "class", "cluster", "cluster_class", "correct"), rows, "Words, worst first")

        figures: dict[str, object] = {"entropy": finest.entropy, "classes": finest.classes}
        if len(found) > 1:
            rows = ((own.level, own.classes, own.right.mean(), own.entropy) for own in found)
            figures["global_score"] = 100 * sum(own.right.mean() - own.entropy for own in found)
            figures["levels"] = Table(("level", "classes", "purity", "entropy"), rows, "Levels")
        return Outcome(finest.right, item_scores, figures)

    def _cluster(self, items: Sequence[Member], lexicon: Lexicon, level: str) -> _Clustering:
        rows, gold = lexicon.rows([item.word for item in items]), [item.classes[level] for item in items]
        known = np.flatnonzero(rows >= 0)
        names, classes = np.unique(np.array(gold)[known], return_inverse=True)
        if not 1 < len(names) < len(known):
            counted = f"{len(known):,} usable words have {len(names):,} in the column {level}"
            raise DsmError(f"Clustering needs two classes or more, and fewer than words: the {counted}.")
        vectors = lexicon.vectors(rows[known])
        found = cluster(vectors, len(names), self.method, metric=lexicon.metric, seed=self.seed)
        commonest = names[contingency(found, classes).argmax(axis=1)].tolist()
        placed = dict(zip(known.tolist(), found.tolist(), strict=True))
        clusters = [placed.get(place) for place in range(len(items))]
        majority = [None if own is None else commonest[own] for own in clusters]
        right = np.array([a == b for a, b in zip(majority, gold, strict=True)])
        mixed = (entropy(found, classes) * len(known) + len(items) - len(known)) / len(items)
        return _Clustering(level, len(names), clusters, majority, right, mixed)
