"""Errors meant for a user. Each says what is wrong, where, and what to do."""

import importlib
from collections.abc import Iterable
from types import ModuleType


class DsmError(Exception):
    """The base of every error that a user can put right."""


class DsmWarning(UserWarning):
    """The work went on, but perhaps not as the user expected."""


class SpecError(DsmError):
    """A spec cannot be built. `faults` has a message for each thing that is wrong with it."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return self.faults[0]
        return "\n  ".join([f"The spec has {len(self.faults)} faults:", *self.faults])


class InputError(DsmError):
    """A fault in one of the user's files: its `path`, the `line` if one is known, and the `problem`."""

    def __init__(self, path: object, line: int | None, problem: str) -> None:
        super().__init__(path, line, problem)
        self.path, self.line, self.problem = path, line, problem

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.problem}"


class NoTextError(InputError):
    """A file is sound, but plainly holds no text. Among other files, it is passed over and named."""


class StoreError(DsmError):
    """The store lacks something, or cannot be read or written."""


class ClusterError(DsmError):
    """A scheduler or a worker cannot do its part."""


class UnknownWordError(DsmError, KeyError):
    """A model has no such word."""

    __str__ = Exception.__str__  # KeyError would print the message in quotes.


def did_you_mean(word: str, options: Iterable[str], count: int = 1) -> str:
    """A sentence that suggests the `count` options closest to `word`, or "" if none is close.

    It starts with a space, ready to be appended to a message.
    """
    from difflib import get_close_matches

    near = [option for option in options if abs(len(option) - len(word)) <= max(3, len(word))]
    close = get_close_matches(word[:100].lower(), near, count, cutoff=0.65)
    return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""


def require(module: str, extra: str) -> ModuleType:
    """Import and return an optional module, or raise a DsmError that names the `extra` to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DsmError(f"This needs {module} ({error}). {install_hint(extra)}") from error


def install_hint(extra: str) -> str:
    """The sentence that says how to install one of dsmcore's extras."""
    return f"In dsmcore's folder, run: pip install '.[{extra}]'"
