"""The stretch of text that a term stands for: a word, a whole phrase, or the word that it is a piece of."""

from dsmcore.stages import Corpus
from dsmcore_builtin.shared.terms.stream import JOINED


def extent(corpus: Corpus, token: int, within: range) -> range:
    """The tokens that spell out the term at `token`, whose document is `within`."""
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
