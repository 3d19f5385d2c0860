"""The bigram model of word classes."""

from collections.abc import Iterator

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.stages import Labels, Layer, Space
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.language.models import SYMBOLS, LanguageModel, Stream
from dsmcore_builtin.shared.language.ngrams import Ngrams, Smoothing


class ClassBigrams(LanguageModel):
    """`paths` has each word's bit string. Each mark, and the unknown word, is a class by itself."""

    def __init__(self, space: Space) -> None:
        super().__init__(space.terms, marks=True)
        self.paths = Layer(np.asarray(space.parts["classes"]), Labels(space.parts["paths"]))
        self.frequencies = np.asarray(space.rows.frequencies)
        classes, marks = self.paths.ids, np.arange(len(SYMBOLS))
        self._bigrams = Ngrams(self.paths.labels, True, 2, space.parts, Smoothing("kneser-ney"))
        self._class_of = np.append(classes, len(self.paths.labels) + marks)
        self._shares = np.append(
            self.frequencies / np.bincount(classes, self.frequencies)[classes], np.ones(len(marks))
        )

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
