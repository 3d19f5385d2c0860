"""A model's contexts, run again on a few documents."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Context, Labels, Shard
from dsmcore.toolkit import Array, stored_model
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.text.occurrences import Finder


@frozen(eq=False)
class PlacedPairs:
    """`Pairs` with nothing left to a default, and with positions in the whole corpus."""

    targets: Array
    features: Array
    target_labels: Labels
    feature_labels: Labels
    counts: Array
    target_positions: Array
    feature_positions: Array


@per_model
def contexts(model: Model) -> list[Context]:
    shards = [Shard(part, model.vocabulary) for part in model.corpus.shards()]
    return [context.fitted(shards) for context in stored_model(model).stages("context")]


def recount(
    context: Context, found: Finder, documents: tuple[int, int], focus: Array | None
) -> Iterator[PlacedPairs]:
    """The pairs in a range of documents. Those whose target is none of the tokens `focus` may be missing."""
    vocabulary, (start, end) = found.vocabulary, found.corpus.offsets["document"][list(documents)].tolist()
    if focus is not None:
        focus = focus[slice(*np.searchsorted(focus, [start, end]))] - start
    for pairs in context.pairs(Shard(found.corpus.part(*documents), vocabulary, focus)):
        if not len(pairs.targets):
            continue
        if pairs.target_positions is None:
            raise DsmError(f"The context {context.name!r} does not say where in the text its pairs stand.")
        weights = np.ones(len(pairs.targets), np.int64) if pairs.weights is None else pairs.weights
        marked = pairs.target_positions if pairs.feature_positions is None else pairs.feature_positions
        yield PlacedPairs(
            pairs.targets,
            pairs.features,
            pairs.target_labels or vocabulary.targets,
            pairs.feature_labels or vocabulary.features,
            weights if pairs.denominator == 1 else weights / pairs.denominator,
            pairs.target_positions + np.int64(start),
            marked + np.int64(start),
        )
