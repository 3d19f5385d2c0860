"""Entries for `Stage.environment`: ways to tell which library, data or tables a stage computes with.

Content changes only when a result may, so it is the better choice wherever it is quick to get.
"""

import hashlib
import sys
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.io.sources import find_sources


def library_versions(*distributions: str) -> dict[str, str]:
    """The version of each of these libraries that is installed, under the name that pip knows it by."""
    return {name: version for name in distributions if (version := _version(name))}


def content_digest(path: Path) -> str:
    """A digest of a file's bytes, or of a folder's files and their names, wherever it lies."""
    sources = find_sources([path], ignore=path.absolute().rglob("__pycache__"))
    return digest_of(f"{source.name * path.is_dir()} {source.digest}".encode() for source in sources)


def random_stream(draw: Callable[[np.random.Generator], Any]) -> dict[str, str]:
    """An entry for `Stage.environment` that changes if `draw(generator)` gives other numbers.

    Numpy's generators may do so in a new release. `draw` should call what the stage calls.
    """
    numbers = np.asarray(draw(np.random.default_rng(0)))
    # Single precision leaves out the last digits, in which processors differ.
    return {"random numbers": digest_of([numbers.astype("<f4").tobytes()])}


def python_unicode() -> dict[str, str]:
    """The tables by which Python lowers case, composes accents and tells letters from punctuation."""
    return {"Unicode": unicodedata.unidata_version}


def regex_classes(*classes: str) -> dict[str, str]:
    """An entry for `Stage.environment` that changes with the characters in these `regex` classes.

    The package has Unicode tables of its own.
    """
    return {"regex classes": _members(classes)}


def digest_of(parts: Iterable[bytes]) -> str:
    """A digest of several byte strings: 16 hexadecimal digits, short enough for a table to show."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def every_character() -> str:
    """A string of all Unicode code points, in order."""
    return np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


@cache
def _members(classes: tuple[str, ...]) -> str:
    import regex

    every = every_character()
    return digest_of(str([run.span() for run in regex.finditer(f"{c}+", every)]).encode() for c in classes)


@cache  # An upgrade does not reach a process that has already imported the library.
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
