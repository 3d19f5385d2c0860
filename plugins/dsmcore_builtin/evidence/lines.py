"""From a place in the corpus to a line of text."""

from typing import NamedTuple

import numpy as np

from dsmcore_builtin.evidence.occurrences import Finder

_REACH = 16
_BESIDE_FAR_FEATURE = 3


class Hit(NamedTuple):
    """One counted pair: the positions of its tokens in the corpus, and what it added to its cell."""

    target: int
    feature: int | None = None
    count: float | None = None

    @property
    def gap(self) -> int:
        return 0 if self.feature is None else abs(self.feature - self.target)


class Line(NamedTuple):
    """`left + word + right` is the text as written, and `mark` is where in that the feature stands."""

    document: str
    left: str
    word: str
    right: str
    feature: str | None = None
    count: float | None = None
    mark: tuple[int, int] | None = None


def line_of(found: Finder, hit: Hit, feature: str | None = None) -> Line:
    """The text around a hit, within its document. The way to a distant feature is left out, as `…`."""
    corpus, document = found.corpus, int(found.documents(np.array(hit.target)))
    first, stop = corpus.offsets["document"][document : document + 2].tolist()
    wanted = set(range(hit.target - _REACH, hit.target + _REACH + 1))
    if hit.feature is not None:
        wanted.update(range(hit.feature - _BESIDE_FAR_FEATURE, hit.feature + _BESIDE_FAR_FEATURE + 1))
    tokens, form = sorted(token for token in wanted if first <= token < stop), corpus.layers["form"]
    written = zip(tokens, form.labels.take(form.ids[tokens]), corpus.spaces[tokens].tolist(), strict=True)
    text, spans = "", dict[int | None, tuple[int, int]]()
    for token, spelled, spaces in written:
        if spans and token - 1 not in spans:
            text = text.rstrip(" ") + " … "
        spans[token] = len(text), len(text) + len(spelled)
        text += spelled + " " * min(spaces, 1)
    start, end = spans[hit.target]
    parts = text[:start], text[start:end], text[end:].rstrip(" ")
    return Line(corpus.documents[document], *parts, feature, hit.count, spans.get(hit.feature))
