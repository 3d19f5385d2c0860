"""Files written for the user: each appears whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dsmcore.errors import DsmError


@contextmanager
def drafted(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write in place of `path`, with the same suffixes. It replaces `path` if all goes well."""
    target = Path(path).expanduser()
    draft = target.parent / f".{os.urandom(4).hex()}-{target.name[-100:]}"
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        raise DsmError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()
