"""Decimal text to float32, several times faster than numpy's `loadtxt` and free of the GIL."""

import numpy as np

from dsmcore.toolkit import Array, kernel

_POWERS = np.array([float(10**power) for power in range(80)])
_NEWLINE, _TAB, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _CAPITAL_E = b"\n\t +-.09eE"


@kernel
def parse_rows(text: Array, out: Array, plain: Array) -> None:
    """Fill a row of `out` from each line, and set `plain` where it holds just that many finite decimals.

    `text` ends with a line end.
    """
    at = 0
    for row in range(len(out)):
        filled, sound = 0, True
        while text[at] != _NEWLINE:
            if not sound or text[at] == _SPACE or text[at] == _TAB:
                at += 1
                continue
            value, at = _decimal(text, at)
            sound = abs(value) < 3.4e38 and filled < out.shape[1] and text[at] <= _SPACE
            if sound:
                out[row, filled] = value
                filled += 1
        plain[row] = sound and filled == out.shape[1]
        at += 1


@kernel
def _decimal(text: Array, at: int) -> tuple[float, int]:
    """The number that starts here, or NaN, and where it ends."""
    sign, at = _sign(text, at)
    whole, digits, at = _digits(text, at, 0.0)
    power = 0.0
    if text[at] == _POINT:
        whole, places, at = _digits(text, at + 1, whole)
        digits, power = digits + places, -places
    if digits and (text[at] == _E or text[at] == _CAPITAL_E):
        direction, at = _sign(text, at + 1)
        exponent, digits, at = _digits(text, at, 0.0)
        power += direction * exponent
    if not digits or abs(power) >= len(_POWERS):
        return np.nan, at
    scale = _POWERS[int(abs(power))]
    return sign * (whole / scale if power < 0 else whole * scale), at


@kernel
def _sign(text: Array, at: int) -> tuple[float, int]:
    negative = int(text[at] == _MINUS)
    return 1.0 - 2 * negative, at + negative + int(text[at] == _PLUS)


@kernel
def _digits(text: Array, start: int, number: float) -> tuple[float, int, int]:
    """`number` with the digits from `start` appended, how many they are, and where they end."""
    at = start
    while _ZERO <= text[at] <= _NINE:
        number = number * 10 + (text[at] - _ZERO)
        at += 1
    return number, at - start, at
