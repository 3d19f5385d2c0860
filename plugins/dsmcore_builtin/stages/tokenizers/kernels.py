"""The compiled scanner, which cuts a text into chunks by the class of each character."""

import numpy as np
from numba import extending
from numba.cpython.unsafe.numbers import trailing_zeros

from dsmcore.toolkit import Array, kernel

# What a character is to the scanner. An OTHER is a chunk by itself, and a run of WORDs is one.
# A HYPHEN or JOINER belongs to a run only inside it, and a DIGIT_GAP only inside a number like 1 000.
# After a KNOTTY character, the chunk goes on to the next blank.
OTHER, WORD, SPACE, NEWLINE, HYPHEN, JOINER, DIGIT_GAP, KNOTTY = range(8)

_EACH_BYTE = 0x0101010101010101
_SMALL, _HIGH_BITS, _LOW_BITS = (np.uint64(byte * _EACH_BYTE) for byte in (0x20, 0x80, 0x7F))
_FROM_A, _PAST_Z = (np.uint64((0x80 - ord(letter)) * _EACH_BYTE) for letter in "a{")


@extending.register_jitable(_nrt=False, forceinline=True)  # type: ignore[untyped-decorator]
def _character(text: Array, at: int, classes: Array) -> tuple[int, int]:
    """The class of the character that starts at a byte, and where the next one starts."""
    first = text[np.uint64(at)]
    if first < 0x80:
        return classes[first], at + 1
    length = 2 + (first >= 0xE0) + (first >= 0xF0)
    code = (first & 0x7F >> length) << 18 | (text[np.uint64(at + 1)] & 0x3F) << 12
    code |= (text[np.uint64(at + 2)] & 0x3F) << 6 | text[np.uint64(at + 3)] & 0x3F
    return classes[np.uint64(code >> 6 * (4 - length))], at + length


@kernel
def find_chunks(
    text: Array, words: Array, classes: Array, starts: Array, ends: Array, spaces: Array, breaks: Array
) -> np.int64:
    """Fill in each chunk's bytes, and the blanks and line ends before it. `text` must end with eight blanks.

    Each step writes the next entries, and an edge moves on from them, which spares mispredicted branches.
    For the same reason a step takes up to eight ASCII letters more, from the `words` that start at each byte.
    """
    opened = closed = np.uint64(0)
    at = blanks = lines = 0
    before, knotted = SPACE, False
    while at < len(text):
        kind, end = _character(text, at, classes)
        if knotted:
            knotted = (kind != SPACE) & (kind != NEWLINE) & (kind != DIGIT_GAP)
            kind = WORD if knotted else kind
        if kind == KNOTTY:
            kind, knotted = WORD, True
        elif kind == DIGIT_GAP:
            digits = 0
            while digits < 4 and text[end + digits] ^ 0x30 < 10:
                digits += 1
            kind = WORD if (digits == 3) & (text[at - 1] ^ 0x30 < 10) else SPACE
        elif kind > NEWLINE:
            after = _character(text, end, classes)[0]
            kind = WORD if (before == WORD) & ((after == WORD) | (after == KNOTTY)) else OTHER
        edge = (kind != WORD) | (before != WORD)
        blanks = (blanks + (blanks < 255)) * (kind >= SPACE)
        lines = (lines + ((kind == NEWLINE) & (lines < 2))) * (kind >= SPACE)
        starts[opened] = ends[closed] = at
        opened += np.uint64(edge & (kind < SPACE))
        closed += np.uint64(edge & (before < SPACE))
        spaces[opened], breaks[opened] = blanks, lines
        if kind == WORD:
            small = words[np.uint64(end)] & _LOW_BITS | _SMALL
            others = (words[np.uint64(end)] | ~(small + _FROM_A) | small + _PAST_Z) & _HIGH_BITS
            end += np.int64(trailing_zeros(others)) >> 3
        at, before = end, kind
    return np.int64(opened)


def places_of(ids: Array, wanted: Array) -> Array:
    """`np.flatnonzero(wanted[ids])`, without its copies."""
    places = np.empty(len(ids) + 1, np.int64)
    return places[: _find_places(ids, wanted, places)].copy()


@kernel
def _find_places(ids: Array, wanted: Array, places: Array) -> np.uint64:
    found = np.uint64(0)
    for place in range(len(ids)):
        places[found] = place
        found += np.uint64(wanted[np.uint32(ids[place])])
    return found
