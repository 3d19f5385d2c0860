"""Tokens as a regular expression defines them."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import methodcaller
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Document, Labels, Layer, library_versions, param
from dsmcore.toolkit import Array, offsets_of
from dsmcore_builtin.stages.tokenizers.scanning import Scan, character_classes
from dsmcore_builtin.stages.tokenizers.sentences import Punctuated

MAX_SECONDS = 10.0
"""What a pattern may spend on a document, and again on each million characters of it."""


@frozen
class Regex(Punctuated):
    r"""Each match of a pattern is a term. What lies between matches is kept for concordances only.

    The syntax is that of the `regex` package, with Unicode classes such as `\p{L}` and `\p{Han}`.
    With `lowercase`, the pattern ignores case.
    """

    name = "regex"
    batch_characters = 1 << 20

    pattern: str = param(r"\w+", "What a token looks like. In YAML, put it in single quotes.")
    punctuation: bool = param(True, "Count matches that have no letter or digit as terms too.")

    def __attrs_post_init__(self) -> None:
        self._compiled()

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **library_versions("regex")}

    def tokenize(self, documents: Sequence[Document]) -> Corpus:
        text = " ".join([*(document.text for document in documents), ""])
        bounds = offsets_of([len(document.text) + 1 for document in documents])
        scan, matched = _scan(
            text, self._matches(documents, bounds), bounds, Labels(d.name for d in documents)
        )
        no_term = Layer(np.zeros(len(matched), np.int32), Labels([""]))
        return self.in_sentences(scan).with_terms(no_term.replaced(matched, scan.form.mapped(self._term)))

    def _term(self, token: str) -> str:
        return self.spelling.term(" ".join(token.split()))

    def _compiled(self) -> Any:
        import regex

        try:
            return regex.compile(self.pattern, regex.IGNORECASE if self.lowercase else 0)
        except (regex.error, RecursionError) as error:
            raise DsmError(f"`pattern` is not a regular expression: {error}.") from None

    def _matches(self, documents: Sequence[Document], bounds: Array) -> Array:
        """The start and end of each match that is not empty."""
        pattern, found = self._compiled(), []
        for document, start in zip(documents, bounds, strict=False):
            matches = pattern.finditer(document.text, timeout=MAX_SECONDS * (1 + len(document.text) / 1e6))
            try:
                found.append(
                    np.fromiter(chain.from_iterable(map(methodcaller("span"), matches)), np.int64) + start
                )
            except TimeoutError:
                problem = f"The tokenizer's `pattern` takes too long on {document.name}."
                raise DsmError(f"{problem} Avoid a repeat within a repeat, as in (a+)+.") from None
        spans = np.concatenate(found).reshape(-1, 2)
        spans = spans[spans[:, 0] < spans[:, 1]]
        return spans[np.argsort(spans[:, 0], kind="stable")]  # The flag (?r) matches from the end.


def _scan(text: str, spans: Array, bounds: Array, names: Labels) -> tuple[Scan, Array]:
    """The matches as tokens, with every other character that is not blank as one too; and which is which."""
    from dsmcore_builtin.stages.tokenizers.kernels import NEWLINE, OTHER, SPACE

    classes = character_classes(OTHER)[np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")]
    depth = np.zeros(len(text), np.int8)
    depth[spans[:, 0]] += 1
    depth[spans[:, 1]] -= 1
    inside = np.cumsum(depth, dtype=np.int8) > 0
    opens = ~inside & (classes < SPACE)
    opens[spans[:, 0]] = True
    starts = np.flatnonzero(opens)
    matched, ends = inside[starts], starts + 1
    ends[matched] = spans[:, 1]
    following, newlines = np.append(starts, len(text))[1:], np.flatnonzero(classes == NEWLINE)
    breaks = np.searchsorted(newlines, following) - np.searchsorted(newlines, ends)
    form = Layer.of(list(map(text.__getitem__, map(slice, starts.tolist(), ends.tolist()))))
    spaces = np.minimum(following - ends, 255).astype(np.uint8)
    return Scan(form, spaces, breaks, np.searchsorted(starts, bounds), names), matched
