"""The compiled scanner: UTF-8 bytes to token ids, with each distinct spelling kept once."""

import numpy as np

from dsmcore.kernels import kernel
from dsmcore.values.arrays import Array

# What a character is to the scanner. A joiner belongs to a word only between two of its characters.
OTHER, WORD, JOINER, SPACE, NEWLINE = range(5)


@kernel
def _character(text: Array, at: int, classes: Array) -> tuple[int, int]:
    """The class of the character that starts at a byte, and where the next one starts."""
    first = int(text[at])
    if first < 0x80:
        return classes[first], at + 1
    length = 2 if first < 0xE0 else 3 if first < 0xF0 else 4
    code = first & (0xFF >> (length + 1))
    for following in range(at + 1, at + length):
        code = (code << 6) | (text[following] & 0x3F)
    return classes[code], at + length


@kernel
def find_tokens(text: Array, classes: Array, starts: Array, ends: Array, spaces: Array, breaks: Array) -> int:
    """Fill in each token's bytes, and the blanks and line ends after it. `text` must end with a blank."""
    count = at = 0
    while at < len(text):
        kind, end = _character(text, at, classes)
        if kind >= SPACE:
            if count:
                spaces[count - 1] = min(spaces[count - 1] + 1, 255)
                breaks[count - 1] = min(breaks[count - 1] + (kind == NEWLINE), 2)
        else:
            while kind == WORD:
                kind, after = _character(text, end, classes)
                if kind == JOINER:
                    kind, after = _character(text, after, classes)
                if kind == WORD:
                    end = after
            starts[count], ends[count], spaces[count], breaks[count] = at, end, 0, 0
            count += 1
        at = end
    return count


@kernel
def intern(text: Array, starts: Array, ends: Array, ids: Array, slots: Array, lexicon: Array) -> int:
    """Number the tokens by first occurrence, and write each new spelling to `lexicon`, ended by a zero.

    `slots` is an empty hash table of (id + 1, place in the lexicon), a power of two long.
    Returns the lexicon's length, or -1 if the table grew too full.
    """
    mask, distinct, used = len(slots) - 1, 0, 0
    for token in range(len(starts)):
        start, length = starts[token], ends[token] - starts[token]
        digest = np.uint64(0xCBF29CE484222325)  # FNV-1a
        for at in range(start, start + length):
            digest = (digest ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
        slot = np.int64((digest ^ (digest >> np.uint64(29))) & np.uint64(mask))
        while slots[slot, 0]:
            known, same = slots[slot, 1], 0
            while same < length and lexicon[known + same] == text[start + same]:
                same += 1
            if same == length and lexicon[known + same] == 0:
                break
            slot = (slot + 1) & mask
        if not slots[slot, 0]:
            distinct += 1
            if 2 * distinct > mask:
                return -1
            slots[slot, 0], slots[slot, 1] = distinct, used
            for at in range(length):
                lexicon[used + at] = text[start + at]
            lexicon[used + length] = 0
            used += length + 1
        ids[token] = slots[slot, 0] - 1
    return used
