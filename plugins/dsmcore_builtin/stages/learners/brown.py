"""Brown clusters, and the class-based bigram model."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Corpus, Labels, Layer, Space, Traits, Vocabulary, param
from dsmcore.toolkit import Array, Sparse, count_pairs, csr, offsets_of, progress
from dsmcore_builtin.shared.language.ngrams import (
    LanguageLearner,
    LanguageModel,
    Ngrams,
    Smoothing,
    count_ngrams,
)
from dsmcore_builtin.shared.language.text import SYMBOLS, Stream, Text


class ClassBigrams(LanguageModel):
    """The bigram model of word classes. `paths` has each word's bit string.

    Each mark, and the unknown word, is a class by itself.
    """

    def __init__(self, space: Space) -> None:
        super().__init__(space.terms, marks=True)
        self.paths = Layer(np.asarray(space.parts["classes"]), Labels(space.parts["paths"]))
        self.frequencies = np.asarray(space.rows.frequencies)
        classes, marks = self.paths.ids, np.arange(len(SYMBOLS))
        self._bigrams = Ngrams(self.paths.labels, True, 2, space.parts, Smoothing("kneser-ney"))
        self._class_of = np.append(classes, len(self.paths.labels) + marks)
        class_sizes = np.bincount(classes, self.frequencies)
        self._shares = np.append(self.frequencies / class_sizes[classes], np.ones(len(marks)))

    def probabilities(self, stream: Stream) -> Array:
        of_classes = self._bigrams.probabilities(Stream(self._class_of[stream.symbols], stream.history))
        return np.asarray(of_classes * self._shares[stream.symbols])

    def following(self, history: Array) -> Array:
        of_classes = self._bigrams.following(self._class_of[history])
        return np.asarray(of_classes[self._class_of[: self.outcomes]] * self._shares[: self.outcomes])

    def paths_lines(self) -> Iterator[str]:
        """The `paths` file of Liang's program: bit string, word and count."""
        rows = zip(self.paths.labels.take(self.paths.ids), self.words, self.frequencies.tolist(), strict=True)
        for path, word, count in sorted(rows, key=lambda row: row[0]):
            if "\t" in word or word.splitlines() != [word]:
                raise DsmError(
                    f"A paths file cannot hold the word {word!r}. Drop it with `vocabulary.stop_words`."
                )
            yield f"{path}\t{word}\t{count}\n"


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
        parts: dict[str, Array | Labels] = {"classes": paths.ids, "paths": paths.labels, **grams}
        return Space(cells, rows, Axis(columns.labels), parts=parts)

    def language_model(self, space: Space) -> ClassBigrams:
        return ClassBigrams(space)


def merges(bigrams: Sparse, frequencies: Array, classes: int, slots: Array) -> Iterator[tuple[int, int]]:
    """Each merge, as the slot that stays and the one that is freed. `slots` gets each word's class."""
    from dsmcore_builtin.stages.learners import brown_kernels as kernels

    # A large matrix comes read-only, and the kernel needs both sides to be of one type.
    window, sides = kernels.Window.of(classes + 1), (bigrams.copy(), bigrams.T.tocsr())
    members: list[list[int]] = [[] for _ in range(classes + 1)]
    free = 0
    for word, frequency in enumerate(frequencies.tolist()):
        slots[word], members[free] = free, [word]
        spans = ((side, slice(*side.indptr[word : word + 2])) for side in sides)
        after, before = ((side.indices[at], side.data[at]) for side, at in spans)
        kernels.admit(window, free, float(frequency), slots, after, before)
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
