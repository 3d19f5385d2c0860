"""Compiled loops. Importing this loads numba, so import a module of kernels only where it computes."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from dsmcore.runtime import observer

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first use and keep the machine code between runs.

    A kernel releases the GIL, so `dsmcore.runtime.parallel` spreads it over the cores.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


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
