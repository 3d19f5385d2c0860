"""The reasons and quotations that a report has room for. A reason is shown only with both its sentences."""

from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, warn
from dsmcore_builtin.queries.sharing.webpage.documents import Sources
from dsmcore_builtin.queries.sharing.webpage.passages import Anthology, Passages
from dsmcore_builtin.queries.sharing.webpage.quotes import best_occurrences
from dsmcore_builtin.queries.sharing.webpage.reasons import REASONS, SharedContexts
from dsmcore_builtin.queries.sharing.webpage.words import Words
from dsmcore_builtin.shared.text.occurrences import finder


@frozen(eq=False)
class Evidence:
    """All that could be quoted, from which `data` takes what is most needed."""

    words: Words
    shared: SharedContexts | None
    sources: Sources
    passages: Passages
    occurrences: Array | None
    """Two rows: the tokens of each cell's word and feature. None if the contexts cannot be quoted."""
    typical: Array
    """For each word and group, the token of a typical use, or -1."""
    leading: Array
    """The words whose evidence comes first."""

    @classmethod
    def of(
        cls, words: Words, shared: SharedContexts | None, sources: Sources, typical: Array, leading: Array
    ) -> "Evidence":
        passages, found = Passages(finder(words.model)), None
        if shared and shared.counts is not None:
            try:
                found = best_occurrences(
                    words.model, passages, words.terms.take(shared.owners), shared.features
                )
            except DsmError as error:
                warn(f"The report cannot quote its shared contexts: {error}")
        found = found if found is not None and (found >= 0).any() else None
        return cls(words, shared, sources, passages, found, typical, leading)

    def data(self, most_tokens: int) -> dict[str, Any]:
        """The reasons, and the text of at most so many tokens that they and the typical uses point into."""
        wanted, urgency = self._wanted()
        passages, possible = self.passages.at(wanted), (wanted >= 0).all(axis=1)
        order = np.argsort(urgency[possible], kind="stable")
        fits = self.passages.within(passages[possible][order], most_tokens)
        kept: Array = np.asarray(possible & fits[passages].all(axis=1))
        anthology = Anthology(self.passages, np.flatnonzero(np.bincount(passages[kept].ravel())))
        typical = np.where(kept[: self.typical.size], self.typical.ravel(), -1)
        return {
            "text": anthology.data() | self.sources.data(anthology.documents[0]),
            "quoted": len(anthology.tokens) / self.passages.starts[-1],
            "typical": anthology.quotations(typical, typical),
            "reasons": self._reasons(anthology, kept[self.typical.size :]),
        }

    def _wanted(self) -> tuple[Array, Array]:
        """A row of four tokens for each typical use and then each reason, and how soon each is needed.

        Every pair's first reason goes before any second one, and a commoner word's before a rarer one's.
        """
        delay = np.linspace(0, 1, len(self.words))
        delay[self.leading] = -2 * REASONS
        wanted, urgency = (
            [self.typical.reshape(-1, 1).repeat(4, 1)],
            [np.repeat(delay + 1, self.typical.shape[1])],
        )
        if self.shared and self.occurrences is not None:
            cells, n = self.shared.cells.reshape(-1, 2), self.words.neighbours.shape[1]
            wanted += [np.where(cells[..., None] < 0, -1, self.occurrences.T[cells]).reshape(-1, 4)]
            urgency += [np.add.outer(np.add.outer(delay, np.arange(n) / n), 2 * np.arange(REASONS)).ravel()]
        return np.concatenate(wanted), np.concatenate(urgency)

    def _reasons(self, anthology: Anthology, kept: Array) -> dict[str, Any] | None:
        if not self.shared or self.occurrences is None:
            return unquoted(self.shared) if self.shared else None
        kept = kept.reshape(-1, REASONS)
        cells = np.flatnonzero(np.bincount(self.shared.cells[kept].ravel()))
        return self.shared.data(kept, cells) | {"lines": anthology.quotations(*self.occurrences[:, cells])}


def unquoted(shared: SharedContexts) -> dict[str, Any]:
    """All the reasons, where there is no text to quote for them."""
    return shared.data(shared.cells[..., 0] >= 0, np.arange(len(shared.owners)))
