"""The corpus's documents as vectors: by tf-idf, and in a model's latent space."""

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.stages import Axis, Corpus, Space, Vocabulary
from dsmcore.toolkit import (
    Array,
    Matrix,
    Sparse,
    csr,
    is_sparse,
    parallel,
    sparse,
    stack_rows,
    stored_model,
    with_values,
)
from dsmcore_builtin.queries.evidence.features import is_reduced, stated_contexts
from dsmcore_builtin.queries.needs import has_counts
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.made_vectors import lengths
from dsmcore_builtin.shared.terms.texts import why_no_text
from dsmcore_builtin.shared.text.occurrences import has_text


@frozen(eq=False)
class Index:
    """A row for each document and a column for each term, holding ln(1 + tf) ln((N + 1) / df)."""

    space: Space
    idf: Array

    def weighted(self, counts: dict[str, float]) -> Sparse:
        """The row of a new text."""
        columns = self.space.features.positions(counts)
        order = np.argsort(columns)
        weights = np.log1p(list(counts.values())) * self.idf[columns]
        return csr(weights[order], columns[order], np.array([0, len(order)]), len(self.idf))


def counts_documents(model: Model) -> bool:
    """Whether the model's matrix is term by text unit, as in LSA."""
    return [context["type"] for context in stated_contexts(model)] == ["document"]


def has_documents(model: Model) -> bool:
    """Whether `document_index` can be made."""
    return has_text(model) or (counts_documents(model) and has_counts(model))


@per_model
def document_index(model: Model) -> Index:
    """Index the corpus, so that rare words are found too, or else a term by document matrix."""
    if not (reason := why_no_text(model)):
        names, terms = model.corpus.documents, model.vocabulary.types.labels
        shards = parallel(lambda shard: _counts(shard, model.vocabulary), model.corpus.shards())
        counts = sparse(stack_rows(list(shards)))
    elif counts_documents(model) and stored_model(model).has("counts"):
        names, terms = model.counts.features, model.counts.terms
        counts = sparse(model.counts.matrix).T.tocsr()
    else:
        raise DsmError(reason)
    documents_with = np.bincount(counts.indices, minlength=len(terms)).clip(1)
    idf = np.log((len(names) + 1) / documents_with).astype(np.float32)
    weights = with_values(counts, np.log1p(counts.data, dtype=np.float32) * idf[counts.indices])
    return Index(Space(weights, Axis(names), Axis(terms)), idf)


def _counts(shard: Corpus, vocabulary: Vocabulary) -> Matrix:
    types, width = vocabulary.type_of[shard.term_ids], len(vocabulary.types)
    keys = shard.unit_ids("document") * np.int64(width) + types
    cells, counts = np.unique(keys[types >= 0], return_counts=True)
    starts = np.searchsorted(cells, np.arange(len(shard.documents) + 1) * width)
    return csr(counts.astype(np.float32), cells % width, starts, width)


@frozen(eq=False)
class Latent:
    """The documents in a model's space, each the sum of its words' vectors weighted by tf-idf.

    For LSA the words' vectors are U, whatever the model's power, which makes this the classic folding-in.
    """

    columns: Array
    words: Array
    scales: Array | float

    def folded(self, rows: Matrix) -> Array:
        known = self.columns >= 0
        words = self.words if known.all() else self.words[known]
        return np.asarray(rows[:, self.columns[known]].astype(np.float32) @ words * self.scales)


@per_model
def latent(model: Model) -> Latent:
    if is_sparse(model.vectors) or not is_reduced(model):
        raise DsmError(f"{model.name!r} is not reduced, so it has no latent space. Build the preset `lsa`.")
    terms = document_index(model).space.features
    scales = 1 / lengths(model.vectors.T).astype(np.float32) if counts_documents(model) else 1.0
    return Latent(terms.positions(model.terms), model.vectors, scales)


@per_model
def latent_documents(model: Model) -> Space:
    documents = document_index(model).space
    return Space(latent(model).folded(documents.matrix), documents.rows, model.space.columns)
