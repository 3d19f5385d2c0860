"""The whole word or phrase that a token belongs to, where terms are pieces of words or phrases."""

import numpy as np

from dsmcore.stages import Corpus
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.terms.stream import JOINED
from dsmcore_builtin.shared.text.occurrences import Finder


def extents(found: Finder, starts: Array, stops: Array) -> Array:
    """Two rows: the starts and stops of some spans of tokens, widened to whole words and phrases."""
    corpus = found.corpus
    if "term" not in corpus.layers or not (JOINED in corpus.layers or "" in corpus.layers["form"].labels):
        return np.array([starts, stops])
    spans = []
    for start, stop, document in zip(starts.tolist(), stops.tolist(), found.documents(starts), strict=True):
        within = found.tokens_of(document)
        spans.append((_extent(corpus, start, within).start, _extent(corpus, stop - 1, within).stop))
    return np.array(spans).T


def _extent(corpus: Corpus, token: int, within: range) -> range:
    """The tokens of the word or phrase whose term stands at `token`, in the document `within`."""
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
