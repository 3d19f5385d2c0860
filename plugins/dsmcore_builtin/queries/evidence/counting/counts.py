"""From a model's features to the sources that count them in its text."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Labels
from dsmcore.toolkit import Array, feature_suffix, registry, stored_model
from dsmcore_builtin.queries.evidence.counting.contexts import Recounted
from dsmcore_builtin.queries.evidence.counting.sources import Source
from dsmcore_builtin.queries.evidence.counting.windows import Window
from dsmcore_builtin.queries.evidence.features import feature_space, stated_contexts
from dsmcore_builtin.queries.evidence.matching import Node, term_node
from dsmcore_builtin.queries.evidence.parts import Part
from dsmcore_builtin.queries.needs import has_counts
from dsmcore_builtin.queries.options import at_least
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.text.occurrences import Finder, finder, has_text

WindowOption: TypeAlias = Annotated[int | None, "How many words on each side.  [default: the model's window]"]
_USUAL_WINDOW, _WIDEST = 5, 10_000


def can_count(model: Model) -> bool:
    """Whether there are true counts to be had: from the text, or because the stored ones are no weights."""
    return has_text(model) or bool(model_sources(model))


@per_model
def model_sources(model: Model) -> list[Source]:
    """A source for each of the model's contexts, or none if the store lacks what one of them needs."""
    found = finder(model) if has_text(model) else None
    contexts = [] if model.spec.get("learner") else stated_contexts(model) or [{}]
    sources = [_source(model, found, index, stated) for index, stated in enumerate(contexts)]
    return list(filter(None, sources)) if all(sources) else []


def _source(model: Model, found: Finder | None, index: int, stated: Mapping[str, Any]) -> Source | None:
    suffix = feature_suffix(index)
    if stated.get("type") == "surface" and stated["distance"] == "words":
        left, right = (
            stated["window"] if stated[side] is None else stated[side] for side in ("left", "right")
        )
        return Window(found, left, right, stated["boundary"], stated["structured"], suffix) if found else None
    if not has_counts(model):
        return None
    if stated and stated["type"] not in registry().stages("context"):
        found = None
    source = Recounted(found, stored_model(model).context_counts[index], stated, suffix)
    return source if found or not source.is_weighted else None


def check_sources(model: Model) -> None:
    """Raise an error that says why there are no true counts of the model's features, if there are none."""
    if not model_sources(model):
        finder(model)
        problem = "needs its stored counts, and the plugins of its contexts"
        raise DsmError(
            f"Counting the features of {model.name!r} {problem}. Install those, or build it again."
        )


def word_window(model: Model, size: int | None = None) -> Window:
    """A plain window of this size, or else the model's first one, or that of its learner."""
    own = next((source for source in model_sources(model) if isinstance(source, Window)), None)
    if size is not None:
        at_least(1, window=size)
        if size > _WIDEST:
            raise DsmError(f"`window` must be at most {_WIDEST:,}, not {size:,}.")
    elif own is not None:
        is_plain = not (own.structured or own.suffix)
        return own if is_plain else Window(own.found, own.left, own.right, own.boundary)
    size = size or (model.spec.get("learner") or {}).get("window") or _USUAL_WINDOW
    return Window(finder(model), size, size, own.boundary if own else "document")


def sources_for(model: Model, node: Node, window: int | None) -> Sequence[Source]:
    """The model's own contexts, unless a window is asked for or they cannot count the node."""
    sources = model_sources(model) if window is None else []
    counted = [s for s in sources if not isinstance(s, Recounted) or node.name in s.stored.terms]
    return counted or [word_window(model, window)]


def places_of(model: Model, features: Labels) -> tuple[Array, Array]:
    """For each of the model's features, the number of its source and its column there, or -1 for both."""
    numbers, columns = np.full((2, len(features)), -1)
    for number, source in enumerate(model_sources(model)):
        suffix = source.suffix
        labels = (
            [f.removesuffix(suffix) if f.endswith(suffix) else "" for f in features] if suffix else features
        )
        own = source.features.positions(labels)
        numbers[own >= 0], columns[own >= 0] = number, own[own >= 0]
    return numbers, columns


@per_model
def feature_places(model: Model) -> tuple[Array, Array]:
    """`places_of` all the columns of `feature_space`."""
    return places_of(model, feature_space(model).features)


def true_counts(model: Model, node: Node, places: tuple[Array, Array], part: Part | None = None) -> Array:
    """How often a node stands in the text with each of the features whose `places_of` are given."""
    numbers, columns = places
    counts = np.zeros(len(columns))
    for number, source in enumerate(model_sources(model)):
        if (own := numbers == number).any():
            counts[own] = source.counts(node, part)[columns[own]]
    return whole(counts)


def cell_counts(
    model: Model, terms: Sequence[str], features: Sequence[str], part: Part | None = None
) -> Array:
    """How often the text has each of some terms (rows) with each of some features (columns)."""
    check_sources(model)
    places = places_of(model, Labels(features))
    rows = [true_counts(model, term_node(model, term).within(part), places, part) for term in terms]
    return np.array(rows).reshape(len(terms), len(features))


def whole(counts: Array) -> Array:
    """Counts as integers, unless they are ready counts with fractions."""
    integers = counts.astype(np.int64)
    return integers if (integers == counts).all() else counts


def count_legend(sources: Sequence[Source]) -> list[str]:
    """A note on what a count is, where that depends on a window."""
    windows = [
        f"{source}{f' for {source.suffix}' * bool(source.suffix)}"
        for source in sources
        if isinstance(source, Window)
    ]
    return [f"A count is how often the text has the two {', or '.join(windows)}."] if windows else []
