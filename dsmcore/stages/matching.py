"""Matching a test set's words to a model's terms, across letter case and part-of-speech suffixes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Protocol
from unicodedata import normalize

import numpy as np

from dsmcore._base.arrays import Array, Matrix
from dsmcore.data.space import Space

_CLASSES = {
    "noun": r"N|NOUN|PROPN|SUBST|N[NP][A-Z0-2]{0,2}",
    "verb": r"V|VERB|AUX|V[BVH][A-Z]?",
    "adjective": r"J|A|ADJ[AD]?|JJ[RS]?|AJ[0CS]",
    "adverb": r"R|ADV|RB[RS]?|AV0",
}
_TAG = re.compile("|".join(f"(?P<{name}>{tags})" for name, tags in _CLASSES.items()), re.IGNORECASE)
# After a hyphen only the usual letters count, or `vitamin-a` would be an adjective.
_SUFFIXED = re.compile(r"(.+)(?:[_/|]([A-Za-z][A-Za-z0-2$]{0,4})|-([nvjrNVJR]))")


def split_tag(word: str) -> tuple[str, str | None]:
    """Split a word from its part-of-speech suffix: `dog-n`, `dog_N` and `dog/NOUN` give ("dog", "noun").

    A word with no such suffix gives itself and None.
    """
    if (parts := _SUFFIXED.fullmatch(word)) and (tag := _TAG.fullmatch(parts[2] or parts[3])):
        return parts[1], tag.lastgroup
    return word, None


class WordLookup(Protocol):
    """What a `Matcher` asks of a model. `dsmcore.model.lookup.Lookup` answers it."""

    def spell(self, word: str) -> str: ...
    def find(self, word: str) -> int | None: ...
    def unseen(self, word: str) -> Matrix | None: ...


class Matcher:
    """Finds the row of a word from someone's list, which may differ from the term in case or suffix."""

    def __init__(self, space: Space, words: WordLookup) -> None:
        self.space, self.words = space, words

    @cached_property
    def commonest_first(self) -> Array:
        """All rows by falling frequency. Imported vectors have none, and come in that order by custom."""
        rows = self.space.rows
        counts = rows.commonness
        return np.arange(len(rows)) if counts is None else np.argsort(-counts.astype(float), kind="stable")

    def row(self, word: str) -> int | None:
        """The word's own row, else that of the commonest term that differs in case or suffix, or None."""
        stem, word_class = split_tag(word)
        for written in dict.fromkeys((word, stem)):
            if (row := self.words.find(written)) is not None:
                return row
        spellings = dict.fromkeys(folded(form) for form in (word, stem, self.words.spell(stem)))
        for spelling in spellings:
            for row in self._variants.get(spelling, ()):
                if not (word_class and self._is_tagged) or self._class_of(row) == word_class:
                    return row
        return None

    def _class_of(self, row: int) -> str | None:
        return split_tag(self.space.terms[row])[1]

    @cached_property
    def _is_tagged(self) -> bool:
        """Whether most terms have a part-of-speech suffix. A few like `hyper-v` are not enough."""
        sample = range(0, len(self.space.rows), 1 + len(self.space.rows) // 200)
        return 2 * sum(self._class_of(row) is not None for row in sample) > len(sample)

    @cached_property
    def _variants(self) -> dict[str, list[int]]:
        """The rows of each bare, folded spelling, commonest first."""
        terms, variants = self.space.terms, defaultdict(list)
        for row in self.commonest_first.tolist():
            term = terms[row]
            if self._is_tagged and (parts := _SUFFIXED.fullmatch(term)):
                term = parts[1]
            variants[folded(term)].append(row)
        return variants


def spelled_alike(words: Iterable[str]) -> list[str]:
    """The words, with all that differ only in case spelled as the first of them is."""
    firsts: dict[str, str] = {}
    return [firsts.setdefault(folded(word), word) for word in words]


def folded(word: str) -> str:
    """The form in which words are compared: lower case, accents composed, and underscores for blanks."""
    return normalize("NFC", word).lower().replace(" ", "_")
