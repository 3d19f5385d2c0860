"""A model as a task sees it: the test set's words, their vectors, and a rule for those it lacks."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias

import numpy as np

from dsmcore._base.arrays import Array, Matrix, stack_rows, stored_like
from dsmcore.data.labels import Labels
from dsmcore.data.space import Space
from dsmcore.stages.matching import Matcher, split_tag
from dsmcore.stages.metric import Scorer

MissingRule: TypeAlias = Literal["skip", "worst", "zero"]
_PAIRS_AT_ONCE = 4096


class ScoredModel(Protocol):
    """The part of a `dsmcore.Model` that tasks rely on."""

    name: str
    id: str

    @property
    def space(self) -> Space: ...
    @property
    def terms(self) -> Labels: ...
    def __len__(self) -> int: ...


class Lexicon:
    """A model as a task sees it: finds a test set's words, and scores them under the chosen metric.

    `model` has the `name`, `space` and `terms`. `matcher` finds rows, `metric` and `scorer` compare them, and
    `rule` says what a missing word scores: "skip", "worst" or "zero". `missing` gathers the words that were
    asked about in vain.
    """

    def __init__(self, model: ScoredModel, matcher: Matcher, scorer: Scorer, rule: MissingRule) -> None:
        self.model, self.matcher, self.scorer, self.rule = model, matcher, scorer, rule
        self.metric = self.scorer.metric
        self.missing: dict[str, None] = {}
        self._comparable = self.scorer.comparable
        self._rows: dict[str, int] = {}
        self._supplied: list[Matrix] = []

    @property
    def unknown_words(self) -> list[str]:
        """The missing words, each once whatever its case."""
        firsts: dict[str, str] = {}
        for word in self.missing:
            firsts.setdefault(word.lower(), word)
        return list(firsts.values())

    def row(self, word: str) -> int:
        """A word's row, or -1 if it is missing. Vectors made for unseen words come after the model's own."""
        if word not in self._rows:
            self._rows[word] = self._look_up(word)
        return self._rows[word]

    def rows(self, words: Sequence[str]) -> Array:
        """An array of each word's `row`."""
        return np.fromiter(map(self.row, words), np.int64, len(words))

    def knows(self, *words: str) -> bool:
        """Whether the model has a usable vector for all of these words."""
        return min(map(self.row, words)) >= 0  # No short cut, so that every missing word is noted.

    def frequencies(self, words: Sequence[str]) -> Array | None:
        """How often each word occurs, and 0 for one that is no term. None if the model does not know."""
        if (known := self.model.space.rows.commonness) is None:
            return None
        return np.array([0 if row is None else known[row] for row in map(self.matcher.row, words)], float)

    def vectors(self, rows: Array) -> Matrix:
        """The vectors in these rows, none of which may be -1."""
        matrix, supplied = self.model.space.matrix, rows >= len(self.model)
        if not supplied.any():
            return matrix[rows]
        made = [self._supplied[row] for row in rows[supplied] - len(self.model)]
        made = [stored_like(vector, matrix) for vector in made]
        stacked = stack_rows([matrix[rows[~supplied]], *made])
        return stacked[np.argsort(np.argsort(supplied, kind="stable"))]

    def closeness(self, first: Sequence[str], second: Sequence[str]) -> Array:
        """How close each word of `first` is to its partner in `second`. Higher is closer.

        It is the metric's score, negated if that is a distance. Missing words are scored as in `by_rule`.
        """
        return self.by_rule(self._paired(first, second))

    def similarities(self, first: Sequence[str], second: Sequence[str]) -> Array:
        """The similarity of each word with its partner, and NaN where one is missing."""
        return self.metric.similarity(self._paired(first, second))

    def _paired(self, first: Sequence[str], second: Sequence[str]) -> Array:
        x, y = self.rows(first), self.rows(second)
        known, scores = np.flatnonzero((x >= 0) & (y >= 0)), np.full(len(x), np.nan)
        for start in range(0, len(known), _PAIRS_AT_ONCE):
            pairs = known[start : start + _PAIRS_AT_ONCE]
            scores[pairs] = self.scorer.paired(self.vectors(x[pairs]), self.vectors(y[pairs]))
        return scores

    def scores_between(self, first: Sequence[str], second: Sequence[str]) -> Array:
        """The metric's score of every word with every other, and NaN where one is missing."""
        x, y = self.rows(first), self.rows(second)
        scores = np.full((len(x), len(y)), np.nan)
        if (x >= 0).any() and (y >= 0).any():
            known = self.scorer.between(self.vectors(x[x >= 0]), self.vectors(y[y >= 0]))
            scores[np.ix_(x >= 0, y >= 0)] = known
        return scores

    def by_rule(self, scores: Array) -> Array:
        """Scores as closeness, with each NaN filled in by the missing-word rule.

        `worst` puts it a tenth of the scores' range beyond the worst, as R's wordspace does, and `zero`
        gives it a similarity of 0. An infinite distance, which a divergence can give, is treated as `worst`.
        """
        if self.rule == "zero":
            return np.where(np.isnan(scores), 0, self.metric.similarity(scores))
        closeness, finite = -scores if self.metric.is_distance else scores, np.isfinite(scores)
        if not finite.any():
            return np.zeros_like(scores)
        margin = 0.1 * np.ptp(scores[finite]) or 1
        return np.where(finite, closeness, closeness[finite].min() - margin)

    def _look_up(self, word: str) -> int:
        if not word:
            return -1
        row = self.matcher.row(word)
        if row is not None and self._comparable[row]:
            return row
        if row is None and (vector := self.matcher.words.unseen(split_tag(word)[0])) is not None:
            self._supplied.append(vector)
            return len(self.model) + len(self._supplied) - 1
        self.missing[word] = None
        return -1


def missing_note(words: Sequence[str], shown: int = 8) -> str:
    """A sentence that lists the first `shown` missing words, or "" if there are none."""
    more = f" and {len(words) - shown:,} more" if len(words) > shown else ""
    return f"Missing: {', '.join(words[:shown])}{more}." if words else ""
