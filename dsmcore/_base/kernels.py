"""Compiled loops. Importing this loads numba, so import a module of kernels only where it computes."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import event
from numba.extending import intrinsic

from dsmcore._base.runtime import observer

F = TypeVar("F", bound=Callable[..., Any])
_HERE = Path(__file__)
_SHARED = (
    f"_{zlib.crc32(_HERE.read_bytes() + (_HERE.parents[1] / 'data/counting/kernels.py').read_bytes()):08x}"
)
"""A checksum of the two modules that other kernels inline. Numba watches only a kernel's own file."""


def kernel(function: F) -> F:
    """A decorator that compiles a function of arrays and numbers with numba, on its first call.

    The machine code is kept between runs. A kernel checks no bounds, and releases the GIL, so `parallel`
    spreads it over the cores. Keep kernels in a module that is imported only where it computes.
    It compiles much sooner if it is given its arrays, and calls no function of numpy that makes one.
    """
    function.__qualname__ += _SHARED  # It names the cache's file.
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # With no folder to write to, each run compiles.
        compiled.enable_caching()
    return cast(F, compiled)


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel, start loading `array.flat[index]` into the processor's cache, ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, number(0), number(3), number(1)])  # To read, into every cache, as data.

    return types.void(array, index), generate


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause of a first run. Numba fires the event only when its cache has no answer."""

    told = False

    def on_start(self, _: object) -> None:
        if not self.told:
            self.told = True
            observer().noted("Compiling the fast loops for this machine. Later runs skip this.")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
