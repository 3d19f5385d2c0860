"""What the built-in tokenizers share: a scan of a batch of documents, and the units found in it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Document, Labels, Layer
from dsmcore.toolkit import Array, Numbering, every_character, offsets_of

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
        opens = np.append(False, self.breaks > 1)
        opens[self.documents] = True
        paragraphs = np.flatnonzero(opens)
        opens[1:] |= ends_sentence
        sentences = np.flatnonzero(opens)
        offsets = {"sentence": sentences, "paragraph": paragraphs, "document": self.documents}
        self.spaces[self.documents[self.documents > 0] - 1] = 1  # Whatever blanks the next one starts with.
        return Corpus({"form": self.form}, offsets, self.spaces, self.names)


def scan(documents: Sequence[Document], word: str, joiners: str = "") -> Scan:
    """Split into runs of `word` characters, which single `joiners` may link, and single other characters."""
    from dsmcore_builtin.stages.tokenizers import kernels

    encoded = [document.text.encode(errors="replace") for document in documents]
    text = np.frombuffer(b" ".join([*encoded, b" " * 8]), np.uint8)
    if len(text) > MAX_BATCH_BYTES:
        raise DsmError(f"{documents[-1].name} is over 1 GB. Split it with `corpus.document: line`.")
    # Pages that are never written cost nothing, so there is room for a token at every byte.
    starts, ends = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    spaces, breaks = np.empty((2, len(text)), np.uint8)
    count = kernels.find_tokens(text, character_classes(word, joiners), starts, ends, spaces, breaks)
    starts, ends, after = starts[:count], ends[:count], slice(1, count + 1)
    ids, firsts = Numbering(slots=1 << max(8, count.bit_length() - 3)).of_spans(text, starts, ends)
    labels = Labels(kernels.spell(text, starts[firsts], ends[firsts]).tobytes().decode().split("\0")[:-1])
    offsets = np.searchsorted(starts, offsets_of([len(part) + 1 for part in encoded]).astype(np.int32))
    return Scan(
        Layer(ids, labels), spaces[after].copy(), breaks[after], offsets, Labels(d.name for d in documents)
    )


@cache
def character_classes(word: str, joiners: str) -> Array:
    """The class of every code point, so that the Unicode rules run once and not once a token."""
    import regex

    from dsmcore_builtin.stages.tokenizers import kernels

    every = every_character()
    classes = np.full(len(every), kernels.OTHER, np.uint8)
    rules = {word: kernels.WORD, r"[\s\0\x1c-\x1f]": kernels.SPACE, r"[\n\u2028\u2029]": kernels.NEWLINE}
    for pattern, kind in rules.items():
        for run in regex.finditer(f"{pattern}+", every):
            classes[run.start() : run.end()] = kind
    classes[[ord(joiner) for joiner in joiners]] = kernels.JOINER
    return classes
