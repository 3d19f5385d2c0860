"""What the built-in tokenizers share: a scan of a batch of documents, and the units found in it."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Corpus, Document, Labels, Layer
from dsmcore.toolkit import Array, Numbering, every_character, offsets_of
from dsmcore_builtin.shared.terms.boundaries import compiled

MAX_BATCH_BYTES = 2**30
_FIRST_TWO_PLANES = 0x20000  # The rest of Unicode has only rare ideographs and invisible tags.


@frozen(eq=False)
class Scan:
    """The tokens of a batch, before sentences are found.

    `spaces` and `breaks` count the blanks and the line ends (up to two) after each token.
    `documents` are offsets.
    """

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


def scan(
    documents: Sequence[Document], classes: Array, split: Callable[[str], list[str]] = str.split
) -> Scan:
    """Cut into chunks by `classes`. `split` gives the tokens of a knotty chunk, once for each spelling."""
    from dsmcore_builtin.stages.tokenizers import kernels

    encoded = [document.text.encode(errors="replace") for document in documents]
    text = np.frombuffer(b" ".join([*encoded, b" " * 8]), np.uint8)
    if len(text) > MAX_BATCH_BYTES:
        raise DsmError(f"{documents[-1].name} is over 1 GB. Split it with `corpus.document: line`.")
    # Pages that are never written cost nothing, so there is room for a chunk at every byte.
    starts, ends = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    spaces, breaks = np.empty((2, len(text)), np.uint8)
    count = kernels.find_chunks(text, classes, starts, ends, spaces, breaks)
    starts, ends, after = starts[:count], ends[:count], slice(1, count + 1)
    numbering = Numbering(slots=1 << max(8, count.bit_length() - 3))
    ids, firsts = numbering.of_spans(text, starts, ends)
    spelled, knotty = kernels.spell(text, starts[firsts], ends[firsts], classes)
    labels = spelled.tobytes().decode().split("\0")[:-1]
    offsets = np.searchsorted(starts, offsets_of([len(part) + 1 for part in encoded]).astype(np.int32))

    chunks = np.flatnonzero(knotty).tolist()
    pieces = {chunk: found for chunk in chunks if len(found := split(labels[chunk])) > 1}
    tokens, new = numbering.of_labels(list(chain.from_iterable(pieces.values())))
    labels += new
    sizes = np.zeros(len(labels), np.int64)
    sizes[list(pieces)] = list(map(len, pieces.values()))
    places = kernels.places_of(ids, sizes > 0)
    offsets += offsets_of(sizes[ids[places]] - 1)[np.searchsorted(places, offsets)]
    ids, spaces, breaks, order = kernels.expand(
        ids, spaces[after], breaks[after], tokens, offsets_of(sizes), offsets[-1]
    )
    # Labels in the order of their first use are what the frame stores, which spares it a slower copy.
    form = Layer(ids, Labels(np.fromiter(labels, object, len(labels))[order].tolist()))
    return Scan(form, spaces, breaks, offsets, Labels(d.name for d in documents))


@cache
def character_classes(usual: int, *rules: tuple[str, int]) -> Array:
    """The class of every code point, so that the Unicode rules run once and not once a token.

    It is the last of `rules` whose pattern fits, or else `usual`. Blanks need no rule.
    """
    from dsmcore_builtin.stages.tokenizers import kernels

    every = every_character()
    classes = np.full(len(every), usual, np.uint8)
    blanks = (r"[\s\x00\x1c-\x1f]", kernels.SPACE), (r"[\n\u2028\u2029]", kernels.NEWLINE)
    for pattern, kind in (*blanks, *rules):
        for run in compiled(f"{pattern}+").finditer(every, endpos=_FIRST_TWO_PLANES):
            classes[run.start() : run.end()] = kind
    return classes
