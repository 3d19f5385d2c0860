"""The counts of a model's terms in each of its documents."""

import numpy as np

from dsmcore import Model
from dsmcore.toolkit import Array, Sparse, csr, cut, parallel, stack_rows
from dsmcore_builtin.shared.caching import per_model
from dsmcore_builtin.shared.tally import Tally
from dsmcore_builtin.shared.text.occurrences import finder

_TOKENS_AT_A_TIME = 1 << 18


@per_model
def document_lengths(model: Model) -> Array:
    """How many tokens of each document count as terms, which punctuation mostly does not."""
    found = finder(model)
    bounds, is_term = found.corpus.offsets["document"], found.vocabulary.type_of >= 0
    tokens = np.asarray(found.corpus.term_ids)

    def lengths(documents: tuple[int, int]) -> Array:
        edges = bounds[documents[0] : documents[1] + 1]
        others = np.flatnonzero(~is_term.take(tokens[edges[0] : edges[-1]]))
        return np.asarray(np.diff(edges - np.searchsorted(others, edges - edges[0])))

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
