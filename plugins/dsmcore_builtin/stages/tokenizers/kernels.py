"""The compiled scanner, which cuts a text into chunks by the class of each character."""

import numpy as np
from numba.extending import register_jitable

from dsmcore.toolkit import Array, kernel

# What a character is to the scanner. An OTHER is a chunk by itself, and a run of WORDs is one.
# A HYPHEN or JOINER belongs to a run only inside it, and a DIGIT_GAP only inside a number like 1 000.
# After a KNOTTY character, the chunk goes on to the next blank.
OTHER, WORD, SPACE, NEWLINE, HYPHEN, JOINER, DIGIT_GAP, KNOTTY = range(8)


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


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _parts_thousands(text: Array, at: int, end: int) -> bool:
    """Whether the character from `at` to `end` has a digit before it, and just three after it."""
    digits = 0
    while digits < 4 and 0x30 <= text[end + digits] <= 0x39:
        digits += 1
    return bool(digits == 3 and 0x30 <= text[at - 1] <= 0x39)


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _settled(text: Array, at: int, classes: Array, before: int) -> tuple[int, int]:
    """Like `_character`, for one whose neighbours decide whether it is a WORD, a SPACE or an OTHER."""
    kind, end = _character(text, at, classes)
    if kind == DIGIT_GAP:
        return WORD if _parts_thousands(text, at, end) else SPACE, end
    if kind != KNOTTY:
        after = _character(text, end, classes)[0]
        return WORD if before == WORD and (after == WORD) | (after == KNOTTY) else OTHER, end
    while True:
        kind, further = _character(text, end, classes)
        if (kind == SPACE) | (kind == NEWLINE) | (kind == DIGIT_GAP):
            return WORD, end
        end = further


@kernel
def find_chunks(text: Array, classes: Array, starts: Array, ends: Array, spaces: Array, breaks: Array) -> int:
    """Fill in each chunk's bytes, and the blanks and line ends before it. `text` must end with blanks.

    Each step writes the next entries, and an edge moves on from them, which spares mispredicted branches.
    The plain letters of a word are one step.
    """
    opened = closed = np.uint64(0)
    at = blanks = lines = 0
    before = SPACE
    while at < len(text):
        kind, end = _character(text, at, classes)
        if kind > NEWLINE:
            kind, end = _settled(text, at, classes, before)
        edge = (kind != WORD) | (before != WORD)
        blanks, lines = (blanks + 1) * (kind >= SPACE), (lines + (kind == NEWLINE)) * (kind >= SPACE)
        starts[opened] = ends[closed] = at
        opened += np.uint64(edge & (kind < SPACE))
        closed += np.uint64(edge & (before < SPACE))
        spaces[opened], breaks[opened] = min(blanks, 255), min(lines, 2)
        if kind == WORD:
            while text[np.uint64(end)] < 0x80 and classes[text[np.uint64(end)]] == WORD:
                end += 1
        at, before = end, kind
    return int(opened)


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _plainly_joins(text: Array, at: int, end: int) -> bool:
    """Whether the joiner from `at` to `end` is like that of `3.14`, `U.S` or `dog's`, which parts nothing."""
    before, joiner, after = text[at - 1], text[at], text[end]
    if 0x30 <= before <= 0x39:
        return bool(joiner in (ord("."), ord(",")) and 0x30 <= after <= 0x39)
    if joiner == ord("."):
        return bool(ord("A") <= before <= ord("Z") and ord("A") <= after <= ord("Z"))
    is_apostrophe = joiner == ord("'") or (joiner, text[at + 1], text[at + 2]) == (0xE2, 0x80, 0x99)
    return bool(is_apostrophe and ord("a") <= before | 0x20 <= ord("z") and after in (ord("s"), ord("t")))


@kernel
def spell(text: Array, starts: Array, ends: Array, classes: Array) -> tuple[Array, Array]:
    """The bytes of some chunks with a zero after each, and which may be more than one token."""
    spelled, used = np.zeros((ends - starts).sum() + len(starts), np.uint8), 0
    knotty = np.zeros(len(starts), np.bool_)
    for chunk in range(len(starts)):
        for at in range(starts[chunk], ends[chunk]):
            spelled[used] = text[at]
            used += 1
            if text[at] >> 6 != 2:
                kind, end = _character(text, at, classes)
                if kind > HYPHEN and not (kind == JOINER and _plainly_joins(text, at, end)):
                    knotty[chunk] = True
        used += 1
    return spelled, knotty


@kernel
def places_of(ids: Array, wanted: Array) -> Array:
    """`np.flatnonzero(wanted[ids])`, without its copies."""
    places, found = np.empty(len(ids) + 1, np.int64), np.uint64(0)
    for place in range(len(ids)):
        places[found] = place
        found += np.uint64(wanted[np.uint32(ids[place])])
    return places[:found].copy()


@kernel
def expand(
    ids: Array, spaces: Array, breaks: Array, pieces: Array, bounds: Array, size: int
) -> tuple[Array, Array, Array, Array]:
    """The three arrays with each chunk `c` replaced by `pieces[bounds[c] : bounds[c + 1]]`, if there are any.

    Tokens are numbered anew as they first appear, and the last array has the old number of each.
    """
    new_ids, (new_spaces, new_breaks) = np.empty(size, np.int32), np.zeros((2, size), np.uint8)
    numbers, old = np.full((2, len(bounds)), -1, np.int32)
    is_whole = np.zeros(len(bounds), np.bool_)  # Of the chunks met so far.
    written, known = np.uint64(0), 0
    for read in range(len(ids)):
        chunk = np.uint32(ids[read])
        if is_whole[chunk]:
            new_ids[written] = numbers[chunk]
        else:
            first, count = bounds[chunk], bounds[chunk + 1] - bounds[chunk]
            is_whole[chunk] = count == 0
            for piece in range(max(count, 1)):
                token = pieces[first + piece] if count else ids[read]
                if numbers[token] < 0:
                    numbers[token], old[known], known = known, token, known + 1
                written += np.uint64(piece > 0)
                new_ids[written] = numbers[token]
        new_spaces[written], new_breaks[written] = spaces[read], breaks[read]
        written += np.uint64(1)
    return new_ids, new_spaces, new_breaks, old[:known]
