"""Where the terms of a corpus stand."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from attrs import field, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Vocabulary
from dsmcore.toolkit import Array, parallel
from dsmcore_builtin.queries.needs import has_text
from dsmcore_builtin.shared.caching import per_model

_CACHED_TOKENS = 1 << 17
_TOKENS_A_THREAD = 1 << 23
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
        return np.flatnonzero(_among(self.vocabulary.type_of, types[types >= 0]))

    def positions(self, term: str) -> Array:
        """The tokens that count as a term, in order."""
        if (found := self._recent.get(term)) is None:
            if len(self._recent) >= _REMEMBERED:
                self._recent.clear()
            found = self._recent[term] = self._scan(self.ids([term]))
        return found

    def documents(self, positions: Array) -> Array:
        """The document of each token."""
        return np.searchsorted(self.corpus.offsets["document"], positions, "right") - 1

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

    def _scan(self, ids: Array) -> Array:
        tokens = np.asarray(self.corpus.term_ids)

        def stretch(first: int) -> Array:
            starts = range(first, min(first + _TOKENS_A_THREAD, len(tokens)), _CACHED_TOKENS)
            found = [np.flatnonzero(_among(tokens[s : s + _CACHED_TOKENS], ids)) + s for s in starts]
            return np.concatenate(found)

        stretches = parallel(stretch, range(0, len(tokens) if len(ids) else 0, _TOKENS_A_THREAD))
        return np.concatenate([np.zeros(0, np.int64), *stretches])


def _among(numbers: Array, few: Array) -> Array:
    """`np.isin`, which for a handful of values is several times slower than comparing with each."""
    if not 0 < len(few) <= 16:
        return np.isin(numbers, few)
    first, *others = few.tolist()
    found: Array = numbers == first
    for value in others:
        found |= numbers == value
    return found


def evenly(positions: Array, n: int | None) -> Array:
    """At most `n` of the positions, at equal steps."""
    return positions if n is None or n >= len(positions) else positions[np.arange(n) * len(positions) // n]


@per_model
def finder(model: Model) -> Finder:
    """The model's `Finder`, or an error that says why it has no text."""
    if not has_text(model):
        from dsmcore_builtin.shared.terms.texts import why_no_text  # It brings in all that tokenizes.

        raise DsmError(why_no_text(model))
    return Finder(model.corpus, model.vocabulary)
