"""Ctrl-C ends a command with one line, whichever library it lands in."""

import _thread
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

_RETRY_SECONDS = 0.02
_raised = 0


@contextmanager
def handling_interrupts() -> Iterator[None]:
    """Handle Ctrl-C while the program runs. Afterwards, Ctrl-C simply ends the process."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # A background job ignores it.
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _unraisable
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def undisguised() -> Iterator[None]:
    """Raise KeyboardInterrupt in place of the error that an interrupted import or compiled loop gave."""
    before = _raised
    try:
        yield
    except Exception as error:
        if _raised > before:
            raise KeyboardInterrupt from error
        raise


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt, or put it off inside LLVM's callbacks, which an exception would crash."""
    global _raised
    if frame and any(
        str(own.f_globals.get("__name__")).startswith("llvmlite") for own, _ in walk_stack(frame)
    ):
        return _interrupt_soon()
    _raised += 1
    raise KeyboardInterrupt


def _unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """Repeat an interrupt that landed in a finaliser or a callback, where Python would only print it."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        _interrupt_soon()
    elif not _raised:  # What an interrupt left half made may fail as it is cleared away.
        sys.__unraisablehook__(lost)


def _interrupt_soon() -> None:
    def wait_and_interrupt() -> None:
        time.sleep(_RETRY_SECONDS)
        _thread.interrupt_main()

    _thread.start_new_thread(wait_and_interrupt, ())  # `threading` takes locks, which a handler must not.
