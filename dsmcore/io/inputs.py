"""What the running command has read, gathered so that its outputs can spare it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import ParamSpec, Protocol, TypeVar

from attrs import Factory, frozen

P = ParamSpec("P")
R = TypeVar("R")


class InputFiles(Protocol):
    """The files that one model was built from."""

    @property
    def name(self) -> str:
        """The model's name."""

    def include(self, path: Path) -> bool:
        """Whether this existing file is one of them, even if it has been edited since."""

    def have_content_of(self, path: Path) -> bool:
        """Whether this existing file has the bytes of one of them, wherever it lies."""

    def would_gain(self, path: Path) -> bool:
        """Whether the next build would read a file in this place as part of the corpus."""


@frozen
class Inputs:
    """What a command has read. `readable` adds each file, and `load` each model."""

    files: set[Path] = Factory(set)
    models: set[InputFiles] = Factory(set)
    announced: set[Path] = Factory(set)
    """The files whose encoding the user has been told."""


_inputs: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def inputs() -> Inputs:
    """What the running command has read. Outside a command, nothing is kept."""
    return _inputs.get() or Inputs()


@contextmanager
def gathering(found: Inputs) -> Iterator[None]:
    """Make `found` the inputs of the work inside."""
    token = _inputs.set(found)
    try:
        yield
    finally:
        _inputs.reset(token)


def sparing_inputs(function: Callable[P, R]) -> Callable[P, R]:
    """Run a function as a command, whose outputs never replace what it or a calling command has read."""

    @wraps(function)
    def command(*arguments: P.args, **keywords: P.kwargs) -> R:
        with gathering(inputs()):
            return function(*arguments, **keywords)

    return command
