"""How well a noun fits a verb's slot."""

from typing import Annotated

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import feature_suffix, lookup, only_for, stored_model
from dsmcore_builtin.queries.evidence.counting.counts import cell_counts, model_sources
from dsmcore_builtin.queries.evidence.features import stated_contexts
from dsmcore_builtin.queries.needs import has_counts
from dsmcore_builtin.queries.options import MetricOption, at_least
from dsmcore_builtin.queries.words.vectors import listed
from dsmcore_builtin.shared.made_vectors import similarity_of, term_of
from dsmcore_builtin.shared.slots import FILLERS, Slot


def _may_have_slots(model: Model) -> bool:
    """Whether a context is structured. Ready counts state no context, and may have slots too."""
    contexts = stated_contexts(model)
    return has_counts(model) and (not contexts or any(context.get("structured") for context in contexts))


class SlotFit(Report):
    """How well nouns fit one slot of a verb."""

    typical_fillers: list[str]
    """The words whose centroid is the slot's prototype."""
    fit: Table | None
    """Each noun's fit and its count in the slot (without the text, its weight), if nouns were given."""


@only_for(_may_have_slots)
def slot_fit(
    model: Model,
    verb: str,
    slot: str,
    *nouns: str,
    fillers: Annotated[int, "How many typical fillers make the slot's prototype."] = FILLERS,
    metric: MetricOption = None,
) -> SlotFit:
    """Say how well nouns fit a slot of a structured model, as in `eat obj bread stone`.

    The fit is a noun's similarity to the centroid of the slot's typical fillers, by local mutual
    information (Baroni and Lenci 2010). A noun is left out of its own prototype.
    """
    at_least(1, fillers=fillers)
    found = Slot.find(model, verb, [slot], fillers, metric)
    if found is None:
        raise _no_slot(model, verb, slot)
    terms, fits = list(dict.fromkeys(term_of(model, word) for word in listed(model, nouns))), []
    for term in terms:
        vector, prototype = lookup(model).placed([term], metric), found.prototype(without=term)
        if prototype is None:
            raise DsmError(f"{found.feature!r} has no typical filler other than {term!r} to compare it with.")
        fits.append(similarity_of(model, vector, prototype, metric))
    if model_sources(model):
        suffix = feature_suffix(stored_model(model).context_counts.index(found.counts))
        unit, figures = "count", cell_counts(model, terms, [found.feature + suffix])[:, 0]
    else:
        unit, figures = "weight", found.weights(terms)
    rows = sorted(zip(terms, fits, figures, strict=True), key=lambda row: -row[1])
    table = Table(("noun", "fit", unit), rows, decimals={unit: 2}) if rows else None
    return SlotFit(f"The slot {found.feature}", {"typical_fillers": found.typical(), "fit": table})


def _no_slot(model: Model, verb: str, slot: str) -> DsmError:
    stored, term = stored_model(model), lookup(model).spell(verb)
    prefixes = f"{verb}-", f"{term}-"
    if stored.has("vocabulary") and term not in model.vocabulary.types.labels:
        lookup(model).row(verb)  # Raises, with the words that may be meant.
    slots = sorted(
        (-counts.columns.totals[column], feature.removeprefix(prefix))
        for counts in stored.context_counts
        for column, feature in enumerate(counts.features)
        for prefix in set(prefixes)
        if feature.startswith(prefix) and counts.columns.totals is not None
    )
    advice = "It needs a structured context, such as {type: syntactic, structured: true}, that saw the verb."
    known = f"Its commonest slots are: {', '.join(name for _, name in slots[:10])}." if slots else advice
    return DsmError(f"{model.name!r} has no feature {prefixes[1] + slot!r}. {known}")
