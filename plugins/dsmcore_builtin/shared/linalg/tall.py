"""Products of tall dense matrices, cut into the same strips however many threads there are."""

import numpy as np

from dsmcore.toolkit import parallel
from dsmcore_builtin.shared.linalg.types import Doubles, Floats, Singles

STRIP = 2048


def strips(rows: int) -> list[slice]:
    """Consecutive runs of rows, each small enough for the cache."""
    return [slice(start, min(start + STRIP, rows)) for start in range(0, rows, STRIP)]


def inner(x: Singles, y: Singles) -> Doubles:
    """`x.T @ y`."""
    total = np.zeros((x.shape[1], y.shape[1]))
    for part in parallel(lambda strip: y[strip].T @ x[strip], strips(len(x))):
        total += part.T
    return total


def gram(x: Singles) -> Doubles:
    """`x.T @ x` in double precision, since it squares the condition number."""

    def part(strip: slice) -> Doubles:
        doubles = x[strip].astype(np.float64)
        return doubles.T @ doubles

    return sum(parallel(part, strips(len(x))), np.zeros((x.shape[1], x.shape[1])))


def copy(x: Singles, out: Singles) -> None:
    """`out[:] = x`."""
    list(parallel(lambda strip: np.copyto(out[strip], x[strip]), strips(len(x))))


def multiply(x: Singles, small: Floats, out: Singles) -> None:
    """`out[:] = x @ small`, where `out` may overlap `x`."""
    factor = small.astype(np.float32)

    def part(strip: slice) -> None:
        out[strip] = x[strip] @ factor

    list(parallel(part, strips(len(x))))


def subtract(x: Singles, small: Floats, out: Singles) -> None:
    """`out -= x @ small`."""
    factor = small.astype(np.float32)

    def part(strip: slice) -> None:
        out[strip] -= x[strip] @ factor

    list(parallel(part, strips(len(x))))
