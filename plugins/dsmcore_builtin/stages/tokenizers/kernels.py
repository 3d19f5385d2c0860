"""The compiled scanner. For words it finds what `re.finditer(r"\\w+(?:['’-]\\w+)*|\\S", text)` would."""

import numpy as np
from numba.extending import register_jitable

from dsmcore.toolkit import Array, kernel

# What a character is to the scanner. A joiner belongs to a word only between two of its characters.
OTHER, WORD, JOINER, SPACE, NEWLINE = range(5)


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _character(text: Array, at: int, classes: Array) -> tuple[int, int]:
    """The class of the character that starts at a byte, and where the next one starts."""
    first = text[np.uint64(at)]
    if first < 0x80:
        return classes[first], at + 1
    length = 2 if first < 0xE0 else 3 if first < 0xF0 else 4
    code = first & (0xFF >> (length + 1))
    for following in range(at + 1, at + length):
        code = (code << 6) | (text[following] & 0x3F)
    return classes[code], at + length


@kernel
def find_tokens(text: Array, classes: Array, starts: Array, ends: Array, spaces: Array, breaks: Array) -> int:
    """Fill in each token's bytes, and the blanks and line ends before it. `text` must end with a blank.

    Each character writes the next entries, and an edge moves on from them. A branch at every edge of a word
    would be mispredicted, and take most of the time.
    """
    opened = closed = np.uint64(0)
    at = blanks = lines = 0
    before = SPACE
    while at < len(text):
        kind, end = _character(text, at, classes)
        if kind == JOINER:
            kind = WORD if before == WORD and _character(text, end, classes)[0] == WORD else OTHER
        edge = (kind != WORD) | (before != WORD)
        blanks, lines = (blanks + 1) * (kind >= SPACE), (lines + (kind == NEWLINE)) * (kind >= SPACE)
        starts[opened] = ends[closed] = at
        opened += np.uint64(edge & (kind < SPACE))
        closed += np.uint64(edge & (before < SPACE))
        spaces[opened], breaks[opened] = min(blanks, 255), min(lines, 2)
        at, before = end, kind
    return int(opened)


@kernel
def spell(text: Array, starts: Array, ends: Array) -> Array:
    """The bytes of some tokens, with a zero after each."""
    spelled, used = np.zeros((ends - starts).sum() + len(starts), np.uint8), 0
    for token in range(len(starts)):
        for at in range(starts[token], ends[token]):
            spelled[used] = text[at]
            used += 1
        used += 1
    return spelled
