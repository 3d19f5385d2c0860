"""The vector that a phrase has by its own occurrences, though the model never counted it as a term."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dsmcore import Model
from dsmcore.toolkit import Array, feature_suffix
from dsmcore_builtin.queries.evidence.occurrences import Finder, finder
from dsmcore_builtin.queries.evidence.recounting import contexts, recount
from dsmcore_builtin.shared.terms.stream import JOINED


def phrase_places(found: Finder, terms: Sequence[str]) -> Array:
    """A row of tokens for each place where the terms follow each other directly, within a document."""
    places, joined = found.positions(terms[0])[:, None], found.corpus.layers.get(JOINED)
    free = None if joined is None else np.append(np.flatnonzero(~joined.where(bool)), -1)
    for term in terms[1:]:
        last = places[:, -1]
        following = last + 1 if free is None else free[np.searchsorted(free[:-1], last, "right")]
        places = np.column_stack([places, following])[np.isin(following, found.positions(term))]
    return np.asarray(places[found.documents(places[:, 0]) == found.documents(places[:, -1])])


def phrase_counts(model: Model, places: Array) -> dict[str, float]:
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
