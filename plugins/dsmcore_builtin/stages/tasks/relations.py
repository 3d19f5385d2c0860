"""What kind of word a model puts nearest."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import DsmError
from dsmcore.stages import Fit, Labels, Lexicon, Outcome, Shape, Task, param
from dsmcore.toolkit import Array, ItemColumns, bare, spelled_alike
from dsmcore_builtin.stages.tasks import datasets as _datasets

_UNRELATED = "random", "unrelated", "?"


class Relatum(NamedTuple):
    concept: str
    word: str
    relation: str


@frozen
class Relations(Task[Relatum]):
    """For each concept, the relation of its nearest listed word, as in BLESS (Baroni and Lenci 2011).

    The score is the share of concepts whose nearest word has a wanted relation; a tie with another is wrong.
    A relation's `z` is the closeness of its nearest word, standardised over the concept's relations.
    """

    name = "relations"
    version = 2
    heading = "concept, relatum, relation"
    fewest = 2
    datasets = _datasets.RELATIONS

    wanted: tuple[str, ...] = param((), "The relations that count as right. By default, all but `random`.")

    def read(self, path: Path) -> Sequence[Relatum]:
        table = ItemColumns(path, self.encoding, 3, ("word1", "word2", "concept", "relatum", "relation"))
        word, relation = table.named("word2", "relatum"), table.named("relation", "rel", "type", "label")
        concept = table.claim(table.named("word1", "concept", "target"), "the concept")
        if relation is None and len(free := table.free(numeric=False)[-2:]) == 2:
            free.reverse()  # The last column wins a tie. BLESS itself ends in the relatum.
            relation, other = sorted(free, key=table.variety)
            word = other if word is None else word
        word, relation = table.claim(word, "the related word"), table.claim(relation, "the relation")
        concepts, words, relations = map(table.words, (concept, word, relation))
        items = list(map(Relatum, concepts, words, map(str.lower, relations)))
        known = sorted({item.relation for item in items})
        if absent := [name for name in self.wanted if name.lower() not in known]:
            raise DsmError(f"{path} has no relation {absent[0]!r}. It has: {', '.join(known[:30])}.")
        return items

    def words(self, item: Relatum) -> Sequence[str]:
        return item.concept, item.word

    def group(self, item: Relatum) -> Hashable:
        return bare(item.concept)

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if len(shape.words) < 3:
            return Fit.NONE
        if shape.names("word1|concept", "word2|relatum|word", "relation|rel|type|label"):
            return Fit.NAMED if len(shape.words) == 3 or not shape.names("word3") else Fit.POSSIBLE
        listed = shape.words[0].repeats >= 2 and any(column.are_labels for column in shape.words[2:])
        plain = len(shape.varied) <= 2 and len(shape.words) <= 4 and not shape.numbers
        return Fit.LIKELY if listed and plain else Fit.POSSIBLE

    def run(self, items: Sequence[Relatum], lexicon: Lexicon) -> Outcome:
        first, second, kinds = zip(*items, strict=True)
        closeness = lexicon.closeness(first, second)
        first = tuple(spelled_alike(first))
        concepts, relations = Labels(dict.fromkeys(first)), Labels(sorted(set(kinds)))
        owners = concepts.positions(first)
        best = np.full((len(concepts), len(relations)), -np.inf)
        np.maximum.at(best, (owners, relations.positions(kinds)), closeness)
        nearest = best == best.max(axis=1, keepdims=True)
        right = ~(nearest & ~np.array(list(map(self._is_wanted, relations)))).any(axis=1)
        right &= lexicon.rows(concepts) >= 0

        def item_scores() -> Table:
            tops = {owners[i]: i for i in np.argsort(closeness, kind="stable")}
            order = sorted(tops, key=lambda concept: (right[concept], closeness[tops[concept]]))
            rows = ((*items[tops[c]], closeness[tops[c]], right[c]) for c in order)
            columns = "concept", "nearest", "relation", "score", "correct"
            return Table(columns, rows, "Concepts, worst first")

        table = _by_relation(relations, best, nearest)
        figures = {"nearest": table[0][0], "concepts": len(concepts), "relations": table}
        return Outcome(right, item_scores, figures)

    def _is_wanted(self, relation: str) -> bool:
        return relation in map(str.lower, self.wanted) if self.wanted else not relation.startswith(_UNRELATED)


def _by_relation(relations: Labels, best: Array, nearest: Array) -> Table:
    """A row for each relation, with how often it is the nearest. Those that tie for a concept share it."""
    listed = np.ma.masked_invalid(best)
    z = (listed - listed.mean(axis=1, keepdims=True)) / listed.std(axis=1, keepdims=True)
    shares = (nearest / nearest.sum(axis=1, keepdims=True)).mean(axis=0)
    means = listed.mean(axis=0).tolist(), z.mean(axis=0).tolist()
    rows = zip(relations, listed.count(axis=0), shares, *means, strict=True)
    ranked = sorted(rows, key=lambda row: -row[2])
    return Table(("relation", "concepts", "nearest", "score", "z"), ranked, "Each relation's nearest word")
