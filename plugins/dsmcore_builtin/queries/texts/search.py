"""Ranking the corpus's documents."""

from collections import Counter
from typing import Annotated, Literal

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.stages import Scorer, Space
from dsmcore.toolkit import Array, Matrix, Sparse, dense, lookup, make_stage, nearest, only_for, sparse
from dsmcore_builtin.queries.evidence.features import is_reduced
from dsmcore_builtin.queries.options import CountOption, at_least
from dsmcore_builtin.queries.texts.documents import (
    counts_documents,
    document_index,
    has_documents,
    latent,
    latent_documents,
)
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.terms.texts import known_terms, why_no_text
from dsmcore_builtin.shared.text.occurrences import finder

_Space = Annotated[
    Literal["tfidf", "lsa"] | None,
    "Compare by tf-idf, or in the model's latent space. The default is lsa for an LSA model, else tfidf.",
]
_Metric = Annotated[str, "How to compare the documents' vectors."]
_PASSAGE = 12


@only_for(has_documents)
def search(
    model: Model,
    text: str,
    *,
    n: CountOption = 10,
    space: _Space = None,
    expand: Annotated[int, "Add so many neighbours of each word to the query."] = 0,
    metric: _Metric = "cosine",
) -> Table:
    """Rank the corpus's documents for a query."""
    at_least(0, expand=expand)
    index, space = document_index(model), _chosen(model, space)
    terms, notes = known_terms(model, text, model.terms if space == "lsa" else index.space.features)
    counts: dict[str, float] = {t: count for t, count in Counter(terms).items() if t in index.space.features}
    if added := {t: w for t, w in _expansion(model, terms, expand).items() if t in index.space.features}:
        notes.append(f"Added to the query: {', '.join(added)}.")
    query = index.weighted(counts | added)
    vector = latent(model).folded(query) if space == "lsa" else query
    rows, scores = _ranked(model, space, metric, vector, n, [])
    if space == "tfidf":  # A document with none of the words is no answer.
        matching = sparse(index.space.matrix)[rows] @ dense(query)[0] > 0
        rows, scores = rows[matching], scores[matching]
    title = f"Documents for {' '.join(terms[:12])} ({space}, {metric})"
    return _table(model, rows, scores, query, title, notes)


@only_for(has_documents)
def similar_documents(
    model: Model, document: str, *, n: CountOption = 10, space: _Space = None, metric: _Metric = "cosine"
) -> Table:
    """List the documents most like one of the corpus's own, named in full or by a part of its name."""
    documents, space = document_index(model).space, _chosen(model, space)
    row = _document(documents, document)
    if not sparse(documents.matrix)[[row]].nnz:
        raise DsmError(f"The document {documents.terms[row]!r} has no words.")
    rows, scores = _ranked(model, space, metric, _vectors(model, space).matrix[[row]], n, [row])
    title = f"Documents like {documents.terms[row]} ({space}, {metric})"
    shared = [_shared_words(documents, row, other) for other in rows.tolist()]
    found = zip(documents.terms.take(rows), scores, shared, strict=True)
    headings = "document", "score", "shared words"
    return Table(("document", "score", "shared_words"), found, title, headings=headings)


def _chosen(model: Model, space: _Space) -> Literal["tfidf", "lsa"]:
    if space not in (None, "tfidf", "lsa"):
        raise DsmError(f"The space must be tfidf or lsa, not {space!r}.")
    return space or ("lsa" if counts_documents(model) and is_reduced(model) else "tfidf")


def _vectors(model: Model, space: str) -> Space:
    return latent_documents(model) if space == "lsa" else document_index(model).space


@per_model
def _scorers(model: Model) -> dict[tuple[str, object], Scorer]:
    return {}


def _ranked(
    model: Model, space: str, metric: str, query: Matrix, n: int, leave_out: list[int]
) -> tuple[Array, Array]:
    at_least(1, n=n)
    chosen, scorers = make_stage("metric", metric), _scorers(model)
    if (space, chosen) not in scorers:
        chosen.check_vectors(_vectors(model, space))
        scorers[space, chosen] = chosen.scorer(_vectors(model, space))
    return next(nearest(scorers[space, chosen], query, n, [leave_out]))


def _expansion(model: Model, terms: list[str], n: int) -> dict[str, float]:
    """Each word's neighbours, which share between them the weight of one occurrence."""
    scorer, added = lookup(model).scorer(), dict[str, float]()
    for term in dict.fromkeys(terms) if n else ():
        if (row := lookup(model).find(term)) is not None and scorer.comparable[row]:
            for neighbour in model.neighbours(term, n).column("term"):
                added[neighbour] = added.get(neighbour, 0) + 1 / (n + 1)
    return {term: weight for term, weight in added.items() if term not in terms}


def _document(documents: Space, name: str) -> int:
    if (row := documents.terms.position(name)) is not None:
        return row
    rows = [row for row, own in enumerate(documents.terms) if name.casefold() in own.casefold()]
    if len(rows) == 1:
        return rows[0]
    if rows:
        some = ", ".join(repr(documents.terms[row]) for row in rows[:5])
        raise DsmError(f"{len(rows):,} documents have {name!r} in their name, such as {some}. Choose one.")
    hint = did_you_mean(name, documents.terms, 3) or f" The first is named {documents.terms[0]!r}."
    raise DsmError(f"There is no document {name!r}.{hint}")


def _shared_words(documents: Space, a: int, b: int) -> list[str]:
    weights = sparse(documents.matrix)
    both = (weights[[a]] * weights[[b]]).tocsr()
    return list(documents.features.take(both.indices[np.argsort(np.negative(both.data), kind="stable")[:5]]))


def _table(model: Model, rows: Array, scores: Array, query: Sparse, title: str, notes: list[str]) -> Table:
    names = document_index(model).space.terms.take(rows)
    if reason := why_no_text(model):
        return Table(("document", "score"), zip(names, scores, strict=True), title, [*notes, reason])
    passages = [_passage(model, row, query) for row in rows.tolist()]
    return Table(("document", "score", "passage"), zip(names, scores, passages, strict=True), title, notes)


def _passage(model: Model, document: int, query: Sparse) -> str:
    """The stretch of the document that holds most of the query's weight, each word counting once."""
    found = finder(model)
    corpus, within, length = found.corpus, found.tokens_of(document), _PASSAGE * found.tokens_a_word
    start, stop = within.start, within.stop
    types, window = model.vocabulary.type_of[corpus.term_ids[start:stop]], np.ones(length - 2)
    weights = np.zeros(len(types) + len(window) - 1)
    for column, weight in zip(query.indices, query.data, strict=True):
        weights += weight * (np.convolve(types == column, window) > 0)
    best = np.flatnonzero(weights == weights.max())
    last = best[best < best[0] + len(window)].mean() if weights.any() else 0  # Puts the words in the middle.
    first = start + max(0, int(last) - len(window))
    return corpus.text(first, min(first + length, stop)).strip(" ,;:.")
