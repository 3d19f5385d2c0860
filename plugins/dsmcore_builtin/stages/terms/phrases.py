"""Terms that are longer than a word."""

from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Term, param
from dsmcore.toolkit import Array, regex_classes, warn
from dsmcore_builtin.shared.terms.boundaries import split_text
from dsmcore_builtin.shared.terms.stream import Stream
from dsmcore_builtin.shared.word_lists import WordList, read_words, some

MAX_WORDS = 50
_THRESHOLDS = {"npmi": 0.5, "pmi": 8.0}


@frozen
class Phrases(Term):
    """Joins neighbouring terms into one, such as `new_york`: those in a list, or pairs that score highly.

    With f for frequency and N for the number of terms in the text, pmi = log2(N f(ab) / (f(a) f(b))) and
    npmi = pmi / log2(N / f(ab)) (Bouma 2009). A pair found by score has no punctuation in it.
    No phrase crosses a sentence's end. Of overlapping ones the leftmost wins, and then the longest.
    """

    name = "phrases"
    offers = ()

    list: WordList | None = param(None, "The phrases, or a file with one a line. Nothing is scored then.")
    measure: Literal["npmi", "pmi"] = param("npmi", "The association measure.")
    threshold: float | None = param(None, "The least score of a phrase. By default 0.5 for npmi, 8 for pmi.")
    min_count: int = param(5, "The least frequency of a scored phrase.", at_least=1)

    def __attrs_post_init__(self) -> None:
        if self.list is not None and (self.measure, self.threshold, self.min_count) != ("npmi", None, 5):
            raise DsmError("a `list` is not scored. For listed and scored phrases, give `phrases` twice.")
        if self.measure == "npmi" and not -1 <= (self.threshold or 0) <= 1:
            raise DsmError(f"npmi runs from -1 to 1, so `threshold` cannot be {self.threshold:g}.")

    def environment(self) -> Mapping[str, str]:
        return {} if self.list is None else regex_classes(r"\w", r"\s")

    def apply(self, corpus: Corpus) -> Corpus:
        stream = Stream.of(corpus)
        return stream.joined(self._scored(stream) if self.list is None else _listed(stream, self.list))

    def spell(self, word: str) -> str:
        """Punctuation is no part of a phrase's term, so `St. Louis` is `st_louis`."""
        words = word.split()
        return "_".join(filter(None, (part.strip(".,;:&!?()") for part in words))) if words[1:] else word

    def _scored(self, stream: Stream) -> Array:
        ids, width = stream.terms.ids, len(stream.terms.labels)
        frequencies = np.bincount(ids, minlength=width).astype(np.float64)
        size = frequencies[list(map(bool, stream.terms.labels))].sum()
        is_word = np.array([any(map(str.isalnum, label)) for label in stream.terms.labels])
        fit = (is_word & (frequencies >= self.min_count))[ids]
        candidates = fit[:-1] & fit[1:] & stream.linked[1:-1]
        keys = ids[:-1][candidates].astype(np.int64) * width + ids[1:][candidates]
        pairs, counts = np.unique(keys, return_counts=True)
        scores = np.log2(size * counts / (frequencies[pairs // width] * frequencies[pairs % width]))
        if self.measure == "npmi":
            scores /= np.log2(size / counts)
        threshold = _THRESHOLDS[self.measure] if self.threshold is None else self.threshold
        chosen = pairs[(counts >= self.min_count) & (scores >= threshold)]
        lengths = np.zeros(len(ids), np.int32)
        if len(chosen):
            lengths[:-1][candidates] = 2 * (chosen.take(np.searchsorted(chosen, keys), mode="clip") == keys)
        else:
            warn("No pair of words scores as a phrase. Lower the `threshold` or `min_count` of `phrases`.")
        return lengths


def _listed(stream: Stream, listed: WordList) -> Array:
    """The length of the longest listed phrase that starts at each place, or 0.

    An entry may give the words as written or as terms, and its punctuation with or without spaces.
    """
    import regex

    entries, fold = read_words(listed), stream.corpus.spelling.fold
    simply = regex.compile(r"\w+(?:['’-]\w+)*|\S").findall
    ways: list[Callable[[str], list[str]]] = [str.split, simply]
    ways += [split_text] if stream.corpus.spelling.typography else []
    spellings = {entry: fold(entry).replace("_", " ") for entry in entries}
    readings = [
        (entry, words)
        for entry, text in spellings.items()
        for words in dict.fromkeys(
            map(tuple, (fold(entry).split(), entry.split(), *(split(text) for split in ways)))
        )
        if len(words) > 1
    ]
    if long := [entry for entry, words in readings if len(words) > MAX_WORDS]:
        raise DsmError(f"A phrase has at most {MAX_WORDS} words. Is this one: {some(long[:1])}?")
    phrases, forms = [words for _, words in readings], stream.corpus.layers["form"].take(stream.tokens)
    by_form, by_term = (stream.matches(layer, phrases) for layer in (forms.mapped(fold).used(), stream.terms))
    found = {entry for (entry, _), seen in zip(readings, by_form[1] | by_term[1], strict=True) if seen}
    if absent := [entry for entry in spellings if entry not in found]:
        warn(f"{len(absent):,} of the listed phrases never occur as several words: {some(absent)}.")
    return np.asarray(np.maximum(by_form[0], by_term[0]))
