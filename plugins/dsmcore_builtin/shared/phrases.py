"""A phrase's own vector, which is a term's or else is made from its occurrences."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, feature_suffix, lookup, stored_model, why_no_counts
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.terms.stream import JOINED
from dsmcore_builtin.shared.terms.texts import read_terms, split_words, why_no_text
from dsmcore_builtin.shared.text.occurrences import Finder, among, evenly, finder
from dsmcore_builtin.shared.text.recounting import contexts, recount
from dsmcore_builtin.shared.usage.vectors import UseVectors, unit

_MOST_OCCURRENCES, _TOKENS_IN_A_MEAN = 1000, 20_000


@frozen(eq=False)
class Phrase:
    """Some of a model's terms, its `parts`, as they follow each other in the `text` that was typed."""

    model: Model
    text: str
    parts: list[str]

    @classmethod
    def of(cls, model: Model, text: str) -> "Phrase":
        """The phrase, or an `UnknownWordError` for a part that the model lacks."""
        return cls(model, text, _parts(model, text))

    @property
    def frequency(self) -> int | None:
        """How often it occurs. None if it is a term of a model that has no frequencies."""
        if self._row is None:
            return len(self._places)
        frequencies = self.model.space.rows.frequencies
        return None if frequencies is None else int(frequencies[self._row])

    @cached_property
    def vector(self) -> Array | None:
        """Its own vector, or None if the corpus has no context of it.

        A sparse model scales what it counts around the phrase. In a dense one, reducing such a row would give
        mostly noise for a rare phrase, so the vector is the mean of its uses.
        """
        if self._row is not None:
            found = self.model[self.model.terms[self._row]]
        elif not len(places := evenly(self._places, _MOST_OCCURRENCES)):
            return None
        elif self.model.space.is_sparse:
            found = self.model.project(_counts_around(self.model, places))
        else:
            found = _mean_use(self.model, places, self.parts)
        return found if found.any() else None

    @cached_property
    def _row(self) -> int | None:
        rows = map(lookup(self.model).find, (self.text, *(joiner.join(self.parts) for joiner in "_ ")))
        return next((row for row in rows if row is not None), None)

    @cached_property
    def _places(self) -> Array:
        model, uncounted = self.model, self.model.space.is_sparse and "learner" in self.model.spec
        if reason := why_no_counts(stored_model(model)) if uncounted else why_no_text(model):
            problem = f"{self.text!r} is not a term of the model, so its vector must come from the text."
            raise DsmError(f"{problem} {reason}")
        return _places_of(finder(model), self.parts)


def _parts(model: Model, text: str) -> list[str]:
    """The words of a phrase that is a term. Any other is read as the corpus was, shorter phrases and all."""
    if text in model:
        written = re.sub("[_-](?![A-Z]+\\b)", " ", text)  # A tag stays with its word, as in hot_J_dog_N.
        return [lookup(model).term(word) for word in split_words(model, written, model.terms)]
    terms, unknown = read_terms(model, text, model.terms)
    for word in unknown:
        lookup(model).row(word)  # Raises, and says why.
    return terms


def _places_of(found: Finder, terms: Sequence[str]) -> Array:
    """A row of tokens for each place where the terms follow each other directly, within a document."""
    places, joined = found.positions(terms[0])[:, None], found.corpus.layers.get(JOINED)
    free = None if joined is None else np.append(np.flatnonzero(~joined.where(bool)), -1)
    ids = np.asarray(found.corpus.term_ids)
    for term in terms[1:]:
        last = places[:, -1]
        following = last + 1 if free is None else free[np.searchsorted(free[:-1], last, "right")]
        inside = (following > 0) & (following < len(ids))
        places = np.column_stack([places, following])[
            inside & among(ids.take(following, mode="clip"), found.ids([term]))
        ]
    return np.asarray(places[found.documents(places[:, 0]) == found.documents(places[:, -1])])


def _counts_around(model: Model, places: Array) -> dict[str, float]:
    """What the model's contexts count for the phrase's tokens, outside the phrase, averaged over them."""
    found, counts = finder(model), Counter[str]()
    tokens, starts, size = np.unique(places), places[:, 0], places.shape[1]
    for index, context in enumerate(contexts(model)):
        for document in np.unique(found.documents(starts)).tolist():
            for pairs in recount(context, found, (document, document + 1), tokens):
                own, other = pairs.target_positions, pairs.feature_positions
                first, last = places[np.searchsorted(starts, own, "right") - 1][:, [0, -1]].T
                outside = (other < first) | (other > last) | (other == own)
                chosen = (first <= own) & (own <= last) & outside
                labels = pairs.feature_labels.take(pairs.features[chosen])
                for label, count in zip(labels, pairs.counts[chosen].tolist(), strict=True):
                    counts[label + feature_suffix(index)] += count
    return {feature: count / size for feature, count in counts.items()}


def _mean_use(model: Model, places: Array, parts: Sequence[str]) -> Array:
    """The mean vector of the words around the phrase, other than its parts, less that around any word."""
    uses, usual = _uses(model)
    others = np.ones(len(uses.words), np.float32)
    others[uses.rows[uses.types.positions(parts)]] = 0
    found = unit((uses.around(places[:, 0]) + uses.around(places[:, -1])) * others @ uses.words)
    return np.asarray((found - usual * found.any(axis=1, keepdims=True)).mean(axis=0))


@per_model
def _uses(model: Model) -> tuple[UseVectors, Array]:
    """What gives a use its vector, and the mean vector of uses at even steps through the corpus."""
    corpus, known = model.corpus, model.vocabulary
    uses = UseVectors.of(corpus, known.type_of, known.types.labels, known.frequencies, model, borrowed=False)
    tokens = np.arange(0, len(corpus), 1 + len(corpus) // _TOKENS_IN_A_MEAN)
    return uses, unit(uses.around(tokens) @ uses.words).mean(axis=0)
