"""How often each term occurs in each document, and how evenly."""

from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.toolkit import Array, Sparse, csr, cut, parallel, stack_rows, with_values
from dsmcore_builtin.queries.evidence.occurrences import finder
from dsmcore_builtin.shared.caching import per_model

FEWEST_DOCUMENTS = 3
"""Fewer documents than this cannot show how much documents differ."""
_TOKENS_AT_A_TIME = 1 << 18


@frozen(eq=False)
class Tally:
    """Counts with a row for each document and a column for each term. `lengths` are the documents' sizes."""

    cells: Sparse
    lengths: Array

    def of_documents(self, documents: Array) -> "Tally":
        """Only these rows, without the documents that have no words."""
        documents = documents[self.lengths[documents] > 0]
        return Tally(self.cells[documents], self.lengths[documents])

    def of_terms(self, terms: Array) -> "Tally":
        return Tally(self.cells[:, terms], self.lengths)

    @cached_property
    def tokens(self) -> int:
        return int(self.lengths.sum())

    @cached_property
    def shares(self) -> Array:
        """Each document's share of the tokens."""
        return self.lengths / self.tokens

    @property
    def worth(self) -> float:
        """How many documents of equal length these are worth."""
        return float(1 / (self.shares @ self.shares))

    @cached_property
    def counts(self) -> Array:
        return np.asarray(self.cells.sum(axis=0, dtype=np.int64))

    @cached_property
    def documents(self) -> Array:
        """How many documents have each term."""
        return np.bincount(self.cells.indices, minlength=self.cells.shape[1])

    def dispersion(self) -> Array:
        """Gries's DP of each term. Half the distance between two sets of shares is 1 less their overlap."""
        expected = np.repeat(self.shares, np.diff(self.cells.indptr))
        overlap = np.minimum(self.cells.data / self.counts[self.cells.indices], expected)
        return (1 - np.bincount(self.cells.indices, overlap, len(self.counts))).clip(0, 1)

    @cached_property
    def clumping(self) -> Array:
        """For each term, how many occurrences are worth one independent observation. It is at least 1.

        This is the variance of its count, by leaving out one document at a time, over the count.
        A term that only one document has is a single observation, however often it stands there.
        """
        weights, counts = (1 - self.shares) ** -2, self.counts.astype(np.float64)
        squares = weights @ with_values(self.cells, np.square(self.cells.data, dtype=np.float64))
        products = (weights * self.shares) @ self.cells
        variances = squares - 2 * counts * products + counts**2 * (weights @ self.shares**2)
        return np.asarray(np.maximum(variances / np.maximum(counts, 1), 1))


@per_model
def document_lengths(model: Model) -> Array:
    """How many tokens of each document count as terms, which punctuation mostly does not."""
    found = finder(model)
    bounds, is_term = found.corpus.offsets["document"], found.vocabulary.type_of >= 0
    tokens = np.asarray(found.corpus.term_ids)

    def lengths(documents: tuple[int, int]) -> Array:
        edges = bounds[documents[0] : documents[1] + 1]
        others = np.flatnonzero(~is_term.take(tokens[edges[0] : edges[-1]]))
        return np.diff(edges) - np.diff(np.searchsorted(others, edges - edges[0]))

    return np.concatenate(list(parallel(lengths, cut(bounds, _TOKENS_AT_A_TIME)))).astype(np.int64)


@per_model
def whole_tally(model: Model) -> Tally:
    """The tally of all documents, with a column for each of `vocabulary.types`."""
    found = finder(model)
    bounds, width = found.corpus.offsets["document"], len(found.vocabulary.types)
    tokens, type_of = np.asarray(found.corpus.term_ids), np.asarray(found.vocabulary.type_of)

    def rows(documents: tuple[int, int]) -> Sparse:
        edges = bounds[documents[0] : documents[1] + 1]
        types, height = type_of.take(tokens[edges[0] : edges[-1]]), len(edges) - 1
        starts = np.arange(height + 1, dtype=np.int32 if (height + 1) * width < 2**31 else np.int64) * width
        keys = np.repeat(starts[:-1], np.diff(edges)) + types
        cells, counts = np.unique(keys[types >= 0], return_counts=True)
        parts = counts.astype(np.int32), cells % width, np.searchsorted(cells, starts)
        return csr(*parts, width)

    return Tally(stack_rows(list(parallel(rows, cut(bounds, _TOKENS_AT_A_TIME)))), document_lengths(model))
