"""A dsmcore plugin that adds an association measure, a context, a metric, a task and a query."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from attrs import frozen

import dsmcore
from dsmcore.stages import (
    Context,
    Contingency,
    Floats,
    Labels,
    Lexicon,
    Measure,
    Metric,
    Outcome,
    Pairs,
    Shard,
    Stage,
    Task,
    param,
)
from dsmcore.toolkit import Array, Matrix, dense, lookup, read_table


class DeltaP(Measure):
    """ΔP, how much likelier the feature is with the target than without it: a / R − c / (N − R)."""

    name = "delta-p"

    def score(self, t: Contingency) -> Floats:
        return t.a / t.R - t.c / (t.N - t.R)


@frozen
class Frame(Context):
    """The two words around a target: in `the dog barks`, `dog` has the feature `the _ barks`."""

    name = "frame"

    boundary: Literal["sentence", "document"] = param("sentence", "The unit that a frame never leaves.")

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        tokens = np.flatnonzero(shard.targets >= 0)  # The others are punctuation or too rare.
        units = shard.corpus.unit_ids(self.boundary)[tokens]
        middle = 1 + np.flatnonzero(units[:-2] == units[2:])
        around = shard.features[tokens[[middle - 1, middle + 1]]]
        frames, ids = np.unique(around, axis=1, return_inverse=True)
        words = shard.vocabulary.features
        yield Pairs(
            targets=shard.targets[tokens[middle]],
            features=ids.ravel(),
            feature_labels=Labels(f"{words[left]} _ {words[right]}" for left, right in frames.T),
            target_positions=tokens[middle],
            feature_positions=tokens[middle + 1],
        )


class Attested(Metric):
    """The share of the first word's features that the second has too, whatever their weights."""

    name = "attested"
    symmetric = False
    needs_non_negative = True

    def between(self, x: Matrix, y: Matrix) -> Array:
        first, second = (x > 0).astype(float), (y > 0).astype(float)  # A sparse matrix stays sparse.
        return dense(first @ second.T) / np.maximum(first.sum(axis=1), 1).reshape(-1, 1)


class Intruders(Task[list[str]]):
    """How often the last word of a row is the one that is furthest from the others."""

    name = "intruders"

    def read(self, path: Path) -> list[list[str]]:
        return [row.cells for row in read_table(path, self.encoding, columns=3, header=False)]

    def words(self, item: list[str]) -> list[str]:
        return item

    def run(self, items: Sequence[list[str]], lexicon: Lexicon) -> Outcome:
        def margin(words: list[str]) -> float:
            closeness = lexicon.by_rule(lexicon.scores_between(words, words))
            fit = closeness.mean(axis=1, where=~np.eye(len(words), dtype=bool))
            return float(fit[:-1].min() - fit[-1])

        margins = np.array([margin(words) for words in items])
        rows = [(" ".join(items[i]), margins[i]) for i in np.argsort(margins)]
        return Outcome((margins > 0).astype(float), lambda: dsmcore.Table(["words", "margin"], rows))


def mutual(
    model: dsmcore.Model, word: str, *, n: Annotated[int, "How many neighbours to consider."] = 10
) -> dsmcore.Table:
    """List those of a word's neighbours that have it among their own."""
    term = lookup(model).term(word)
    rows = []
    for rank, (other, _) in enumerate(model.neighbours(term, n=n), 1):
        theirs = [each for each, _ in model.neighbours(other, n=n)]
        if term in theirs:
            rows.append((other, rank, theirs.index(term) + 1))
    return dsmcore.Table(["term", "rank", "rank_back"], rows)


@dsmcore.hookimpl
def dsm_stages() -> list[type[Stage]]:
    return [DeltaP, Frame, Attested, Intruders]


@dsmcore.hookimpl
def dsm_queries() -> list[Callable[..., object]]:
    return [mutual]


@dsmcore.hookimpl
def dsm_examples(folder: Path) -> list[tuple[Stage, Path]]:
    (folder / "intruders.csv").write_text("dog,cat,car\ncar,bus,dog\n")
    return [(Intruders(), folder / "intruders.csv")]
