"""How well a noun fits a verb's slot."""

from typing import Annotated

import numpy as np

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Counts
from dsmcore.toolkit import Array, dense, feature_suffix, lookup, only_for, stored_model
from dsmcore_builtin.queries.evidence.counting.counts import cell_counts, model_sources
from dsmcore_builtin.queries.evidence.features import stated_contexts
from dsmcore_builtin.queries.needs import has_counts
from dsmcore_builtin.queries.options import MetricOption, at_least
from dsmcore_builtin.queries.words.vectors import as_row, listed, similarity_of, term_of, weighted_sum
from dsmcore_builtin.shared.sums import largest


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
    fillers: Annotated[int, "How many typical fillers make the slot's prototype."] = 20,
    metric: MetricOption = None,
) -> SlotFit:
    """Say how well nouns fit a slot of a structured model, as in `eat obj bread stone`.

    The fit is a noun's similarity to the centroid of the slot's typical fillers, by local mutual
    information (Baroni and Lenci 2010). A noun is left out of its own prototype.
    """
    at_least(1, fillers=fillers)
    counts, column = _slot(model, verb, slot)
    feature, seen = counts.features[column], dense(counts.cells[:, [column]])[:, 0] / counts.denominator
    typical = _typical_fillers(model, counts, column, seen, fillers + 1, metric)
    rows = []
    for noun in dict.fromkeys(term_of(model, word) for word in listed(model, nouns)):
        vector = lookup(model).placed([noun], metric)
        others = [term for term in typical if term != noun][:fillers]
        if not others:
            raise DsmError(f"{feature!r} has no typical filler other than {noun!r} to compare it with.")
        prototype = weighted_sum(model, [(term, 1 / len(others)) for term in others], metric)
        fit = similarity_of(model, vector, as_row(model, prototype, metric, feature), metric)
        rows.append((noun, fit))
    terms, index = [noun for noun, _ in rows], stored_model(model).context_counts.index(counts)
    if model_sources(model):
        unit, figures = "count", cell_counts(model, terms, [feature + feature_suffix(index)])[:, 0]
    else:
        unit, figures = "weight", np.append(seen, 0)[counts.terms.positions(terms)]
    counted = sorted(
        ((*row, figure) for row, figure in zip(rows, figures, strict=True)), key=lambda row: -row[1]
    )
    table = Table(("noun", "fit", unit), counted, decimals={unit: 2})
    parts = {"typical_fillers": typical[:fillers], "fit": table if rows else None}
    return SlotFit(f"The slot {feature}", parts)


def _slot(model: Model, verb: str, slot: str) -> tuple[Counts, int]:
    stored, term = stored_model(model), lookup(model).spell(verb)
    prefixes = f"{verb}-", f"{term}-"
    for counts in stored.context_counts:
        for prefix in prefixes:
            if (column := counts.features.position(prefix + slot)) is not None:
                return counts, column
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
    raise DsmError(f"{model.name!r} has no feature {prefixes[1] + slot!r}. {known}")


def _typical_fillers(
    model: Model, counts: Counts, column: int, seen: Array, n: int, metric: MetricOption
) -> list[str]:
    assert counts.rows.totals is not None and counts.columns.totals is not None
    rows = np.flatnonzero(seen)
    terms = counts.terms.take(rows)
    expected = counts.rows.totals[rows] * counts.columns.totals[column] / counts.sample_size
    placed = np.append(lookup(model).scorer(metric).comparable, False)[model.terms.positions(terms)]
    return list(terms.take(largest(seen[rows] * np.log2(seen[rows] / expected) * placed, n)))
