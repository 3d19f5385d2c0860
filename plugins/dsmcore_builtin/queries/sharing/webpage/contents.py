"""All the data that the page's script shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Groups, observer
from dsmcore_builtin.queries.evidence.features import has_features
from dsmcore_builtin.queries.sharing.webpage.documents import Sources
from dsmcore_builtin.queries.sharing.webpage.evidence import Evidence, unquoted
from dsmcore_builtin.queries.sharing.webpage.groups import Comparison
from dsmcore_builtin.queries.sharing.webpage.layout import layout
from dsmcore_builtin.queries.sharing.webpage.reasons import SharedContexts
from dsmcore_builtin.queries.sharing.webpage.spellings import other_words
from dsmcore_builtin.queries.sharing.webpage.words import Words
from dsmcore_builtin.shared.usage.study import Study


@frozen(eq=False)
class Contents:
    """The data that is always there, and the evidence, which gives way if the page would be too large."""

    fixed: dict[str, Any]
    evidence: Evidence | None

    @classmethod
    def of(
        cls, words: Words, sources: Sources | None, grouped: tuple[Groups, Study] | None, quotes: bool
    ) -> "Contents":
        """`sources` is None if nothing is quoted, and `grouped` if there is nothing to compare."""
        with step("map"):
            others = other_words(words, sources is not None)
            fixed = {"words": words.data(), "others": others, "map": layout(words)}
        typical, leading, shared = np.zeros((len(words), 0), np.int64), words.named, None
        if grouped:
            with step("use in each group"):
                comparison = Comparison.of(words, *grouped)
            typical, leading = comparison.typical, np.append(leading, comparison.differing)
            fixed["groups"] = comparison.data
        if has_features(words.model):
            with step("shared contexts"):
                shared = SharedContexts.of(words, only_words=not quotes)
        first = leading[0] if len(leading) else _telling_word(words)
        if sources is None:
            return cls(fixed | {"first": int(first), "reasons": shared and unquoted(shared)}, None)
        with step("quotations"):
            evidence = Evidence.of(words, shared, sources, typical, np.append(leading, first))
        return cls(fixed | {"first": int(first)}, evidence)

    def data(self, most_tokens: int) -> dict[str, Any]:
        return self.fixed | (self.evidence.data(most_tokens) if self.evidence else {})


@contextmanager
def step(task: str) -> Iterator[None]:
    """Show the work inside as one task."""
    observer().started(task)
    yield
    observer().finished(task)


def _telling_word(words: Words) -> int:
    """A word to open on: a common one with close neighbours. The very commonest have dull ones."""
    skipped = min(len(words) // 20, 100)
    return skipped + int(np.nan_to_num(words.scores[skipped : 3 * skipped + 1]).sum(axis=1).argmax())
