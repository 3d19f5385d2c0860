"""The documents that a query's `where` or `by` chooses."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.toolkit import Array, Groups, chosen_documents, cut, offsets_of
from dsmcore_builtin.shared.text.occurrences import Finder, finder

_TOKENS_AT_ONCE = 1 << 20


@frozen(eq=False)
class Part:
    """Some of a corpus's documents. Where a part is asked for, None stands for the whole corpus."""

    found: Finder
    documents: Array
    """For each document, whether it belongs."""

    def holds(self, positions: Array) -> Array:
        """For each of these tokens, whether it stands in the part."""
        return np.asarray(self.documents[self.found.documents(positions)])

    @cached_property
    def frequencies(self) -> Array:
        """How often each of the vocabulary's types occurs in the part."""
        corpus, vocabulary = self.found.corpus, self.found.vocabulary
        edges = np.flatnonzero(np.diff(self.documents, prepend=False, append=False))
        runs, tokens = corpus.offsets["document"][edges].reshape(-1, 2), np.asarray(corpus.term_ids)
        by_id = np.zeros(len(vocabulary.type_of), np.int64)
        for first, last in cut(offsets_of(runs[:, 1] - runs[:, 0]), _TOKENS_AT_ONCE):
            pieces = [tokens[start:stop] for start, stop in runs[first:last].tolist()]
            joined = np.concatenate(pieces) if pieces[1:] else pieces[0]
            for start in range(0, len(joined), _TOKENS_AT_ONCE):
                by_id += np.bincount(joined[start : start + _TOKENS_AT_ONCE], minlength=len(by_id))
        return np.bincount(vocabulary.type_of + 1, by_id, len(vocabulary.types) + 1)[1:].astype(np.int64)


def part_of(model: Model, where: Mapping[str, Any] | None) -> Part | None:
    """The documents that meet `where`, or None if it asks for nothing."""
    if where is None or where == {}:
        return None
    found = finder(model)
    return Part(found, chosen_documents(found.corpus, where))


def parts_of(found: Finder, groups: Groups) -> list[Part]:
    """A part for each group."""
    return [Part(found, groups.of_document == number) for number in range(len(groups))]


def frequencies_in(found: Finder, part: Part | None) -> Array:
    """How often each of the vocabulary's types occurs in a part, or in the whole corpus."""
    return found.vocabulary.frequencies if part is None else part.frequencies


def part_note(part: Part | None, what: str = "Counts are") -> list[str]:
    """A note that says how many documents `where` has left."""
    if part is None:
        return []
    return [f"{what} from {part.documents.sum():,} of the {len(part.documents):,} documents."]
