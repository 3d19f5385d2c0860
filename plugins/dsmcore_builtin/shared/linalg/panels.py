"""Sparse cells times a panel: a dense matrix of 64 float32 columns, one row of which fits the registers.

The products wait for the panel's rows to come from the cache, so they are twice as fast in half precision.
That means the upper 16 bits of each float32 (bfloat16), which any processor widens with a shift.

The intrinsics share a file with their kernels because numba's cache watches only a kernel's own file.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from dsmcore.toolkit import kernel, prefetch, zeros
from dsmcore_builtin.shared.linalg.types import Integers, Singles

WIDTH = 64
HALF = WIDTH // 2
_CACHE_LINE = 64
_AHEAD = 16  # How many cells early to ask for a row of the panel.


def new_panel(rows: int, width: int = WIDTH) -> Singles:
    """A panel of zeros whose rows start on cache lines."""
    raw = zeros((rows * width * 4 + _CACHE_LINE,), np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + rows * width * 4].view(np.float32).reshape(rows, width)


def new_columns(cells: int) -> Integers:
    """Room for the cells' columns, and for `gather` to look ahead: a check at each cell costs a tenth."""
    return zeros((cells + _AHEAD,), np.uint16)[:cells]


def halve(x: Singles, out: Integers) -> None:
    """Write rows of a panel in half precision: each 32 bits hold a number from either half of the row.

    The upper number is read with the lower as its last digits. So it is cut off, and not rounded.
    """
    upper, lower = np.hsplit(x.view(np.uint32), 2)
    np.bitwise_or(upper & 0xFFFF0000, (lower + 0x8000) >> 16, out=out)


# A panel's row as one LLVM vector, which LLVM splits over whatever registers the processor has.
# Written as a loop, the running sum would go through memory at every cell.
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_WORD = ir.IntType(32)
_PAIRS = ir.VectorType(_WORD, HALF)


class _Row(types.Type):  # type: ignore[misc]
    pass


_ROW = _Row("PanelRow")
register_model(_Row)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, item: Any) -> Any:
    """The place of `array[index]`, for the first two arguments, as a pointer to `item`."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, item.as_pointer()), [index])


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, panel: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if panel.dtype == types.float32:
            return builder.load(_address(context, builder, signature, arguments, _VECTOR), align=4)
        pairs = builder.load(_address(context, builder, signature, arguments, _PAIRS), align=4)
        in_order = ir.VectorType(_WORD, WIDTH)(list(range(WIDTH)))
        widened = builder.shuffle_vector(pairs, builder.shl(pairs, _PAIRS([16] * HALF)), in_order)
        return builder.bitcast(widened, _VECTOR)

    return _ROW(panel, row), emit


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, panel: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, _VECTOR), align=4)

    return types.void(panel, row, value), emit


@intrinsic  # type: ignore[untyped-decorator]
def _add_multiple(_: Any, total: Any, factor: Any, row: Any) -> Any:
    """`total + factor * row`, where `factor` is the bits of a number in single or in half precision."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, bits, row = arguments
        if bits.type != _WORD:
            bits = builder.shl(builder.zext(bits, _WORD), _WORD(16))
        first = builder.insert_element(_VECTOR(None), builder.bitcast(bits, ir.FloatType()), _WORD(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(_WORD, WIDTH)(None))
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, shape, f"llvm.fmuladd.v{WIDTH}f32")
        return builder.call(fused, [spread, row, total])

    return _ROW(total, factor, row), emit


@kernel
def gather(offsets: Integers, columns: Integers, data: Integers, x: Singles | Integers, out: Singles) -> None:
    """`out += A @ x`, where row i of A is the cells from `offsets[i]` to `offsets[i + 1]`.

    It reads a little beyond the end of `columns`, which must therefore be a part of `new_columns`.
    """
    for row in range(len(out)):
        total = _load(out, row)
        for cell in range(offsets[row], offsets[row + 1]):
            soon = columns[cell + np.uint64(_AHEAD)] * x.shape[1]
            prefetch(x, soon)
            prefetch(x, soon + x.shape[1] // 2)
            total = _add_multiple(total, data[cell], _load(x, columns[cell]))
        _store(out, row, total)


@kernel
def scatter(offsets: Integers, columns: Integers, data: Integers, x: Singles, out: Singles) -> None:
    """`out += A.T @ x`, for the same A as in `gather`."""
    for row in range(len(x)):
        source = _load(x, row)
        for cell in range(offsets[row], offsets[row + 1]):
            column = columns[cell]
            _store(out, column, _add_multiple(_load(out, column), data[cell], source))


@kernel
def take_band(
    cursors: Integers,
    stops: Integers,
    indices: Integers,
    bits: Integers,
    first: int,
    stop: int,
    offsets: Integers,
    columns: Integers,
    values: Integers,
) -> None:
    """Copy the cells of the columns from `first` to `stop`, at which the rows' `cursors` stand, and move on.

    `bits` are the cells' float32 values. They are rounded if `values` has 16 bits.
    """
    one, place, dropped = np.uint64(1), np.uint64(0), 32 - 8 * values.itemsize
    for row in range(len(cursors)):
        cell, end = cursors[row], stops[row]
        while cell < end and indices[cell] < stop:
            columns[place] = indices[cell] - first
            values[place] = (bits[cell] + (1 << dropped >> 1)) >> dropped
            cell += one
            place += one
        cursors[row], offsets[row + 1] = cell, place


@kernel
def transpose(
    offsets: Integers, columns: Integers, data: Integers, places: Integers, rows: Integers, values: Integers
) -> None:
    """Write the same cells column by column. `places` must be zeros, and become the columns' offsets."""
    for column in columns:
        places[column + 1] += 1
    start = 0
    for column in range(1, len(places)):
        start, places[column] = start + places[column], start
    ends = places[1:]
    for row in range(len(offsets) - 1):
        for cell in range(offsets[row], offsets[row + 1]):
            place = ends[columns[cell]]
            rows[place], values[place], ends[columns[cell]] = row, data[cell], place + 1
