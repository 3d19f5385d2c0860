"""An occurrence to quote for each of very many cells, from a single pass over the corpus."""

from collections.abc import Sequence

import numpy as np

from dsmcore import Model
from dsmcore.stages import Context, Labels, Pairs, Shard
from dsmcore.toolkit import Array, parallel, tracked
from dsmcore_builtin.queries.evidence.counting.counts import model_sources, places_of
from dsmcore_builtin.queries.sharing.webpage.passages import Passages

_GOOD_LENGTH, _COST_OF_A_STEP, _COST_OF_TWO_SENTENCES = 18, 6, 500
_SIEVE = (1 << 22) - 1
_NOTHING = np.zeros((4, 0), np.int64)


def best_occurrences(model: Model, passages: Passages, terms: Sequence[str], features: Labels) -> Array:
    """Two rows: the tokens of each cell's term and feature, or -1 if the text does not have the two.

    They stand as close together as they ever do in one sentence of a readable length.
    """
    numbers, columns = places_of(model, features)
    found, tokens = [_NOTHING], np.full((2, len(terms)), -1)
    for number, source in enumerate(model_sources(model)):
        if len(own := np.flatnonzero(numbers == number)):
            context, vocabulary = source.counter()
            shards = [Shard(shard, vocabulary) for shard in model.corpus.shards()]
            search = _Search(
                context, passages, own, Labels(terms).take(own), source.features.take(columns[own])
            )
            for some in tracked(parallel(search.in_shard, shards), len(shards)):
                found = [_cheapest(np.hstack([*found, some]))]
    tokens[:, found[0][0]] = found[0][1:3]
    return tokens


class _Search:
    """Looks for some cells among a context's pairs. A find is a column: the cell, two tokens and a cost."""

    def __init__(self, context: Context, passages: Passages, cells: Array, terms: Labels, features: Labels):
        self.context, self.passages = context, passages
        self.terms, self.features = Labels(dict.fromkeys(terms)), Labels(dict.fromkeys(features))
        keys = self._keys(self.terms.positions(terms), self.features.positions(features))
        self.keys, self.cells = np.sort(keys), cells[np.argsort(keys)]
        self.sieve = np.zeros(_SIEVE + 1, bool)  # Rules out most pairs far faster than a search of the keys.
        self.sieve[keys & _SIEVE] = True

    def in_shard(self, shard: Shard) -> Array:
        vocabulary, origin = shard.vocabulary, shard.corpus.origin.get("token", 0)
        usual = self.terms.positions(vocabulary.targets), self.features.positions(vocabulary.features)
        found = np.hstack([_NOTHING[:3], *(self._among(own, *usual) for own in self.context.pairs(shard))])
        first, second = self.passages.at(origin + np.arange(len(shard.corpus)))[found[1:]]
        excess = self.passages.lengths[first] - _GOOD_LENGTH
        costs = np.maximum(excess, -3 * excess) + _COST_OF_A_STEP * abs(found[2] - found[1])
        found[1:] += origin
        return _cheapest(np.vstack([found, costs + _COST_OF_TWO_SENTENCES * (first != second)]))

    def _among(self, pairs: Pairs, term_of: Array, feature_of: Array) -> Array:
        if pairs.target_positions is None:
            return _NOTHING[:3]
        term_of = self.terms.positions(pairs.target_labels) if pairs.target_labels else term_of
        feature_of = self.features.positions(pairs.feature_labels) if pairs.feature_labels else feature_of
        terms, features = term_of.take(pairs.targets), feature_of.take(pairs.features)
        keys, counted = self._keys(terms, features), pairs.weights is None or pairs.weights != 0
        likely = np.flatnonzero(self.sieve.take(keys & _SIEVE) & (terms >= 0) & (features >= 0) & counted)
        places = np.searchsorted(self.keys, keys[likely]).clip(max=len(self.keys) - 1)
        wanted = self.keys[places] == keys[likely]
        partners = pairs.target_positions if pairs.feature_positions is None else pairs.feature_positions
        targets, partners = pairs.target_positions[likely[wanted]], partners[likely[wanted]]
        return np.stack([self.cells[places[wanted]], targets, np.where(partners < 0, targets, partners)])

    def _keys(self, terms: Array, features: Array) -> Array:
        return terms.astype(np.int64) * (len(self.features) | 1) + features  # Odd, to fill the sieve evenly.


def _cheapest(found: Array) -> Array:
    """For each cell, the first of its finds with the least cost."""
    least = np.full(found[0].max(initial=0) + 1, np.iinfo(np.int64).max)
    np.minimum.at(least, found[0], found[3])
    found = found[:, found[3] == least[found[0]]]
    return found[:, np.unique(found[0], return_index=True)[1]]
