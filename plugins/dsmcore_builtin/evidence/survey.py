"""A line for each of many cells, in one pass over the corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from dsmcore.model import Model
from dsmcore.runtime import tracked
from dsmcore.stages.context import Context
from dsmcore.values.arrays import Array, cut
from dsmcore.values.corpus import SHARD_TOKENS
from dsmcore.values.labels import Labels
from dsmcore_builtin.evidence.features import find_column
from dsmcore_builtin.evidence.lines import Hit, Line, line_of
from dsmcore_builtin.evidence.occurrences import Finder, finder
from dsmcore_builtin.evidence.recounting import PlacedPairs, contexts, recount

_Cell = tuple[str, str]


def one_line_each(model: Model, cells: Iterable[_Cell]) -> dict[_Cell, Line]:
    """For each (term, feature) that was counted, an early occurrence in which the two stand close."""
    found, by_context = finder(model), defaultdict[int, dict[_Cell, str]](dict)
    for term, feature in cells:
        if column := find_column(model, feature):
            by_context[column.context][term, column.label] = feature
    return {
        (cell[0], features[cell]): line_of(found, hit, features[cell])
        for index, features in by_context.items()
        for cell, hit in _survey(contexts(model)[index], found, list(features))
    }


def _survey(context: Context, found: Finder, cells: list[_Cell]) -> Iterator[tuple[_Cell, Hit]]:
    terms, labels = (Labels(dict.fromkeys(side)) for side in zip(*cells, strict=True))
    rows = terms.positions(term for term, _ in cells).astype(np.int64)
    keys = rows * len(labels) + labels.positions(label for _, label in cells)
    as_targets, numbering = found.vocabulary.targets.positions(terms), _Numbering(terms, labels, found)
    shards = cut(found.corpus.offsets["document"], SHARD_TOKENS)
    for documents in tracked(shards, len(shards)):
        if not len(keys):
            return
        focus = (
            _tokens_of(found, documents, as_targets[keys // len(labels)]) if as_targets.min() >= 0 else None
        )
        closest: dict[int, Hit] = {}
        for pairs in recount(context, found, documents, focus):
            for key, hit in _closest(pairs, numbering.keys(pairs), keys):
                closest[key] = min(closest.get(key, hit), hit, key=lambda hit: hit.gap)
        keys = np.setdiff1d(keys, list(closest))
        yield from (
            ((terms[key // len(labels)], labels[key % len(labels)]), hit) for key, hit in closest.items()
        )


class _Numbering:
    """Gives a pair the number of its cell among the wanted terms by the wanted labels, or -1."""

    def __init__(self, terms: Labels, labels: Labels, found: Finder) -> None:
        self.terms, self.labels, self.vocabulary = terms, labels, found.vocabulary
        self.rows = terms.positions(self.vocabulary.targets)
        self.columns = labels.positions(self.vocabulary.features)

    def keys(self, pairs: PlacedPairs) -> Array:
        own_rows = pairs.target_labels is not self.vocabulary.targets
        own_columns = pairs.feature_labels is not self.vocabulary.features
        rows = (self.terms.positions(pairs.target_labels) if own_rows else self.rows)[pairs.targets]
        columns = (self.labels.positions(pairs.feature_labels) if own_columns else self.columns)[
            pairs.features
        ]
        return np.where((rows >= 0) & (columns >= 0), rows * np.int64(len(self.labels)) + columns, -1)


def _tokens_of(found: Finder, documents: tuple[int, int], targets: Array) -> Array:
    start, end = found.corpus.offsets["document"][list(documents)].tolist()
    return (
        np.flatnonzero(np.isin(found.vocabulary.target_of[found.corpus.term_ids[start:end]], targets)) + start
    )


def _closest(pairs: PlacedPairs, keys: Array, wanted: Array) -> Iterator[tuple[int, Hit]]:
    """For each wanted key that the pairs have, the pair whose tokens stand closest."""
    chosen = np.flatnonzero((keys >= 0) & (pairs.counts != 0))
    chosen = chosen[np.isin(keys[chosen], wanted)]
    chosen = chosen[np.argsort(abs(pairs.target_positions - pairs.feature_positions)[chosen], kind="stable")]
    distinct, firsts = np.unique(keys[chosen], return_index=True)
    return zip(distinct.tolist(), pairs.hits(chosen[firsts]), strict=True)
