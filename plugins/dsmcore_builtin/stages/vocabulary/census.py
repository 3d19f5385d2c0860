"""What is known about the terms before some are chosen."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import reduce
from operator import iadd

import numpy as np
from attrs import field, frozen

from dsmcore.errors import DsmError, did_you_mean
from dsmcore.stages import Axis, Corpus, Labels
from dsmcore.toolkit import Array, Numbering, cut, parallel, threads
from dsmcore_builtin.shared.terms.stream import is_whole_word
from dsmcore_builtin.shared.word_lists import short_tag


@frozen(eq=False)
class Census:
    """Terms and their frequencies. With a corpus, `type_of` leads from its term ids to `labels`."""

    labels: Labels
    frequencies: Array
    corpus: Corpus | None = None
    type_of: Array = field(factory=lambda: np.empty(0, np.int32))

    def named(self, words: Sequence[str]) -> tuple[Array, list[str]]:
        """Which terms some words stand for, and the words that stand for none.

        A word that is no term itself stands for what its tokens became: `because` for `becaus`.
        It does not stand for a phrase that it is in, or for its own pieces.
        """
        fold = self.corpus.spelling.fold if self.corpus else str
        folded = list(map(fold, words))
        joined = ("_".join(word.split()) for word in folded)
        places = np.array([self.labels.positions(spellings) for spellings in (words, folded, joined)])
        chosen = np.zeros(len(self.labels), bool)
        chosen[places[places >= 0]] = True
        absent = {folded[i]: words[i] for i in np.flatnonzero(places.max(axis=0) < 0).tolist()}
        if absent and self.corpus and self.corpus.has("term"):
            form = self.corpus.layers["form"].mapped(fold)
            tokens = np.flatnonzero(form.where(absent.__contains__) & is_whole_word(self.corpus))
            tokens = tokens[self._types(tokens) >= 0]
            chosen[self._types(tokens)] = True
            for word in form.labels.take(np.unique(form.ids[tokens])):
                absent.pop(word, None)
        return chosen, list(absent.values())

    def tagged(self, patterns: Sequence[str]) -> Array:
        """Which terms have one of these tags in at least half of their occurrences."""
        if self.corpus is None:
            raise DsmError("`vocabulary.pos` needs a tagged corpus. For ready counts, use `corpus.where`.")
        pos = self.corpus.layers["pos"]
        wanted = {tag for tag in pos.labels for pattern in patterns if _fits(tag, pattern)}
        for pattern in patterns:
            if not any(_fits(tag, pattern) for tag in wanted):
                tags = sorted(set(filter(None, pos.labels)))
                hint = did_you_mean(pattern, map(str.lower, tags)) or f" The tags are: {' '.join(tags[:80])}"
                raise DsmError(f"`vocabulary.pos`: no token has the tag {pattern!r}.{hint}")
        types = self._types(np.flatnonzero(pos.where(wanted.__contains__)))
        return np.asarray(2 * np.bincount(types[types >= 0], minlength=len(self.labels)) >= self.frequencies)

    def _types(self, tokens: Array) -> Array:
        assert self.corpus is not None
        return np.asarray(self.type_of[self.corpus.term_ids[tokens]])


def _fits(tag: str, pattern: str) -> bool:
    return fnmatchcase(tag.upper(), pattern.upper()) or short_tag(tag) == pattern.upper()


def count_terms(corpus: Corpus) -> tuple[Axis, Array]:
    """Every term with its frequencies, commonest first, and the place there of each id of the term layer."""
    from dsmcore_builtin.stages.vocabulary.kernels import count_types

    terms = corpus.terms.labels
    places, labels = Numbering(slots=2 << len(terms).bit_length()).of_labels(terms)
    bounds = corpus.offsets["document"]

    def tallied(documents: tuple[int, int]) -> Array:
        tally = np.zeros((len(labels), 3), np.int64)
        count_types(corpus.term_ids, places, bounds[documents[0] : documents[1] + 1], tally)
        return tally

    tally = reduce(iadd, parallel(tallied, cut(bounds, len(corpus) // threads() + 1)))
    tally[labels.index("") if "" in labels else slice(0)] = 0
    every = Axis(labels, None, tally[:, 0], tally[:, 1])
    order = every.labels.ranked(tally[:, 0])[: np.count_nonzero(tally[:, 0])]
    ranks = np.full(len(labels), -1, np.int32)
    ranks[order] = np.arange(len(order))
    return every.take(order), ranks[places]
