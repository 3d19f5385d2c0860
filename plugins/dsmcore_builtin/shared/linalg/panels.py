"""Sparse cells times a panel: a dense matrix of 64 float32 columns, one row of which fits the registers.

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
_CACHE_LINE = 64
_AHEAD = 8  # How many rows early to ask for cells: each row's run starts somewhere new in memory.


def new_panel(rows: int) -> Singles:
    """A panel of zeros whose rows start on cache lines."""
    raw = zeros((rows * WIDTH * 4 + _CACHE_LINE,), np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + rows * WIDTH * 4].view(np.float32).reshape(rows, WIDTH)


# A panel's row as one LLVM vector, which LLVM splits over whatever registers the processor has.
# Written as a loop, the running sum would go through memory at every cell.
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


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
        return builder.load(_address(context, builder, signature, arguments, _VECTOR), align=4)

    return _ROW(panel, row), emit


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, panel: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, _VECTOR), align=4)

    return types.void(panel, row, value), emit


@intrinsic  # type: ignore[untyped-decorator]
def _add_multiple(_: Any, total: Any, factor: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, factor, row = arguments
        first = builder.insert_element(_VECTOR(None), factor, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, shape, f"llvm.fmuladd.v{WIDTH}f32")
        return builder.call(fused, [spread, row, total])

    return _ROW(total, types.float32, row), emit


@kernel
def gather(
    starts: Integers, stops: Integers, indices: Integers, data: Singles, x: Singles, out: Singles
) -> None:
    """`out += A @ x`, where row i of A is the cells from `starts[i]` to `stops[i]`."""
    for row in range(len(starts)):
        soon = starts[min(row + _AHEAD, len(starts) - 1)]
        for cell in (soon + 0, soon + 16, soon + 32):
            prefetch(indices, cell)
            prefetch(data, cell)
        total = _load(out, row)
        for cell in range(np.uint64(starts[row]), np.uint64(stops[row])):
            total = _add_multiple(total, data[cell], _load(x, indices[cell]))
        _store(out, row, total)


@kernel
def scatter(
    starts: Integers, stops: Integers, indices: Integers, data: Singles, x: Singles, out: Singles
) -> None:
    """`out += A.T @ x`, for the same A as in `gather`."""
    for row in range(len(starts)):
        soon = starts[min(row + _AHEAD, len(starts) - 1)]
        for cell in (soon + 0, soon + 16, soon + 32):
            prefetch(indices, cell)
            prefetch(data, cell)
        source = _load(x, row)
        for cell in range(np.uint64(starts[row]), np.uint64(stops[row])):
            column = indices[cell]
            _store(out, column, _add_multiple(_load(out, column), data[cell], source))


@kernel
def tally(indices: Integers, columns: int) -> Integers:
    """Count the cells of each column, without the int64 copy that `np.bincount` makes."""
    counts = np.zeros(columns, np.int64)
    for column in indices:
        counts[np.uint64(column)] += 1
    return counts


@kernel
def cut(indptr: Integers, indices: Integers, edges: Integers, first: int, stop: int, out: Integers) -> None:
    """For some rows, set `out[band, row]` to the row's first cell at or beyond column `edges[band]`."""
    for row in range(first, stop):
        cell = indptr[row]
        for band in range(len(edges)):
            while cell < indptr[row + 1] and indices[cell] < edges[band]:
                cell += 1
            out[band, row] = cell
