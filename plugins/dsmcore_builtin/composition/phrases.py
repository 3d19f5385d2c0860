"""The vector that a phrase has by its own occurrences, though the model never counted it as a term."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dsmcore.counting.join import feature_suffix
from dsmcore.model import Model
from dsmcore.values.arrays import Array
from dsmcore_builtin.evidence.occurrences import Finder, finder
from dsmcore_builtin.evidence.recounting import contexts, recount


def phrase_starts(found: Finder, terms: Sequence[str]) -> Array:
    """Where the terms follow each other with no other token between, within a document."""
    starts = found.positions(terms[0])
    for step, term in enumerate(terms[1:], 1):
        starts = np.intersect1d(starts, found.positions(term) - step, assume_unique=True)
    return np.asarray(starts[found.documents(starts) == found.documents(starts + len(terms) - 1)])


def phrase_counts(model: Model, starts: Array, size: int) -> dict[str, float]:
    """What the model's contexts count for the phrase's tokens, outside the phrase, averaged over them."""
    found, counts = finder(model), Counter[str]()
    tokens = np.unique(starts[:, None] + np.arange(size))
    for index, context in enumerate(contexts(model)):
        for document in np.unique(found.documents(starts)).tolist():
            for pairs in recount(context, found, (document, document + 1), tokens):
                own, other = pairs.target_positions, pairs.feature_positions
                start = starts[np.searchsorted(starts, own, "right") - 1]
                outside = (other < start) | (other >= start + size) | (other == own)
                chosen = (start <= own) & (own < start + size) & outside
                labels = pairs.feature_labels.take(pairs.features[chosen])
                for label, count in zip(labels, pairs.counts[chosen].tolist(), strict=True):
                    counts[label + feature_suffix(index)] += count
    return {feature: count / size for feature, count in counts.items()}
