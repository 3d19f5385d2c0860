"""Word senses by clustering contexts (Schütze 1998)."""

from collections.abc import Sequence

import numpy as np

from dsmcore import Model
from dsmcore.stages import Corpus
from dsmcore.toolkit import Array, Sparse, csr, dense, is_sparse, offsets_of, with_values
from dsmcore_builtin.queries.evidence.occurrences import finder
from dsmcore_builtin.queries.words.vectors import lengths
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.clustering import cluster
from dsmcore_builtin.shared.encoders import Encoder, passage_with
from dsmcore_builtin.shared.sums import largest
from dsmcore_builtin.shared.terms.texts import term_weights

_MOST_FEATURES = 2000


def bags_around(model: Model, positions: Array, window: int) -> list[Array]:
    """For each position, the model's rows of the tokens within the window, with -1 for those it lacks."""
    found = finder(model)
    tokens, inside = found.around(positions, window)
    rows = _row_of_type(model)[found.vocabulary.type_of[found.corpus.term_ids[tokens]]]
    return list(np.where(inside, rows, -1))


@per_model
def _row_of_type(model: Model) -> Array:
    return np.append(model.terms.positions(model.vocabulary.types.labels), -1)


def context_words(model: Model, bags: Sequence[Array], target: int | None) -> Sparse:
    """A row for each context, with a one for each word in it other than the target."""
    distinct = [np.setdiff1d(bag, [-1, -1 if target is None else target]) for bag in bags]
    columns = np.concatenate(distinct)
    return csr(np.ones(len(columns), np.float32), columns, offsets_of(list(map(len, distinct))), len(model))


def centroids(model: Model, words: Sparse) -> Array:
    """Each context's weighted centroid at length one, less what all the contexts have in common."""
    used = np.unique(words.indices)
    vectors = model.vectors[used]
    if is_sparse(vectors):  # A sum of sparse rows is dense, so only the commonest features are kept.
        vectors = vectors[:, largest(np.bincount(vectors.indices, minlength=1), _MOST_FEATURES)]
    weights = np.zeros(len(model))
    weights[used] = term_weights(model)[used] / lengths(vectors)
    return _what_differs(dense(with_values(words, weights[words.indices])[:, used] @ vectors))


def encoded_tokens(encoder: str, corpus: Corpus, positions: Array) -> Array:
    """The vectors of some tokens of a corpus, from an encoder's last layer."""
    places, vectors = map(np.concatenate, zip(*Encoder(encoder).at(corpus, positions), strict=True))
    return _what_differs(vectors[np.argsort(places)])


def encoded_uses(encoder: str, word: str, sentences: Sequence[str]) -> Array:
    texts, places = zip(
        *(passage_with(word, sentence, inflected=True) for sentence in sentences), strict=True
    )
    found = {number: vectors[places[number]] for number, vectors in Encoder(encoder).encoded(texts)}
    return _what_differs(np.array([found[number] for number in range(len(texts))]))


def _what_differs(sums: Array) -> Array:
    sums = sums / lengths(sums)[:, None]
    sums -= sums.mean(axis=0)
    return np.asarray(sums / lengths(sums)[:, None])


def sense_numbers(vectors: Array, k: int, seed: int) -> Array:
    """The sense of each context, from 0 for the commonest."""
    labels = cluster(vectors, k, "k-means", seed=seed)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def typical_words(model: Model, words: Sparse, members: Array, n: int) -> list[str]:
    """The words that mark these contexts off from the others, with little credit for function words."""
    inside, everywhere = words[members].sum(axis=0), words.sum(axis=0)
    surplus = inside if members.all() else (inside - members.mean() * everywhere) / np.sqrt(everywhere + 1)
    return list(model.terms.take(largest(surplus * term_weights(model), n)))
