"""From a place in the corpus to a line of text."""

from typing import NamedTuple

import numpy as np

from dsmcore.stages import Corpus
from dsmcore_builtin.queries.evidence.occurrences import Finder
from dsmcore_builtin.shared.terms.stream import JOINED

_REACH = 16
_BESIDE_FAR_FEATURE = 3
_SENTENCE_REACH = 200  # A text without full stops is one sentence.


class Hit(NamedTuple):
    """One counted pair: the positions of its tokens in the corpus, and what it added to its cell."""

    target: int
    feature: int | None = None
    count: float | None = None  # type: ignore[assignment]  # Hides a method of tuples.

    @property
    def gap(self) -> int:
        return 0 if self.feature is None else abs(self.feature - self.target)


class Line(NamedTuple):
    """One occurrence in the corpus. `left + word + right` is the text as written."""

    document: str
    """The name of its document."""
    left: str
    """The text before the word."""
    word: str
    """The word as it is written there."""
    right: str
    """The text after the word."""
    feature: str | None = None
    """The feature that it was counted with, if one was asked for."""
    count: float | None = None  # type: ignore[assignment]
    """What it added to the count of that feature."""
    mark: tuple[int, int] | None = None
    """Where the feature starts and ends in the line's text."""


def sentence_of(found: Finder, position: int) -> Line:
    """The whole sentence in which a token stands, with that token's word as the key word."""
    return line_of(found, Hit(int(position)), sentences=True)


def line_of(found: Finder, hit: Hit, feature: str | None = None, *, sentences: bool = False) -> Line:
    """The text around a hit, within its document. The way to a distant feature is left out, as `…`."""
    corpus, document = found.corpus, int(found.documents(np.array(hit.target)))
    within, form = found.tokens_of(document), corpus.layers["form"]

    def around(span: range, words: int) -> range:
        reach, limits = words * found.tokens_a_word, within
        if sentences:
            starts = corpus.offsets["sentence"]
            first, last = np.searchsorted(starts, [span[0], span[-1]], "right").tolist()
            reach, limits = _SENTENCE_REACH * found.tokens_a_word, range(starts[first - 1], starts[last])
        return range(max(span.start - reach, limits.start), min(span.stop + reach, limits.stop))

    word = _extent(corpus, hit.target, within)
    marked = None if hit.feature is None or hit.feature in word else _extent(corpus, hit.feature, within)
    tokens = sorted({*around(word, _REACH), *(around(marked, _BESIDE_FAR_FEATURE) if marked else ())})
    written = zip(tokens, form.labels.take(form.ids[tokens]), corpus.spaces[tokens].tolist(), strict=True)
    text, starts, ends = "", dict[int, int](), dict[int, int]()
    for token, spelled, spaces in written:
        if starts and token - 1 not in starts:
            text = text.rstrip(" ") + " … "
        starts[token], ends[token] = len(text), len(text) + len(spelled)
        text += spelled + " " * bool(spaces and text + spelled)
    start, end = starts[word[0]], ends[word[-1]]
    mark = (starts[marked[0]], ends[marked[-1]]) if marked else None
    parts = text[:start], text[start:end], text[end:].rstrip(" ")
    return Line(corpus.documents[document], *parts, feature, hit.count, mark)


def _extent(corpus: Corpus, token: int, within: range) -> range:
    """The tokens of the word or phrase whose term stands at `token`, in the document `within`."""
    if "term" not in corpus.layers:
        return range(token, token + 1)
    start, stop = token, token + 1
    while start > within.start and (_is_piece(corpus, start) or _bearer(corpus, start - 1) == token):
        start -= 1
    while stop < within.stop and (_is_piece(corpus, stop) or _bearer(corpus, stop) in range(start, stop)):
        stop += 1
    return range(start, stop)


def _is_piece(corpus: Corpus, token: int) -> bool:
    """Whether a token is a later piece of a word. Only the first piece has a form."""
    form = corpus.layers["form"]
    return not form.labels[form.ids[token]]


def _is_absorbed(corpus: Corpus, token: int) -> bool:
    joined = corpus.layers.get(JOINED)
    return joined is not None and joined.labels[joined.ids[token]] == "absorbed"


def _bearer(corpus: Corpus, token: int) -> int:
    """The token that has the term of this one's phrase: its head in a parse, or else the first word."""
    before = after = token
    while before > 0 and _is_absorbed(corpus, before):
        before -= 1
    while after < len(corpus) - 1 and _is_absorbed(corpus, after):
        after += 1
    for _ in range(after - before):
        if corpus.heads is not None and before < token < after:
            token += int(corpus.heads[token])
    return after if token == after else before
