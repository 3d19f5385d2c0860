"""Vectors for phrases and new texts."""

from typing import Annotated, Any, get_args

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, warn
from dsmcore_builtin.queries.options import CountOption, MetricOption
from dsmcore_builtin.queries.words.vectors import closest
from dsmcore_builtin.shared.made_vectors import as_row, similarity_of, term_of
from dsmcore_builtin.shared.phrases import Phrase
from dsmcore_builtin.shared.terms.texts import (
    Composition,
    compose,
    known_terms,
)

_Method = Annotated[Composition, "How the words' vectors combine."]
_FEW_OCCURRENCES = 20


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
    """How many occurrences the vector was made from. None if the model has no frequencies."""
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
    found = Phrase.of(model, text)
    if len(parts := found.parts) < 2:
        raise DsmError(f"A phrase needs at least two words, and {text!r} has {len(parts)}. Put it in quotes.")
    own, occurrences = found.vector, found.frequency
    if own is None:
        problem = "has no counted context" if occurrences else "does not occur"
        raise DsmError(f"{' '.join(parts)!r} {problem} in the corpus of {model.name!r}.")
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
