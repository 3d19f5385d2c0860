"""Where the terms of a corpus stand."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
from attrs import field, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Vocabulary
from dsmcore.toolkit import Array, cut, lookup, offsets_of, parallel, stored_model
from dsmcore_builtin.shared.caching import per_model

_CACHED_TOKENS = 1 << 17
_TOKENS_A_COUNT, _TOKENS_A_THREAD = 1 << 20, 1 << 22
_REMEMBERED = 8


@frozen(eq=False)
class Finder:
    """Finds a term by one pass over the tokens, which is quick enough to need no index in the store."""

    corpus: Corpus
    vocabulary: Vocabulary
    _recent: dict[str, Array] = field(factory=dict)

    def ids(self, terms: Iterable[str]) -> Array:
        """The ids of the corpus's term layer that stand for the terms: `dog` may be `Dog` and `DOG` too."""
        types = self.vocabulary.types.labels.positions(terms)
        return np.flatnonzero(among(self.vocabulary.type_of, types[types >= 0]))

    def positions(self, term: str) -> Array:
        """The tokens that count as a term, in order."""
        if (found := self._recent.get(term)) is None:
            if len(self._recent) >= _REMEMBERED:
                self._recent.clear()
            tokens, ids = self._term_ids, self.ids([term])
            found = self.scan(lambda some: among(tokens[some], ids)) if len(ids) else np.zeros(0, np.int64)
            self._recent[term] = found
        return found

    def documents(self, positions: Array) -> Array:
        """The document of each token."""
        return np.searchsorted(self.corpus.offsets["document"], positions, "right") - 1

    def types_at(self, tokens: Array) -> Array:
        """Each token's place in the vocabulary's `types`, or -1 if it is no word, as a comma is not."""
        return self.vocabulary.type_of.take(self._term_ids.take(tokens, mode="clip"))

    def bounds(self, positions: Array, unit: str) -> tuple[Array, Array]:
        """Where the sentence, paragraph, turn or document of each token starts, and where it stops."""
        starts = np.asarray(self.corpus.offsets[unit])
        following = np.searchsorted(starts, positions, "right")
        return starts[following - 1], starts[following]

    def words_from(self, origins: Array, limits: Array, step: int) -> Iterator[tuple[Array, Array, Array]]:
        """Walk from many tokens at once, a word at a time, to the left (-1) or right (1).

        Each step gives the walks that have not reached their limit, with their tokens and types.
        """
        walks, tokens = np.arange(len(origins)), origins
        while len(walks):
            tokens = tokens + step
            types = self.types_at(tokens)
            waiting = np.flatnonzero(types < 0)
            while len(waiting := waiting[tokens[waiting] != limits[waiting]]):
                tokens[waiting] += step
                types[waiting] = self.types_at(tokens[waiting])
                waiting = waiting[types[waiting] < 0]
            if not (inside := tokens != limits).all():
                walks, tokens, types, limits = walks[inside], tokens[inside], types[inside], limits[inside]
            yield walks, tokens, types

    def tokens_of(self, document: int) -> range:
        return range(*self.corpus.offsets["document"][document : document + 2].tolist())

    @cached_property
    def tokens_a_word(self) -> int:
        """The usual number of tokens in a word: 1, unless the terms are pieces of words."""
        form = self.corpus.layers["form"]
        if "term" not in self.corpus.layers or all(form.labels):
            return 1
        return round(len(self.corpus) / max(form.where(bool).sum(), 1))

    def around(self, positions: Array, reach: int) -> tuple[Array, Array]:
        """A row for each position, of the tokens up to `reach` away, and whether each is in its document."""
        starts, documents = self.corpus.offsets["document"], self.documents(positions)[:, None]
        tokens = positions[:, None] + np.delete(np.arange(-reach, reach + 1), reach)
        within = tokens.clip(starts[documents], starts[documents + 1] - 1)
        return within, within == tokens

    def scan(self, test: Callable[[slice], Array]) -> Array:
        """The tokens that pass a test, which is given a stretch of the corpus at a time."""

        def stretch(first: int) -> Array:
            starts = range(first, min(first + _TOKENS_A_THREAD, len(self.corpus)), _CACHED_TOKENS)
            return np.concatenate([test(slice(s, s + _CACHED_TOKENS)).nonzero()[0] + s for s in starts])

        firsts = range(0, len(self.corpus), _TOKENS_A_THREAD)
        return np.concatenate(list(parallel(stretch, firsts))) if firsts[1:] else stretch(0)

    @cached_property
    def _term_ids(self) -> Array:
        return np.asarray(self.corpus.term_ids)  # A plain array is sliced faster than a mapped one.


def among(numbers: Array, few: Array) -> Array:
    """`np.isin`, but several times faster for ids, and above all for a handful of them."""
    if not 0 < len(few) <= 16:
        wanted = np.zeros(few.max(initial=-1) + 3, bool)  # False at both ends, for the numbers out of range.
        wanted[few + 1] = True
        return wanted.take(numbers + 1, mode="clip")
    first, *others = few.tolist()
    found: Array = numbers == first
    for value in others:
        found |= numbers == value
    return found


def type_counts(corpus: Corpus, documents: Array, type_of: Array, types: int) -> Array:
    """How often the documents that are True have each of so many types, to which `type_of` leads from ids."""
    edges = np.flatnonzero(np.diff(documents, prepend=False, append=False))
    runs, tokens = corpus.offsets["document"][edges].reshape(-1, 2), np.asarray(corpus.term_ids)
    by_id = np.zeros(len(type_of), np.int64)
    for first, last in cut(offsets_of(runs[:, 1] - runs[:, 0]), _TOKENS_A_COUNT):
        pieces = [tokens[start:stop] for start, stop in runs[first:last].tolist()]
        joined = np.concatenate(pieces) if pieces[1:] else pieces[0]
        for start in range(0, len(joined), _TOKENS_A_COUNT):
            by_id += np.bincount(joined[start : start + _TOKENS_A_COUNT], minlength=len(by_id))
    return np.bincount(type_of + 1, by_id, types + 1)[1:].astype(np.int64)


def evenly(positions: Array, n: int | None) -> Array:
    """At most `n` of the positions, at equal steps."""
    return positions if n is None or n >= len(positions) else positions[np.arange(n) * len(positions) // n]


def type_named(model: Model, word: str) -> str | None:
    """The term of the text that a word is, or that it would count as."""
    types = finder(model).vocabulary.types.labels
    place = types.position((lookup(model).meant if word in types else lookup(model).spell)(word))
    return None if place is None else types[place]


def has_text(model: Model) -> bool:
    """Whether the store holds the tokens that the model was built from."""
    return all(map(stored_model(model).has, ("corpus", "vocabulary")))


@per_model
def finder(model: Model) -> Finder:
    """The model's `Finder`, or an error that says why it has no text."""
    if not has_text(model):
        from dsmcore_builtin.shared.terms.texts import why_no_text  # It brings in all that tokenizes.

        raise DsmError(why_no_text(model))
    return Finder(model.corpus, model.vocabulary)
