"""Brown clusters, and the class-based bigram model."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Corpus, Labels, Layer, Space, Traits, Vocabulary, param
from dsmcore.toolkit import Array, Sparse, csr, offsets_of, progress
from dsmcore_builtin.shared.language.classes import ClassBigrams
from dsmcore_builtin.shared.language.models import SYMBOLS, LanguageLearner, Stream
from dsmcore_builtin.shared.language.ngrams import count_ngrams
from dsmcore_builtin.shared.language.text import Text


@frozen
class Brown(LanguageLearner):
    """Classes that keep the most mutual information between neighbouring words (Brown et al. 1992).

    Words enter commonest first, and each entry is followed by the best merge (Liang 2005). The classes are
    then merged into a tree, in which a word's path is its bit string. A word's vector has a 1 for each
    prefix of that. As a language model, P(w | v) = P(class of w | class of v) P(w | its class), with
    Kneser-Ney smoothing.
    """

    name = "brown"

    classes: int = param(200, "How many. Time grows with the square of this.", at_least=2, at_most=2000)

    def traits(self) -> Traits:
        return Traits(non_negative=True)

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        rows, text = vocabulary.rows, Text.of(corpus, vocabulary, "sentence")
        if len(rows) < 2 or rows.frequencies is None:
            raise DsmError(
                "Brown clusters need at least two words. Lower `vocabulary.min_count`, or add text."
            )
        slots = np.full(len(rows), -1, np.int32)
        tree = list(merges(_bigrams(text), rows.frequencies, self.classes, slots))[-(self.classes - 1) :]
        paths = Layer(slots, _bit_strings(tree, self.classes + 1)).used()
        prefixes = [[path[:end] for end in range(1, len(path) + 1)] for path in paths.labels]
        columns = Layer.of([prefix for own in prefixes for prefix in own])
        ones, width = np.ones(len(columns.ids), np.float32), len(columns.labels)
        by_path = csr(ones, columns.ids, offsets_of(list(map(len, prefixes))), width).sorted_indices()
        cells, count = by_path[paths.ids], len(paths.labels)
        by_class = Text(np.append(paths.ids, count)[text.words], text.starts, count)
        grams = count_ngrams(Stream.of(by_class, marks=True), 2, count + len(SYMBOLS))
        return Space(
            cells, rows, Axis(columns.labels), parts={"classes": paths.ids, "paths": paths.labels, **grams}
        )

    def language_model(self, space: Space) -> ClassBigrams:
        return ClassBigrams(space)


def merges(bigrams: Sparse, frequencies: Array, classes: int, slots: Array) -> Iterator[tuple[int, int]]:
    """Each merge, as the slot that stays and the one that is freed. `slots` gets each word's class."""
    from dsmcore_builtin.stages.learners import brown_kernels as kernels

    window, sides = kernels.Window.of(classes + 1), (bigrams, bigrams.T.tocsr())
    members: list[list[int]] = [[] for _ in range(classes + 1)]
    free = 0
    for word, frequency in enumerate(frequencies.tolist()):
        slots[word], members[free] = free, [word]
        spans = ((side, slice(*side.indptr[word : word + 2])) for side in sides)
        kernels.admit(
            window, free, float(frequency), slots, *((s.indices[at], s.data[at]) for s, at in spans)
        )
        if word < classes:
            free += 1
            continue
        kept, free = kernels.best_merge(window)
        kernels.merge(window, kept, free)
        slots[members[free]] = kept
        members[kept] += members[free]
        progress(word, len(frequencies))
        yield kept, free
    for _ in range(min(classes, len(frequencies)) - 1):
        kernels.merge(window, *(pair := kernels.best_merge(window)))
        yield pair


def _bigrams(text: Text) -> Sparse:
    from dsmcore.toolkit import count_pairs

    known = text.words != text.unknown
    follows = known[:-1] & known[1:]
    follows[text.starts[1:-1] - 1] = False
    return count_pairs(text.words[:-1][follows], text.words[1:][follows], None, (text.unknown, text.unknown))


def _bit_strings(tree: list[tuple[int, int]], slots: int) -> Labels:
    """The bit string of each slot, from the merges that made the tree."""
    paths = [""] * slots
    for kept, freed in reversed(tree):
        paths[kept], paths[freed] = paths[kept] + "0", paths[kept] + "1"
    return Labels(paths)
