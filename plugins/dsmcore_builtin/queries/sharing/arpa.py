"""An n-gram model in the ARPA format, whose back-off rule then gives the same probabilities."""

from collections.abc import Iterator

import numpy as np

from dsmcore.errors import DsmError
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.language.ngrams import Ngrams
from dsmcore_builtin.shared.language.text import SYMBOLS

_NEVER = 1e-99  # The format's word for a probability of zero.


def arpa_lines(model: Ngrams) -> Iterator[str]:
    if not model.marks:
        raise DsmError("An ARPA file needs start and stop marks. Build with `learner.marks: true`.")
    for word in (word for word in model.words if word in SYMBOLS or word.split() != [word]):
        raise DsmError(f"An ARPA file cannot hold the word {word!r}. Drop it with `vocabulary.stop_words`.")
    yield "\\data\\\n"
    yield from (f"ngram {n}={len(model.keys(n))}\n" for n in range(1, model.order + 1))
    chances, suffixes, texts = np.full(1, 1 / model.outcomes), np.zeros(1, np.int64), [""]
    for n in range(1, model.order + 1):
        histories, symbols = np.divmod(model.keys(n), model.width)
        suffixes = model.find(n - 1, suffixes[histories], symbols) if n > 1 else np.zeros_like(symbols)
        longest = (n == model.order) | model.opening(n)
        chances = model.refined(n, histories, np.arange(len(symbols)), chances[suffixes], longest)
        pairs = zip(histories.tolist(), model.symbols.take(symbols), strict=True)
        texts = [f"{texts[history]} {symbol}".lstrip() for history, symbol in pairs]
        yield f"\n\\{n}-grams:\n"
        columns = [_logarithms(chances * (symbols != model.start)), texts]
        columns += [_logarithms(_back_offs(model, n))] if n < model.order else []
        yield from ("\t".join(cells) + "\n" for cells in zip(*columns, strict=True))
    yield "\n\\end\\\n"


def _back_offs(model: Ngrams, n: int) -> Array:
    """What an unseen word gets after each n-gram, as a multiple of what it gets after a shorter history."""
    histories, even = np.arange(len(model.keys(n))), np.full(1, 1 / model.outcomes)
    longest = (n + 1 == model.order) | model.opening(n)
    return np.asarray(model.refined(n + 1, histories, np.full(1, -1), even, longest) / even)


def _logarithms(chances: Array) -> list[str]:
    return list(map("{:.7f}".format, np.log10(chances.clip(_NEVER)).tolist()))
