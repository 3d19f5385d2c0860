"""Whether one word is a kind of another."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from attrs import asdict, evolve, frozen

from dsmcore import Model, Table
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Estimate, Lexicon, Outcome, Task
from dsmcore.toolkit import Array, ItemColumns, bare, lexicon_of
from dsmcore_builtin.shared.correlation import ranks
from dsmcore_builtin.stages.tasks import datasets as _datasets
from dsmcore_builtin.stages.tasks.rated import Baselines, Rated, agreement, beside, rating_param, ratings_in

_NARROW = "hyponym", "word1", "subordinate", "hypo", "w1", "concept"
_BROAD = "hypernym", "word2", "superordinate", "hyper", "w2", "relatum"
_RATINGS = "avg_score", "score", "rating", "entails", "is_a", "label", "gold", "relation"
_YES = re.compile(r"hyper(nym[sy]?)?|is-?a|true|yes|y", re.IGNORECASE)
_ANSWER = re.compile(r"true|yes|y|false|no|n", re.IGNORECASE)
_SYMMETRIC = "This metric cannot tell which word is the broader. Try `invcl`, or the preset `hearst-svd`."


class Claim(NamedTuple):
    hyponym: str
    hypernym: str
    rating: float


@frozen
class Entailment(Rated[Claim]):
    """How well the metric's score of a word with another tells that the first is a kind of the second.

    Ratings, as in HyperLex (Vulić et al. 2017), give Spearman's correlation. Labels, as in BLESS, give the
    average precision of finding the pairs marked `hyper`, `true`, `yes` or 1. The baselines are the cosine of
    the same vectors, and how many times more frequent the second word is.
    """

    name = "entailment"
    datasets = _datasets.RELATIONS

    rating: str | None = rating_param()

    def read(self, path: Path) -> Sequence[Claim]:
        table = ItemColumns(path, self.encoding, 3, (*_NARROW[:3], *_BROAD[:3]))
        narrow, broad = table.named(*_NARROW), table.named(*_BROAD)
        rating = table.named(*_RATINGS, chosen=self.rating)
        narrow = table.claim(narrow, "the hyponym")
        if rating is None:
            rating = _column_of_labels(table)
        if broad is None and len(free := table.free(numeric=False)) == 2 and not table.sheet.header:
            broad = free[1] if rating == 2 and _is_bless(table) else None
        words = table.words(narrow), table.words(table.claim(broad, "the hypernym"))
        graded = table.free(numeric=True) if rating is None else table.is_numeric(rating)
        return list(map(Claim, *words, ratings_in(table, rating) if graded else _labels_in(table, rating)))

    def for_file(self, path: Path, items: Sequence[Claim]) -> Task[Claim]:
        return _Detection(**asdict(self)) if {item.rating for item in items} == {0, 1} else self

    def words(self, item: Claim) -> Sequence[str]:
        return item.hyponym, item.hypernym

    def sources(self, item: Claim) -> tuple[str, str]:
        return bare(item.hyponym), bare(item.hypernym)

    def run(self, items: Sequence[Claim], lexicon: Lexicon) -> Outcome:
        narrow, broad, ratings = zip(*items, strict=True)
        cosine = lexicon_of(cast(Model, lexicon.model), "cosine", lexicon.rule).closeness(narrow, broad)
        below, above = lexicon.frequencies(narrow), lexicon.frequencies(broad)
        ratio = None if below is None or above is None else (above + 1) / (below + 1)
        baselines = {"cosine": cosine, "frequency_ratio": ratio}
        human, scores = np.array(ratings), lexicon.closeness(narrow, broad)
        outcome = self._outcome(items, human, scores, lexicon, baselines)
        return evolve(outcome, notes=[_SYMMETRIC] if lexicon.metric.symmetric else [])

    def _outcome(
        self, items: Sequence[Claim], human: Array, scores: Array, lexicon: Lexicon, baselines: Baselines
    ) -> Outcome:
        shown = {"hyponym": [item.hyponym for item in items], "hypernym": [item.hypernym for item in items]}
        return agreement("pairs", shown, human, scores, lexicon, baselines)


class _Detection(Entailment):
    """The task on a file whose pairs are marked true or false."""

    measure = "average_precision"
    is_correlation = False
    # The few true pairs share yet fewer hypernyms, and weigh the most. See benchmarks/intervals.py.
    inflation = 1.25

    def score(self, observations: Array) -> float:
        """The mean, over the true pairs, of the share of true ones among those that score as high."""
        true, scores = observations.T
        ranked, hits = np.sort(scores), np.sort(scores[true > 0])
        precisions = (len(hits) - hits.searchsorted(hits)) / (len(ranked) - ranked.searchsorted(hits))
        return float(precisions.mean()) if len(hits) else np.nan

    def estimate(self, *arguments: Any, **options: Any) -> Estimate | None:
        found = super().estimate(*arguments, **options)
        return found and evolve(found, limits=(0, 1))

    def _outcome(
        self, items: Sequence[Claim], human: Array, scores: Array, lexicon: Lexicon, baselines: Baselines
    ) -> Outcome:
        if human.min() == human.max():
            raise DsmError(f"All {len(items):,} usable pairs are marked {str(human[0] > 0).lower()}.")

        def item_scores() -> Table:
            order = np.argsort(-abs(ranks(scores) / len(scores) - human), kind="stable")
            rows = ((*items[i][:2], bool(human[i]), scores[i]) for i in order)
            return Table(("hyponym", "hypernym", "true", "score"), rows, "Pairs, worst first")

        observations, chance = np.column_stack([human, scores]), {"chance": human.mean()}
        return Outcome(observations, item_scores, chance, baselines=beside(human, baselines))


def _column_of_labels(table: ItemColumns) -> int | None:
    """The column that marks some pairs as true, if there is one."""
    marked = [own for own in table.free(numeric=False) if any(map(_YES.fullmatch, table.cells(own)))]
    # Among the hypernyms there may be the word `yes`, but a label never comes before them.
    if not (marked := [own for own in marked if own >= 2]):
        return None
    if numeric := table.free(numeric=True):
        problem = (
            f"the columns {table.name(marked[0])} and {table.name(numeric[0])} could each judge the pairs."
        )
        raise InputError(table.sheet.path, None, f"{problem} Choose one with the parameter `rating`.")
    return table.claim(marked[0], "")


def _is_bless(table: ItemColumns) -> bool:
    """Whether rows are as first published: a concept, its one class, the relation, and the other word."""
    concepts, classes, relations = map(table.cells, range(3))
    return "hyper" in relations and len(set(zip(concepts, classes, strict=True))) == len(set(concepts)) < len(
        concepts
    )


def _labels_in(table: ItemColumns, column: int | None) -> list[float]:
    marks = [] if column is None else [float(bool(_YES.fullmatch(cell))) for cell in table.words(column)]
    if column is None or not any(marks):
        raise InputError(table.sheet.path, None, "no pair has a rating, or the label `hyper` or `true`.")
    cells = table.cells(column)
    # Among relations any other is false, but among answers another word may well be a mistyped `yes`.
    if any(_ANSWER.fullmatch(cell) for cell, mark in zip(cells, marks, strict=True) if mark):
        for row, cell in zip(table.rows, cells, strict=True):
            if not _ANSWER.fullmatch(cell):
                raise table.fault(row, f"{cell!r} is neither true nor false.")
    return marks
