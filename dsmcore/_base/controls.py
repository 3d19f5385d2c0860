"""Escaping the control characters in users' text, so that it cannot steer a terminal."""

_DIRECTION_MARKS = 0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x2070)
CONTROLS = *range(10), *range(11, 32), *range(127, 160), 0x2028, 0x2029, *_DIRECTION_MARKS
"""The characters that steer a terminal or reorder a line. Joiners are part of spelling, and are not here."""
_SPELLED_OUT = {code: repr(chr(code))[1:-1] for code in CONTROLS}


def spelled_out(text: str) -> str:
    """The text with each control character written as its escape."""
    return text.translate(_SPELLED_OUT)
