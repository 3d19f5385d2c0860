"""A file that is written aside, and takes its place only when it is whole."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class Draft:
    """Write to `path`, which has the target's suffixes, and then call `finish`."""

    def __init__(self, target: Path) -> None:
        self.target, self._streamed = target, is_stream(target)
        self._place = Path(os.path.realpath(target))  # A link stays, and what it leads to is written.
        folder = Path(tempfile.gettempdir()) if self._streamed else self._place.parent
        self.path = folder / f".{os.urandom(4).hex()}-{target.name[-50:]}"

    def begin(self) -> None:
        """What replaces a private file is private from the start."""
        try:
            self.target.stat()
            mode = 0o600
        except FileNotFoundError:
            mode = 0o666
        self.path.touch(mode, exist_ok=False)

    def finish(self) -> None:
        if self._streamed:
            return self._pour()
        if self._place.exists():
            with suppress(OSError, AttributeError):  # Not every system, or user, can set a group.
                os.chown(self.path, -1, self._place.stat().st_gid)
            with suppress(PermissionError):  # FAT has no modes.
                shutil.copymode(self._place, self.path)
        self.path.replace(self._place)
        return None

    def _pour(self) -> None:
        """Opened anew, a file that standard output goes to would have a second position to write at."""
        sink = os.dup(sys.stdout.fileno()) if is_standard_output(self.target) else self.target
        with open(sink, "ab") as stream, self.path.open("rb") as content:  # noqa: PTH123
            shutil.copyfileobj(content, stream)


@contextmanager
def draft_of(target: Path) -> Iterator[Draft]:
    """A draft that is removed unless it is finished. For a user's file, see `outputs.drafted`."""
    draft = Draft(target)
    try:
        draft.begin()
        yield draft
    finally:
        if os.path.lexists(draft.path):
            draft.path.unlink()


def is_stream(path: Path) -> bool:
    """A pipe, a device or a file that the shell holds open is written into, and never replaced."""
    held_open = path.is_relative_to("/dev/fd") or path == Path("/dev/stderr") or is_standard_output(path)
    return held_open or (path.exists() and not path.is_file() and not path.is_dir())


def is_standard_output(path: str | os.PathLike[str]) -> bool:
    try:
        return os.path.samestat(Path(path).stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError, AttributeError):  # There is no such file, or no real standard output.
        return False
