"""The documents that a query's `where` or `by` chooses."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.toolkit import Array, Groups, chosen_documents
from dsmcore_builtin.shared.text.occurrences import Finder, finder, type_counts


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
        known = self.found.vocabulary
        return type_counts(self.found.corpus, self.documents, known.type_of, len(known.types))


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
