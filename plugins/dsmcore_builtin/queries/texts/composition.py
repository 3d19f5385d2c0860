"""Vectors for phrases and new texts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, get_args

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, feature_suffix, lookup, stored_model, warn, why_no_counts
from dsmcore_builtin.queries.evidence.occurrences import Finder, evenly, finder
from dsmcore_builtin.queries.evidence.recounting import contexts, recount
from dsmcore_builtin.queries.options import CountOption, MetricOption
from dsmcore_builtin.queries.words.vectors import as_row, closest, similarity_of, term_of
from dsmcore_builtin.shared.terms.stream import JOINED
from dsmcore_builtin.shared.terms.texts import (
    Composition,
    compose,
    known_terms,
    read_terms,
    split_words,
    why_no_text,
)

_Method = Annotated[Composition, "How the words' vectors combine."]
_MOST_OCCURRENCES, _FEW_OCCURRENCES = 1000, 20


def text_vector(model: Model, text: str | list[str], *, method: _Method = "centroid") -> Array:
    """Make one vector for a phrase or a text."""
    terms, notes = known_terms(model, text, model.terms)
    for note in notes:
        warn(note)
    return compose(model, terms, method)


def phrase(
    model: Model, text: str, *, method: _Method = "centroid", n: CountOption = 10, metric: MetricOption = None
) -> Table:
    """List the words closest to a phrase or a text, other than its own."""
    terms, notes = known_terms(model, text, model.terms)
    what = f"the {method} of {' '.join(terms[:8])}{' …' * (len(terms) > 8)}"
    found = closest(model, compose(model, terms, method), terms, n, metric, what)
    found.notes = notes
    return found


def text_similarity(
    model: Model, a: str, b: str, *, method: _Method = "centroid", metric: MetricOption = None
) -> float:
    """Say how alike two phrases or texts are."""
    x, y = (as_row(model, text_vector(model, t, method=method), metric, repr(t[:80])) for t in (a, b))
    return similarity_of(model, x, y, metric)


class Compositionality(Report):
    """How far a phrase means what its parts add up to."""

    compositionality: float | None
    """The similarity of its own vector to the sum of its parts, unless that is zero."""
    occurrences: int | None
    """How many occurrences the vector was made from. None if the phrase is a term."""
    against: Table
    """Its similarity to each part, and to each way of composing them."""
    own_neighbours: Table
    """The words closest to the phrase's own vector."""
    sum_neighbours: Table
    """The words closest to the sum of its parts."""


def compositionality(
    model: Model, text: str, *, n: CountOption = 8, metric: MetricOption = None
) -> Compositionality:
    """Compare a phrase's own vector with what its parts add up to. An idiom scores low.

    If the phrase is not one of the model's terms, its vector is made from its occurrences in the corpus.
    """
    parts = _parts(model, text)
    if len(parts) < 2:
        raise DsmError(f"A phrase needs at least two words, and {text!r} has {len(parts)}. Put it in quotes.")
    own, occurrences = _own_vector(model, text, parts)
    row = as_row(model, own, metric, repr(text))

    def likeness(vector: Array) -> float | None:
        if not vector.any():
            return None
        return similarity_of(model, row, as_row(model, vector, metric, "a part"), metric)

    made = {f"the {method}": compose(model, parts, method) for method in get_args(Composition)}
    rows = [(name, likeness(vector)) for name, vector in (*((p, model[p]) for p in parts), *made.items())]
    left_out = [*parts, term_of(model, text)]
    facts: dict[str, Any] = {"compositionality": likeness(made["the sum"]), "occurrences": occurrences}
    facts["against"] = Table(("against", "similarity"), rows, "The phrase's own vector")
    facts["own_neighbours"] = closest(model, own, left_out, n, metric, "the phrase's own vector")
    facts["sum_neighbours"] = closest(model, made["the sum"], left_out, n, metric, "the sum of its parts")
    few = occurrences is not None and occurrences < _FEW_OCCURRENCES
    notes = ["So few occurrences make a noisy vector, which lowers the score."] if few else []
    return Compositionality(f"How compositional is {text}?", facts, notes)


def _parts(model: Model, text: str) -> list[str]:
    """The words of a phrase that is a term. Any other is read as the corpus was, shorter phrases and all."""
    if text in model:
        written = re.sub("[_-](?![A-Z]+\\b)", " ", text)  # A tag stays with its word, as in hot_J_dog_N.
        return [lookup(model).term(word) for word in split_words(model, written, model.terms)]
    terms, unknown = read_terms(model, text, model.terms)
    for word in unknown:
        lookup(model).row(word)  # Raises, and says why.
    return terms


def _own_vector(model: Model, text: str, parts: list[str]) -> tuple[Array, int | None]:
    """The phrase's vector, and how often it occurs."""
    for row in map(lookup(model).find, (text, *(joiner.join(parts) for joiner in "_ "))):
        if row is not None:
            frequencies = model.space.rows.frequencies
            return model[model.terms[row]], None if frequencies is None else int(frequencies[row])
    if reason := why_no_counts(stored_model(model)) if "learner" in model.spec else why_no_text(model):
        problem = f"{text!r} is not a term of the model, so its vector must come from the text."
        raise DsmError(f"{problem} {reason}")
    places = _phrase_places(finder(model), parts)
    counts = _phrase_counts(model, evenly(places, _MOST_OCCURRENCES)) if len(places) else {}
    if not counts:
        problem = "has no counted context" if len(places) else "does not occur"
        raise DsmError(f"{' '.join(parts)!r} {problem} in the corpus of {model.name!r}.")
    return model.project(counts), len(places)


def _phrase_places(found: Finder, terms: Sequence[str]) -> Array:
    """A row of tokens for each place where the terms follow each other directly, within a document."""
    places, joined = found.positions(terms[0])[:, None], found.corpus.layers.get(JOINED)
    free = None if joined is None else np.append(np.flatnonzero(~joined.where(bool)), -1)
    for term in terms[1:]:
        last = places[:, -1]
        following = last + 1 if free is None else free[np.searchsorted(free[:-1], last, "right")]
        places = np.column_stack([places, following])[np.isin(following, found.positions(term))]
    return np.asarray(places[found.documents(places[:, 0]) == found.documents(places[:, -1])])


def _phrase_counts(model: Model, places: Array) -> dict[str, float]:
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
