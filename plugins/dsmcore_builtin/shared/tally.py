"""How often each term occurs in each document, and how evenly."""

from functools import cached_property

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array, Sparse, with_values

FEWEST_DOCUMENTS = 3
"""Fewer documents than this cannot show how much documents differ."""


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
