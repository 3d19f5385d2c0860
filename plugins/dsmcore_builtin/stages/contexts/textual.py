"""Contexts made of whole units of text."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Context, Corpus, Counts, Labels, Layer, Pairs, Shard, Unit, Vocabulary, param
from dsmcore.toolkit import Array, Occurrences, count_pairs, count_rows, cut, offsets_of, parallel, sum_counts
from dsmcore_builtin.stages.contexts.labels import spread

_PAIRS_AT_A_TIME = 1 << 20


@frozen(eq=False)
class _Bags:
    """The distinct words of each unit: each one's first token and count, and the offsets of the units."""

    firsts: Array
    counts: Array
    offsets: Array

    @classmethod
    def of(cls, shard: Shard, unit: Unit) -> "_Bags":
        from dsmcore_builtin.stages.contexts.kernels import fill_bags

        return cls(*fill_bags(_types(shard), shard.corpus.offsets[unit], len(shard.vocabulary.types)))

    @property
    def units(self) -> Array:
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))


def _types(shard: Shard) -> Array:
    """Each token's word, or -1. Targets would not do: they merge the words that were not chosen."""
    vocabulary = shard.vocabulary
    return np.where(vocabulary.target_of >= 0, vocabulary.type_of, -1).take(shard.corpus.term_ids)


@frozen
class Textual(Context):
    """The words that share a sentence, paragraph, speaker turn or document (Evert 2008).

    A unit with f(x) tokens of x adds f(x) f(y) to the cell (x, y), and f(x) (f(x) − 1) to (x, x): a window
    as wide as the unit. With `once`, it adds 1 wherever that number is not zero.
    """

    name = "textual"
    separable, bytes_a_token = True, 40

    unit: Unit = param("sentence", "What the words share.")
    once: bool = param(False, "Count a pair once in a unit, however often its words occur there.")

    def needs(self) -> tuple[str, ...]:
        return (self.unit,)

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        targets, features, units = shard.targets, shard.features, shard.corpus.unit_ids(self.unit)
        tokens = _Bags.of(shard, self.unit).firsts if self.once else np.flatnonzero(targets >= 0)
        wanted = tokens if shard.focus is None else tokens[np.isin(tokens, shard.focus)]
        bounds = np.searchsorted(tokens, shard.corpus.offsets[self.unit])
        starts, sizes = bounds[units[wanted]], np.diff(bounds)[units[wanted]]
        seconds = _next_of_its_word(shard, units) if self.once else np.full(len(targets), -1)
        for first, stop in cut(offsets_of(sizes), _PAIRS_AT_A_TIME):
            runs, members = spread(starts[first:stop], sizes[first:stop])
            own, other = wanted[first:stop][runs], tokens[members]
            other = np.where(own == other, seconds[own], other)
            own, other = own[other >= 0], other[other >= 0]
            yield Pairs(targets[own], features[other], None, 1, own, other)

    def count(self, shards: Sequence[Shard]) -> Counts:
        from dsmcore_builtin.stages.contexts.kernels import sum_bags

        if self.unit != "sentence":  # One sentence is a worked example, and no file that was left unsplit.
            _refuse_single(self.unit, shards)
        vocabulary = shards[0].vocabulary
        height, width = len(vocabulary.targets), len(vocabulary.features)
        targets, bags, work = [], [], np.zeros(height, np.int64)
        for own_targets, own_bags, own_work in parallel(self._stream, shards):
            targets.append(own_targets)
            bags.append(own_bags)
            work += own_work
        occurrences = Occurrences.of(np.concatenate(targets), height)
        cells = count_rows(sum_bags, occurrences, work, width, np.concatenate(bags), self.once)
        return Counts.of(cells, vocabulary.targets, vocabulary.features)

    def _stream(self, shard: Shard) -> tuple[Array, Array, Array]:
        """The bags' targets, their features with counts, and how many additions each target will take."""
        bags, vocabulary = _Bags.of(shard, self.unit), shard.vocabulary
        sizes = np.diff(bags.offsets)
        terms = shard.corpus.term_ids.take(bags.firsts)
        columns = vocabulary.target_of.take(terms), vocabulary.feature_of.take(terms), bags.counts
        work = np.bincount(columns[0], np.repeat(sizes.astype(float), sizes), len(vocabulary.targets))
        targets, *bag = (np.insert(column, bags.offsets, -1) for column in columns)
        return targets, np.column_stack(bag), work.astype(np.int64)


def _next_of_its_word(shard: Shard, units: Array) -> Array:
    """For each token, the next one of the same word in its unit, or -1."""
    types = _types(shard)
    order = np.argsort(types, kind="stable")
    same = (np.diff(types[order]) == 0) & (np.diff(units[order]) == 0)
    following = np.full(len(types), -1)
    following[order[:-1][same]] = order[1:][same]
    return following


@frozen
class Document(Context):
    """The term by unit matrix, as in latent semantic analysis (Landauer and Dumais 1997).

    Columns are in the corpus's order. They bear the document's name, or read `name, paragraph 3`.
    Document frequencies count these units.
    """

    name = "document"
    separable, bytes_a_token = True, 40

    unit: Unit = param("document", "What a column stands for.")
    once: bool = param(False, "Count a word once in a unit, however often it occurs there.")

    def needs(self) -> tuple[str, ...]:
        return (self.unit,)

    def pairs(self, shard: Shard) -> Iterator[Pairs]:
        tokens = _Bags.of(shard, self.unit).firsts if self.once else np.flatnonzero(shard.targets >= 0)
        units, names = shard.corpus.unit_ids(self.unit)[tokens], self._names(shard.corpus)
        yield Pairs(shard.targets[tokens], units, None, 1, tokens, tokens, feature_labels=names)

    def count(self, shards: Sequence[Shard]) -> Counts:
        _refuse_single(self.unit, shards)

        def entries(shard: Shard) -> tuple[Array, Layer, Array]:
            bags = _Bags.of(shard, self.unit)
            return shard.targets[bags.firsts], Layer(bags.units, self._names(shard.corpus)), bags.counts

        vocabulary = shards[0].vocabulary
        targets, layers, weights = zip(*parallel(entries, shards), strict=True)
        units = Layer.join(layers)
        times = None if self.once else np.concatenate(weights)
        shape = len(vocabulary.targets), len(units.labels)
        cells = count_pairs(np.concatenate(targets), units.ids, times, shape)
        return _with_frequencies(Counts.of(cells, vocabulary.targets, units.labels), vocabulary)

    def merge(self, parts: Iterable[Counts], vocabulary: Vocabulary) -> Counts:
        return _with_frequencies(sum_counts(parts), vocabulary)

    def _names(self, corpus: Corpus) -> Labels:
        if self.unit == "document":
            return corpus.documents
        sizes = np.diff(np.searchsorted(corpus.offsets[self.unit], corpus.offsets["document"])).tolist()
        documents = zip(corpus.documents, sizes, strict=True)
        return Labels(f"{name}, {self.unit} {n}" for name, size in documents for n in range(1, size + 1))


def _with_frequencies(counts: Counts, vocabulary: Vocabulary) -> Counts:
    frequencies = np.append(vocabulary.frequencies[vocabulary.is_target], 0)[: len(counts.rows)]
    rows = evolve(counts.rows, frequencies=frequencies, document_frequencies=np.diff(counts.cells.indptr))
    columns = evolve(counts.columns, frequencies=counts.columns.totals)
    return evolve(counts, rows=rows, columns=columns, documents=len(columns))


def _refuse_single(unit: Unit, shards: Sequence[Shard]) -> None:
    """Refuse a corpus that is one unit. A part of a larger corpus may be, since others are added to it."""
    is_whole = sum(len(shard.corpus.documents) for shard in shards) == shards[0].vocabulary.documents
    if is_whole and sum(len(shard.corpus.offsets[unit]) - 1 for shard in shards) == 1:
        smaller = "add text" if unit == "sentence" else "set `context.unit: sentence`"
        raise DsmError(
            f"The corpus is a single {unit}, so counting by {unit} would make all words alike. "
            f"If each line of a text file is a document, set `corpus.document: line`. Otherwise {smaller}."
        )
