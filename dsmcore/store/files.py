"""Every write to a store goes through here: write aside, sync, then rename."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.errors import StoreError


def write_file(path: Path, content: Any) -> dict[str, Any]:
    """Write an array as `.npy` or anything else as JSON, and return what a manifest records of it."""
    with path.open("wb") as file:
        if isinstance(content, np.ndarray):
            np.save(file, np.ascontiguousarray(content), allow_pickle=False)
        else:
            file.write(json.dumps(content, allow_nan=False).encode())
        file.flush()
        os.fsync(file.fileno())
    return {"sha256": digest_of(path), "bytes": path.stat().st_size}


def read_file(path: Path) -> Any:
    try:
        if path.suffix == ".npy":
            return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
        return json.loads(path.read_bytes())
    except (OSError, ValueError, EOFError) as error:
        raise StoreError(f"{path} is missing or damaged ({error}). Build the model again.") from error


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def replace_file(path: Path, content: Any) -> None:
    """Put a file in place so that a reader sees the old one or the new one, never a part."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        write_file(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
