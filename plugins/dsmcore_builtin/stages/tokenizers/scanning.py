"""What the built-in tokenizers share: a scan of a batch of documents, and the units found in it."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from string import ascii_letters, ascii_uppercase, digits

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
    words = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    count = int(kernels.find_chunks(text, words, classes, starts, ends, spaces, breaks))
    starts, ends, after = starts[:count], ends[:count], slice(1, count + 1)
    numbering = Numbering(slots=1 << max(16, count.bit_length() - 3))
    ids, firsts = numbering.of_spans(text, starts, ends)
    spelled = _spelled(text, starts[firsts], ends[firsts])
    labels = spelled.split("\0")[:-1]
    offsets = np.searchsorted(starts, offsets_of([len(part) + 1 for part in encoded]).astype(np.int32))

    pieces = {chunk: found for chunk in _knotty(spelled, classes) if len(found := split(labels[chunk])) > 1}
    tokens, new = numbering.of_labels(list(chain.from_iterable(pieces.values())))
    sizes = np.zeros(numbering.count, np.int64)
    sizes[list(pieces)] = list(map(len, pieces.values()))
    form, names = Layer(ids, Labels(labels + new)), Labels(d.name for d in documents)
    return _in_pieces(Scan(form, spaces[after], breaks[after], offsets, names), tokens, sizes)


def _spelled(text: Array, starts: Array, ends: Array) -> str:
    """Some chunks, with a zero after each."""
    sizes = ends - starts + 1
    spelled = text[_runs(starts, sizes)]
    spelled[np.cumsum(sizes) - 1] = 0
    return spelled.tobytes().decode()


def _knotty(spelled: str, classes: Array) -> list[int]:
    """Which chunks may be more than one token. A joiner like that of `3.14`, `U.S` or `dog's` parts none."""
    from dsmcore_builtin.stages.tokenizers.kernels import HYPHEN, JOINER

    codes = np.frombuffer(spelled.encode("utf-32-le"), "<u4")
    places = np.flatnonzero(classes.take(codes) > HYPHEN)

    def among(characters: str, *shifts: int) -> Array:
        """For each place, whether those at all these distances from it are among the characters."""
        found = np.isin(codes[np.add.outer(shifts, places)], list(map(ord, characters)))
        return np.asarray(found.all(axis=0))

    plain = among(".,", 0) & among(digits, -1, 1) | among(".", 0) & among(ascii_uppercase, -1, 1)
    plain |= among("'’", 0) & among(ascii_letters, -1) & among("st", 1)
    knots = places[~plain | (classes[codes[places]] != JOINER)]
    return list(dict.fromkeys(np.searchsorted(np.flatnonzero(codes == 0), knots).tolist()))


def _in_pieces(scan: Scan, pieces: Array, sizes: Array) -> Scan:
    """Replace each chunk that has a size with so many of the `pieces`, which follow the labels' order."""
    from dsmcore_builtin.stages.tokenizers.kernels import places_of

    places = places_of(scan.form.ids, sizes > 0)
    chunks = scan.form.ids[places]
    counts = sizes[chunks]
    added, gaps = offsets_of(counts - 1), np.repeat(places, counts - 1)
    ids, spaces, breaks = (np.insert(own, gaps, 0) for own in (scan.form.ids, scan.spaces, scan.breaks))
    ids[_runs(places + added[:-1], counts)] = pieces[_runs(offsets_of(sizes)[chunks], counts)]
    documents = scan.documents + added[np.searchsorted(places, scan.documents)]
    return Scan(Layer(ids, scan.form.labels), spaces, breaks, documents, scan.names)


def _runs(starts: Array, sizes: Array) -> Array:
    """The positions in each of some runs, end to end."""
    offsets = offsets_of(sizes)
    return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes))


@cache
def character_classes(usual: int, *rules: tuple[str, int]) -> Array:
    """The class of every code point, so that the Unicode rules run once and not once a token.

    It is the last of `rules` whose pattern fits, or else `usual`. Blanks need no rule.
    To `scan`, ASCII letters must be of the class `WORD`.
    """
    from dsmcore_builtin.stages.tokenizers import kernels

    every = every_character()
    classes = np.full(len(every), usual, np.uint8)
    blanks = (r"[\s\x00\x1c-\x1f]", kernels.SPACE), (r"[\n\u2028\u2029]", kernels.NEWLINE)
    for pattern, kind in (*blanks, *rules):
        for run in compiled(f"{pattern}+").finditer(every, endpos=_FIRST_TWO_PLANES):
            classes[run.start() : run.end()] = kind
    return classes
