"""Reading `king - man + woman`."""

import re

from dsmcore import Model
from dsmcore.errors import DsmError

_SIGNS = {"+": 1.0, "-": -1.0, "−": -1.0, "–": -1.0}
_FACTOR = re.compile(r"(\d{1,9}(?:\.\d*)?|\.\d+) ?\* ?(.+)")


def parse(model: Model, expression: str) -> list[tuple[str, float]]:
    """Each word with its signed factor."""
    weighted, words, sign = [], list[str](), None
    for token in (part for chunk in expression.split() for part in _split(model, chunk)):
        if token not in _SIGNS:
            words.append(token)
            continue
        if words:
            weighted.append(_weighted(model, " ".join(words), sign or 1.0))
        elif sign:
            raise DsmError(f"Two signs follow each other in {expression!r}.")
        words, sign = [], _SIGNS[token]
    if not words:
        raise DsmError(f"A word is missing in {expression!r}. Write, for example, king - man + woman.")
    return [*weighted, _weighted(model, " ".join(words), sign or 1.0)]


def written(weighted: list[tuple[str, float]]) -> str:
    parts = (f"{'-' if w < 0 else '+'} {'' if abs(w) == 1 else f'{abs(w):g}*'}{word}" for word, w in weighted)
    return " ".join(parts).removeprefix("+ ")


def _split(model: Model, chunk: str) -> list[str]:
    """Split at the operators. A hyphen is part of a word, so `well-known` is never `well - known`."""
    if chunk in _SIGNS or chunk in model:
        return [chunk]
    if chunk[0] in _SIGNS and chunk[1] not in _SIGNS:
        return [chunk[0], *_split(model, chunk[1:])]
    if not re.search("[+−]", chunk):
        return [chunk]
    pieces = filter(None, re.split("([+−])", chunk))
    return [part for p in pieces for part in ([p] if p in model else re.split("(-)", p)) if part]


def _weighted(model: Model, operand: str, sign: float) -> tuple[str, float]:
    factor = None if operand in model else _FACTOR.fullmatch(operand)
    return (factor[2], sign * float(factor[1])) if factor else (operand, sign)
