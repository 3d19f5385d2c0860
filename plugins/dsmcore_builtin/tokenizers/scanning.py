"""What the built-in tokenizers share: a scan of a batch of documents, and the units found in it."""

import sys
from collections.abc import Sequence
from functools import cache

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.values.arrays import Array, offsets_of
from dsmcore.values.corpus import Corpus, Document, Layer
from dsmcore.values.labels import Labels

MAX_BATCH_BYTES = 2**30


@frozen(eq=False)
class Scan:
    """`breaks` counts the line ends after each token, up to two; `documents` are offsets."""

    form: Layer
    spaces: Array
    breaks: Array
    documents: Array
    names: Labels

    def corpus(self, ends_sentence: Array) -> Corpus:
        """A paragraph ends at a blank line, and a sentence also after each token so marked."""
        paragraphs = np.union1d(self.documents, np.flatnonzero(self.breaks > 1) + 1)
        sentences = np.union1d(paragraphs, np.flatnonzero(ends_sentence) + 1)
        offsets = {"sentence": sentences, "paragraph": paragraphs, "document": self.documents}
        self.spaces[self.documents[self.documents > 0] - 1] = 1  # Whatever blanks the next one starts with.
        return Corpus({"form": self.form}, offsets, self.spaces, self.names)


def scan(documents: Sequence[Document], word: str, joiners: str = "") -> Scan:
    """Split into runs of `word` characters, which single `joiners` may link, and single other characters."""
    from dsmcore_builtin.tokenizers import kernels

    encoded = [document.text.encode(errors="replace") for document in documents]
    text = np.frombuffer(b" ".join([*encoded, b""]), np.uint8)
    if len(text) > MAX_BATCH_BYTES:
        raise DsmError(f"{documents[-1].name} is over 1 GB. Split it with `corpus.document: line`.")
    # Pages that are never written cost nothing, so there is room for a token at every byte.
    starts, ends = np.empty((2, len(text)), np.int32)
    spaces, breaks = np.empty((2, len(text)), np.uint8)
    count = kernels.find_tokens(text, character_classes(word, joiners), starts, ends, spaces, breaks)
    ids, lexicon, used, size = np.empty(count, np.int32), np.empty(2 * len(text), np.uint8), -1, 1 << 16
    while used < 0:
        size *= 4
        used = kernels.intern(text, starts[:count], ends[:count], ids, np.zeros((size, 2), np.int32), lexicon)
    form = Layer(ids, Labels(lexicon[:used].tobytes().decode().split("\0")[:-1]))
    offsets = np.searchsorted(
        starts[:count], offsets_of([len(part) + 1 for part in encoded]).astype(np.int32)
    )
    return Scan(form, spaces[:count].copy(), breaks[:count], offsets, Labels(d.name for d in documents))


@cache
def character_classes(word: str, joiners: str) -> Array:
    """The class of every code point, so that the Unicode rules run once and not once a token."""
    import regex

    from dsmcore_builtin.tokenizers import kernels

    every = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    classes = np.full(len(every), kernels.OTHER, np.uint8)
    rules = {word: kernels.WORD, r"[\s\0\x1c-\x1f]": kernels.SPACE, r"[\n\u2028\u2029]": kernels.NEWLINE}
    for pattern, kind in rules.items():
        for run in regex.finditer(f"{pattern}+", every):
            classes[run.start() : run.end()] = kind
    classes[[ord(joiner) for joiner in joiners]] = kernels.JOINER
    return classes
