"""The one way to write a user's file. It appears whole or not at all, and only replaces what may be lost."""

import filecmp
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dsmcore._base.runtime import warn
from dsmcore.errors import DsmError
from dsmcore.io.drafts import Draft, draft_of, is_stream
from dsmcore.io.inputs import inputs

_STORE_SIGNS = "format.json", "objects"
_STORE_ENTRIES = *_STORE_SIGNS, "names", "drafts", "sources", "sweeps"


@contextmanager
def drafted(path: str | os.PathLike[str], *, named: bool = True) -> Iterator[Path]:
    """A draft to write in place of `path`, with the same suffixes. It becomes `path` if all goes well.

    A path that the user has not `named`, such as a default, must be free.
    """
    target = Path(path).expanduser()
    if not named:
        _check_default(target)
    with drafted_together({target: named}) as (draft,):
        yield draft


@contextmanager
def drafted_together(replaceable: Mapping[Path, bool]) -> Iterator[list[Path]]:
    """A draft for each path, which maps to whether a file there may be replaced. All appear, or none."""
    first = next(iter(replaceable))
    with _explained(first), ExitStack() as stack:
        for target in replaceable:
            check_target(target)
            if len(replaceable) > 1 and is_stream(target):
                raise DsmError(f"This writes several files, so {target} cannot be a pipe. Name a file.")
        drafts = [stack.enter_context(draft_of(target)) for target in replaceable]
        yield [draft.path for draft in drafts]
        for draft in drafts:
            check_target(draft.target)  # More may have been read since.
            _check_nothing_is_lost(draft, replaceable[draft.target])
        for draft in drafts:
            draft.finish()
    if model := _gaining_model(first):
        warn(f"{first} lies in the corpus of {model!r}. Move it, or the next build will read it.")


@contextmanager
def folder_for_outputs(path: Path) -> Iterator[None]:
    """Make the folder if it is missing, and take it back if nothing is written to it."""
    is_new = not os.path.isdir(path)  # noqa: PTH112 (a name may be too long for a path)
    with _explained(path):
        path.mkdir(exist_ok=True)
    try:
        yield
    finally:
        if is_new and not any(path.iterdir()):
            path.rmdir()


def check_target(path: Path) -> None:
    """Refuse a path that no output may take. Call it before long work, to spare the user the wait."""
    with _explained(path):
        if path.is_dir():
            raise DsmError(f"Cannot write {path}: it is a folder. Name a file.")
        if store := _store_of(path):
            raise DsmError(f"{path} is part of the store {store}. Name a file outside it.")
        if not path.is_file():
            return
        if any(file.exists() and file.samefile(path) for file in inputs().files):
            raise DsmError(f"The result would replace {path}, which it is made from. Name another file.")
        for model in inputs().models:
            if model.include(path):
                raise _origin_error(path, model.name)


def _check_default(path: Path) -> None:
    check_target(path)
    if os.path.lexists(path):
        raise DsmError(f"{path} exists already. Name the file to write: this one to replace it, or another.")
    if model := _gaining_model(path):
        raise DsmError(f"{path} would become part of the corpus of {model!r}. Name a file outside it.")


def _check_nothing_is_lost(draft: Draft, replaceable: bool) -> None:
    path = draft.target
    if not path.is_file() or filecmp.cmp(path, draft.path, shallow=False):
        return
    if not replaceable:
        raise DsmError(
            f"The result would replace {path}, which you did not name, so nothing was written. "
            "Move that file, or write under another name."
        )
    for model in inputs().models:
        if model.have_content_of(path):
            raise _origin_error(path, model.name)


def _origin_error(path: Path, model: str) -> DsmError:
    return DsmError(f"The result would replace {path}, which {model!r} is built from. Name another file.")


def _gaining_model(path: Path) -> str | None:
    return next((model.name for model in inputs().models if model.would_gain(path)), None)


def _store_of(path: Path) -> Path | None:
    """Any store, open or not. Other files in a store's folder are the user's."""
    for place in path.absolute(), Path(os.path.realpath(path)):
        for entry in () if ".." in place.parts else (place, *place.parents):
            root = entry.parent
            if entry.name in _STORE_ENTRIES and all((root / name).exists() for name in _STORE_SIGNS):
                return root
    return None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader has seen enough.
        raise
    except OSError as error:
        raise DsmError(f"Cannot write {path}: {error.strerror or error}.") from error
