"""Steps of gradient descent on skip-gram's loss, for four bundles at a time.

A bundle is a word with up to four features that it was seen with. The four bundles share their noise
features, so nearly all the arithmetic is on rows that are in the cache already.

The intrinsics share a file with their kernel because numba's cache watches only a kernel's own file.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from dsmcore.toolkit import Array, kernel, prefetch

LANES = 16
"""A row's length must be a multiple of this, which is also a cache line."""
WORD, SIZE, NOISE, FEATURES = 0, 1, 2, 3
"""A bundle's columns: its word, its number of features, for how many pairs it meets noise, and 4 features."""
SHARED = 8
"""How many noise features a step has."""

_STEPS, _REACH = 128, 12
_CHANCES = 1 / (1 + np.exp(-np.linspace(-_REACH, _REACH, 2 * _REACH * _STEPS + 1, dtype=np.float32)))
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_inlined = register_jitable(_nrt=False, forceinline=True)


def _rows(context: Any, builder: Any, kind: Any, table: Any, rows: list[Any]) -> tuple[list[Any], Any]:
    """Pointers to the starts of rows, and how many vectors a row has."""
    array = context.make_array(kind)(context, builder, table)
    width = builder.extract_value(array.shape, 1)
    starts = (builder.gep(array.data, [builder.mul(builder.sext(row, width.type), width)]) for row in rows)
    pointers = [builder.bitcast(start, _VECTOR.as_pointer()) for start in starts]
    return pointers, builder.udiv(width, width.type(LANES))


def _call(builder: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, arguments, fastmath=["reassoc"] if "reduce" in name else [])


@intrinsic  # type: ignore[untyped-decorator]
def _dots(_: Any, x: Any, row: Any, y: Any, rows: Any) -> Any:
    """`y[rows] @ x[row]`, as a tuple."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        [own], length = _rows(context, builder, x, arguments[0], [arguments[1]])
        others, _ = _rows(context, builder, y, arguments[2], cgutils.unpack_tuple(builder, arguments[3]))
        totals = [cgutils.alloca_once_value(builder, _VECTOR(None)) for _ in others]
        with cgutils.for_range(builder, length) as loop:
            left = builder.load(builder.gep(own, [loop.index]), align=4)
            for other, total in zip(others, totals, strict=True):
                right = builder.load(builder.gep(other, [loop.index]), align=4)
                builder.store(_call(builder, "fmuladd", _VECTOR, [left, right, builder.load(total)]), total)
        zero = ir.FloatType()(-0.0)
        sums = [_call(builder, "vector.reduce.fadd", zero.type, [zero, builder.load(t)]) for t in totals]
        return context.make_tuple(builder, signature.return_type, sums)

    return types.UniTuple(types.float32, len(rows))(x, row, y, rows), emit


@intrinsic  # type: ignore[untyped-decorator]
def _add(_: Any, x: Any, row: Any, y: Any, rows: Any, factors: Any) -> Any:
    """`x[row] += factors @ y[rows]`, where `rows` and `factors` are tuples."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        [own], length = _rows(context, builder, x, arguments[0], [arguments[1]])
        others, _ = _rows(context, builder, y, arguments[2], cgutils.unpack_tuple(builder, arguments[3]))
        word = ir.IntType(32)
        firsts = (
            builder.insert_element(_VECTOR(None), factor, word(0))
            for factor in cgutils.unpack_tuple(builder, arguments[4])
        )
        spread = [builder.shuffle_vector(first, first, ir.VectorType(word, LANES)(None)) for first in firsts]
        with cgutils.for_range(builder, length) as loop:
            place = builder.gep(own, [loop.index])
            total = builder.load(place, align=4)
            for other, factor in zip(others, spread, strict=True):
                right = builder.load(builder.gep(other, [loop.index]), align=4)
                total = _call(builder, "fmuladd", _VECTOR, [factor, right, total])
            builder.store(total, place, align=4)

    return types.void(x, row, y, rows, factors), emit


@_inlined  # type: ignore[untyped-decorator]
def _chance(score: float) -> float:
    """The logistic function, from a table."""
    place = int(score * np.float32(_STEPS) + np.float32(_REACH * _STEPS + 0.5))
    return _CHANCES[np.uint64(min(max(place, 0), len(_CHANCES) - 1))]  # type: ignore[no-any-return]


@_inlined  # type: ignore[untyped-decorator]
def _across(table: Array, row: int, column: int) -> tuple[Any, Any, Any, Any]:
    return table[row, column], table[row, column + 1], table[row, column + 2], table[row, column + 3]


@_inlined  # type: ignore[untyped-decorator]
def _down(table: Array, row: int, column: int) -> tuple[Any, Any, Any, Any]:
    return table[row, column], table[row + 1, column], table[row + 2, column], table[row + 3, column]


@_inlined  # type: ignore[untyped-decorator]
def _fetch(table: Array, row: int) -> None:
    for line in range(table.shape[1] // LANES):
        prefetch(table, row * table.shape[1] + line * LANES)


@kernel
def descend(
    words: Array,
    features: Array,
    bundles: Array,
    noise: Array,
    rate: float,
    noise_weight: float,
    before: Array,
    pushes: Array,
) -> None:
    """Take a step for each four bundles. Those from row i on share the noise features from `noise[i]` on.

    A seen pair has the loss −log σ(w·f), and a pair with noise −log σ(−w·f) times `noise_weight` times the
    bundle's `NOISE`. `before` is room for four rows of `words`, and `pushes` for `SHARED` by four numbers.
    The rows of the next step are fetched bit by bit, so that waiting for memory overlaps with arithmetic.
    """
    four, last = (0, 1, 2, 3), len(bundles) - 1
    pull, push = np.float32(rate), np.float32(-rate * noise_weight)
    for first in range(0, len(bundles), 4):
        for i in range(4):
            word = np.uint64(bundles[first + i, WORD])
            for place in range(np.uint64(words.shape[1])):
                before[i, place] = words[word, place]
        for k in range(SHARED):
            _fetch(features, bundles[min(first + 4 + k % 4, last), FEATURES + k // 4])
            scores = _dots(features, noise[first + k], before, four)
            for i in range(4):
                pushes[k, i] = push * np.float32(bundles[first + i, NOISE]) * _chance(scores[i])
        for i in range(4):
            word, seen = np.uint64(bundles[first + i, WORD]), _across(bundles, first + i, FEATURES)
            soon = min(first + 4 + i, last)
            _fetch(words, bundles[soon, WORD])
            a, b, c, d = _dots(before, i, features, seen)
            size = bundles[first + i, SIZE]
            pulls = (
                pull * _chance(-a) * np.float32(size > 0),
                pull * _chance(-b) * np.float32(size > 1),
                pull * _chance(-c) * np.float32(size > 2),
                pull * _chance(-d) * np.float32(size > 3),
            )
            _add(words, word, features, seen, pulls)
            for j in range(4):
                _add(features, seen[j], before, (i,), (pulls[j],))
            _fetch(features, noise[soon + SHARED - 4])
            for k in range(0, SHARED, 4):
                at = first + k
                some = noise[at], noise[at + 1], noise[at + 2], noise[at + 3]
                _add(words, word, features, some, _down(pushes, k, i))
        for k in range(SHARED):
            _fetch(features, bundles[min(first + 4 + k % 4, last), FEATURES + 2 + k // 4])
            _add(features, noise[first + k], before, four, _across(pushes, k, 0))
