"""How much memory the current work may take."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from attrs import frozen


@frozen
class Budget:
    """A size in bytes, and the folder for what does not fit."""

    size: int = sys.maxsize
    folder: Path | None = None


_UNLIMITED = Budget()
_budget: ContextVar[Budget] = ContextVar("budget", default=_UNLIMITED)


def budget() -> Budget:
    return _budget.get()


@contextmanager
def spending(allowed: Budget) -> Iterator[None]:
    token = _budget.set(allowed)
    try:
        yield
    finally:
        _budget.reset(token)
