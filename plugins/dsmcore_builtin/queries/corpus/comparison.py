"""The two sets of documents that `keywords` compares, over the same terms and with no document in both."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dsmcore import Model, load
from dsmcore.errors import DsmError
from dsmcore.stages import Labels
from dsmcore.toolkit import Array, chosen_documents, csr, stored_model, warn
from dsmcore_builtin.queries.corpus.tallies import whole_tally
from dsmcore_builtin.shared.tally import Tally
from dsmcore_builtin.shared.wording import counted, described

_DISTINCTIVE = 20
"""Two documents with so many words, and all the same, are one text whatever their names."""


class Comparison(NamedTuple):
    """The counts of the part whose keywords are wanted, and of the part that it is compared with."""

    terms: Labels
    focus: Tally
    reference: Tally
    title: str


def comparison(
    model: Model, where: Mapping[str, Any] | None, against: Mapping[str, Any] | Model | str
) -> Comparison:
    """The documents that `where` chooses, against those of a choice, of another model, or else the rest."""
    whole = whole_tally(model)
    chosen, name = chosen_documents(model.corpus, where), described(where) or model.name
    if isinstance(against, Model | str):
        return _across_models(model, chosen, name, load(against, stored_model(model).store))
    if not where:
        advice = "as in --where party=Whig, or name another model with --against"
        raise DsmError(f"Keywords compare two parts. Choose the first with `where`, {advice}.")
    others = chosen_documents(model.corpus, against, "against")
    others = _without(others, chosen) if against else ~chosen
    title = f"{name} against {described(against) or 'the rest'}"
    focus, reference = _with_words(whole, chosen, "`where`"), _with_words(whole, others, "the comparison")
    return Comparison(model.vocabulary.types.labels, focus, reference, title)


def _across_models(model: Model, chosen: Array, name: str, other: Model) -> Comparison:
    ours, theirs = whole_tally(model), whole_tally(other)
    own_terms, other_terms = model.vocabulary.types.labels, other.vocabulary.types.labels
    places = own_terms.positions(other_terms)
    new = np.flatnonzero(places < 0)
    places[new] = len(own_terms) + np.arange(len(new))
    terms = Labels(own_terms + other_terms.take(new))
    ours, theirs = _over(ours, np.arange(len(own_terms)), len(terms)), _over(theirs, places, len(terms))
    if _term_recipe(model) != _term_recipe(other):
        problem = f"{model.name!r} and {other.name!r} make their terms in different ways"
        warn(f"{problem}, which can make keywords. Build both with the same `tokenizer` and `term`.")
    texts = {text for text, kept in zip(_texts(model, ours), chosen, strict=True) if kept}
    shared = np.array([text in texts for text in _texts(other, theirs)])
    others = _without(theirs.lengths > 0, shared)
    focus, reference = _with_words(ours, chosen, "`where`"), _with_words(theirs, others, "the comparison")
    return Comparison(terms, focus, reference, f"{name} against {other.name}")


def _over(tally: Tally, places: Array, width: int) -> Tally:
    """The tally with its columns at these places among more."""
    cells = tally.cells
    return Tally(csr(cells.data, places[cells.indices], cells.indptr, width).sorted_indices(), tally.lengths)


def _term_recipe(model: Model) -> tuple[Any, ...]:
    return stored_model(model).record["spelling"], model.spec.get("term") or None


def _texts(model: Model, tally: Tally) -> list[tuple[int, str]]:
    """What tells each document from others: a checksum of its words, and its name if it is short."""
    keys = np.random.default_rng(0).integers(2**64, size=tally.cells.shape[1], dtype=np.uint64)
    sums: list[int] = np.ravel(tally.cells.astype(np.uint64) @ keys).tolist()
    documents = zip(sums, model.corpus.documents, tally.lengths.tolist(), strict=True)
    return [(checksum, name if length < _DISTINCTIVE else "") for checksum, name, length in documents]


def _without(others: Array, chosen: Array) -> Array:
    if not (others & ~chosen).any():
        advice = "Choose parts that differ, with `where` and `against`."
        raise DsmError(f"Every document of `against` is in the first part too. {advice}")
    if shared := int(np.count_nonzero(others & chosen)):
        warn(f"The parts share {counted(shared, 'document')}, which `against` leaves out.")
    return np.asarray(others & ~chosen)


def _with_words(whole: Tally, documents: Array, purpose: str) -> Tally:
    part = whole.of_documents(np.flatnonzero(documents))
    if not part.tokens:
        raise DsmError(f"No document with any words is left for {purpose}. Choose others with `where`.")
    return part
