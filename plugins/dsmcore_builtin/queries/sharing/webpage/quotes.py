"""One concordance line for each of very many cells, from a single pass over the corpus."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from dsmcore import Model
from dsmcore.stages import Context, Corpus, Labels, Pairs, Shard
from dsmcore.toolkit import Array, parallel, tracked
from dsmcore_builtin.queries.evidence.counting.counts import model_sources, places_of

_REACH, _BESIDE_FEATURE, _LONGEST_PIECE = 5, 2, 120
_NOTHING = np.zeros((3, 0), np.int64)


def closest_occurrences(model: Model, cells: Sequence[tuple[str, str]]) -> Array:
    """Three rows: the cells that were found, and where their term and feature stand closest together."""
    numbers, columns = places_of(model, Labels(feature for _, feature in cells))
    found = [_NOTHING]
    for number, source in enumerate(model_sources(model)):
        if len(own := np.flatnonzero(numbers == number)):
            context, vocabulary = source.counter()
            shards = [Shard(shard, vocabulary) for shard in model.corpus.shards()]
            search = _Search(context, own, [(cells[i][0], source.features[columns[i]]) for i in own.tolist()])
            found += tracked(parallel(search.in_shard, shards), len(shards))
    return _closest(np.hstack(found))


class _Search:
    """Looks for some cells among a context's pairs. A cell's key combines its term and its feature."""

    def __init__(self, context: Context, numbers: Array, cells: Sequence[tuple[str, str]]) -> None:
        terms, features = zip(*cells, strict=True)
        self.context = context
        self.terms, self.features = Labels(dict.fromkeys(terms)), Labels(dict.fromkeys(features))
        keys = self._keys(self.terms.positions(terms), self.features.positions(features))
        self.keys, self.numbers = np.sort(keys), numbers[np.argsort(keys)]

    def in_shard(self, shard: Shard) -> Array:
        vocabulary = shard.vocabulary
        usual = self.terms.positions(vocabulary.targets), self.features.positions(vocabulary.features)
        among = (self._among(pairs, *usual) for pairs in self.context.pairs(shard))
        found = _closest(np.hstack([_NOTHING, *among]))
        found[1:] += shard.corpus.origin.get("token", 0)
        return found

    def _among(self, pairs: Pairs, term_of: Array, feature_of: Array) -> Array:
        if pairs.target_positions is None:
            return _NOTHING
        term_of = self.terms.positions(pairs.target_labels) if pairs.target_labels else term_of
        feature_of = self.features.positions(pairs.feature_labels) if pairs.feature_labels else feature_of
        terms, features = term_of[pairs.targets], feature_of[pairs.features]
        counted = pairs.weights is None or pairs.weights != 0
        likely = np.flatnonzero((terms >= 0) & (features >= 0) & counted)
        keys = self._keys(terms[likely], features[likely])
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        wanted = self.keys[places] == keys
        partners = pairs.target_positions if pairs.feature_positions is None else pairs.feature_positions
        targets, partners = pairs.target_positions[likely[wanted]], partners[likely[wanted]]
        return np.stack([self.numbers[places[wanted]], targets, np.where(partners < 0, targets, partners)])

    def _keys(self, terms: Array, features: Array) -> Array:
        return terms.astype(np.int64) * len(self.features) + features


def _closest(found: Array) -> Array:
    found = found[:, np.lexsort((found[1], abs(found[2] - found[1]), found[0]))]
    return found[:, np.unique(found[0], return_index=True)[1]]


def pieces(corpus: Corpus, document: int, target: int, feature: int) -> Iterator[str]:
    """The text around a pair. A piece begins with its kind: p for plain, w for word, f for feature."""
    first, stop = corpus.offsets["document"][document : document + 2].tolist()
    start = max(first, min(target - _REACH, feature - _BESIDE_FEATURE))
    end = min(stop, max(target + _REACH, feature + _BESIDE_FEATURE) + 1)
    kinds, blank = {feature: "f", target: "w"}, ""
    for low, high in pairwise(sorted({start, target, target + 1, feature, feature + 1, end})):
        if high - low > 3 * _REACH:
            text = f"{corpus.text(low, low + _REACH)}… {corpus.text(high - _REACH, high)}"
        else:
            text = corpus.text(low, high)
        if low in kinds and blank:
            yield "p "
        body = (text.rstrip(" ") if low in kinds else blank + text)[:_LONGEST_PIECE]
        blank = " " if low in kinds and text.endswith(" ") else ""
        yield kinds.get(low, "p") + body
