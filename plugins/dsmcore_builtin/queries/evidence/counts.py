"""From a feature's name to the context that counted it, and to its counts."""

from collections.abc import Container

from attrs import frozen

from dsmcore import Model
from dsmcore.toolkit import feature_suffix, stored_model
from dsmcore_builtin.queries.evidence.features import filled, stated_contexts


@frozen
class Cell:
    """Where a model's feature was counted: the context's number, its own label for it, and the count."""

    context: int
    label: str
    count: float


def context_of(model: Model, feature: str) -> tuple[int, str] | None:
    """The number of the context that has a feature, and its own label for it."""
    for index, counts in reversed(list(enumerate(stored_model(model).context_counts))):
        label = feature.removesuffix(suffix := feature_suffix(index))
        if feature.endswith(suffix) and label in counts.features:
            return index, label
    return None


def find_cell(model: Model, term: str, feature: str) -> Cell | None:
    """The cell of a term and a feature, or None. It reads each context's counts, as joining them is slow."""
    if (place := context_of(model, feature)) is None:
        return None
    counts = stored_model(model).context_counts[place[0]]
    columns, numbers = filled(counts, term)
    return Cell(*place, float(numbers[columns == counts.features.position(place[1])].sum()))


def count_of(model: Model, term: str, feature: str) -> float | None:
    """A cell's count, as an integer if its context has no fractional weights. None without counts."""
    stored = stored_model(model)
    if not stored.has("counts") or (cell := find_cell(model, term, feature)) is None:
        return None
    whole = cell.count.is_integer() and all(counts.denominator == 1 for counts in stored.context_counts)
    return int(cell.count) if whole else cell.count


def counted_features(model: Model, term: str) -> list[str]:
    """Every feature that was counted with a term."""
    return [
        label + feature_suffix(index)
        for index, counts in enumerate(stored_model(model).context_counts)
        for label in counts.features.take(filled(counts, term)[0])
    ]


def word_of(model: Model, feature: str) -> str:
    """What a feature is about, whatever its context: `ships` for `ships-l@2`, or a paragraph's document."""
    place, contexts = context_of(model, feature), stated_contexts(model)
    if place is None or not contexts:
        return feature
    context, label = contexts[place[0]], place[1]
    if context["type"] == "document":
        return label if context["unit"] == "document" else label.rpartition(", ")[0]
    if not context.get("structured"):
        return label
    words = model.vocabulary.types.labels if stored_model(model).has("vocabulary") else model.terms
    stems = (label[:end] for end in reversed(range(len(label))) if label[end] == "-")
    return next((stem for stem in stems if stem in words), label)


def count_legend(model: Model, among: Container[int] | None = None) -> list[str]:
    """A note on why the counts, of all contexts or of some, are not what a search of the text would give."""
    contexts = [c for index, c in enumerate(stated_contexts(model)) if among is None or index in among]
    reasons = []
    if any(context.get("weighting", "uniform") != "uniform" for context in contexts):
        reasons.append("near words weigh more than far ones")
    if any(context.get("subsample") for context in contexts):
        reasons.append("frequent words are thinned out")
    return [f"In the counts, {' and '.join(reasons)}."] if reasons else []
