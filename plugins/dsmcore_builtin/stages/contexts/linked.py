"""Word, link, word: what syntax and patterns find, and the matrices made of it (Baroni and Lenci 2010)."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import (
    OTHER,
    Context,
    Counts,
    Labels,
    Layer,
    Pairs,
    ParameterError,
    Shard,
    Vocabulary,
    param,
)
from dsmcore.toolkit import Array, count_pairs, parallel, sum_counts, tracked
from dsmcore_builtin.stages.contexts.labels import compounds


@frozen(eq=False)
class Links:
    """For each link: the tokens at its two ends, its name and its weight. A lone word is both its ends."""

    firsts: Array
    seconds: Array
    names: Layer
    weights: Array | None = None

    @classmethod
    def join(cls, parts: Sequence["Links"]) -> "Links":
        ends = np.concatenate([p.firsts for p in parts]), np.concatenate([p.seconds for p in parts])
        weights = [part.weights for part in parts if part.weights is not None]
        return cls(*ends, Layer.join([p.names for p in parts]), np.concatenate(weights) if weights else None)

    def take(self, chosen: Array) -> "Links":
        weights = None if self.weights is None else self.weights[chosen]
        return Links(self.firsts[chosen], self.seconds[chosen], self.names.take(chosen), weights)


@frozen(eq=False)
class _Keys:
    """One axis of the matrix: each link's place in `keys`, and how keys are spelled."""

    ids: Array
    keys: Array
    spell: Callable[[Array], Labels]

    @classmethod
    def of(cls, heads: Layer, joiner: str = "", tails: Layer | None = None) -> "_Keys":
        if tails is None:
            return cls(heads.ids, np.arange(len(heads.labels)), heads.labels.take)
        keys, ids = np.unique(heads.ids.astype(np.int64) * len(tails.labels) + tails.ids, return_inverse=True)
        return cls(ids, keys, lambda some: compounds(some, heads.labels, joiner, tails.labels))


@frozen
class Linked(Context):
    """A context that finds links between words."""

    targets: Literal["words", "pairs"] = param(
        "words", "Rows of words, or of word pairs with links as features."
    )
    structured: bool = param(False, "Keep the link in a word's feature, as in `bite-nsubj`.")
    min_count: int = param(1, "Drop the word pairs and features found fewer times than this.", at_least=1)

    @abstractmethod
    def links(self, shard: Shard) -> Links: ...

    @property
    def denominator(self) -> int:
        """What the links' integer weights are divided by."""
        return 1

    @property
    def lone_words(self) -> str | None:
        """The option, if it is set, under which a link describes one word and is itself the feature."""
        return None

    def __attrs_post_init__(self) -> None:
        if self.structured and self.targets == "pairs":
            raise ParameterError(
                "structured", "cannot apply to `targets: pairs`, whose features are the links."
            )
        if self.lone_words and (self.structured or self.targets == "pairs"):
            raise ParameterError(self.lone_words, "cannot go with `structured` or `targets: pairs`.")

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        links = _placed(self.links(shard), shard)
        if shard.focus is not None:
            links = links.take(np.isin(links.firsts, shard.focus))
        rows, columns = self._axes(self._words(links, shard), shard.vocabulary)
        pairs = Pairs(rows.ids, columns.ids, links.weights, self.denominator, links.firsts, links.seconds)
        if self.targets == "pairs":
            pairs = evolve(pairs, target_labels=rows.spell(rows.keys))
        yield evolve(pairs, feature_labels=columns.spell(columns.keys)) if self._own_features else pairs

    def count(self, shards: Sequence[Shard]) -> Counts:
        """Count the links. Pairs and features stay numbers until `min_count` has chosen those to label."""
        found = parallel(lambda shard: self._words(_placed(self.links(shard), shard), shard), shards)
        links = Links.join(list(tracked(found, len(shards))))
        rows, columns = self._axes(links, shards[0].vocabulary)
        own_rows = self.targets == "pairs"
        row_of, terms = _kept(rows, self.min_count if own_rows else 0)
        column_of, features = _kept(columns, self.min_count)
        cells = count_pairs(row_of, column_of, links.weights, (len(terms), len(features)))
        return self._ordered(Counts.of(cells, terms, features, self.denominator))

    @property
    def separable(self) -> bool:
        """True only without `min_count`: what is rare in every part may be common enough in the whole."""
        return self.min_count == 1

    @property
    def bytes_a_token(self) -> int:
        return 200

    def merge(self, parts: Iterable[Counts], vocabulary: Vocabulary) -> Counts:
        return self._ordered(sum_counts(parts))

    def _ordered(self, counts: Counts) -> Counts:
        rows = counts.rows.commonest_first() if self.targets == "pairs" else None
        return counts.take(rows, counts.columns.commonest_first())

    @property
    def _own_features(self) -> bool:
        return self.structured or self.targets == "pairs" or bool(self.lone_words)

    def _words(self, links: Links, shard: Shard) -> Links:
        """The links between words of the vocabulary, in place of tokens."""
        seconds = shard.targets if self.targets == "pairs" else shard.features
        return evolve(links, firsts=shard.targets[links.firsts], seconds=seconds[links.seconds])

    def _axes(self, links: Links, vocabulary: Vocabulary) -> tuple[_Keys, _Keys]:
        words, features = Layer(links.firsts, vocabulary.targets), Layer(links.seconds, vocabulary.features)
        if self.targets == "pairs":
            return _Keys.of(words, " ", Layer(links.seconds, vocabulary.targets)), _Keys.of(links.names)
        if self.lone_words:
            return _Keys.of(words), _Keys.of(links.names)
        return _Keys.of(words), _Keys.of(features, "-", links.names if self.structured else None)


def _placed(links: Links, shard: Shard) -> Links:
    placed = shard.targets >= 0
    return links.take(placed[links.firsts] & placed[links.seconds])


def _kept(axis: _Keys, min_count: int) -> tuple[Array, Labels]:
    """Each link's place among the labels. Rare keys become one other, so that the marginals stay whole."""
    frequent = np.bincount(axis.ids, minlength=len(axis.keys)) >= min_count
    labels = Layer.of([*axis.spell(axis.keys[frequent]), *([] if frequent.all() else [OTHER])])
    return labels.ids[np.where(frequent, np.cumsum(frequent) - 1, -1)][axis.ids], labels.labels
