"""Objects: folders that are written once, under the key of what made them."""

import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore.errors import StoreError
from dsmcore.runtime import parallel
from dsmcore.store.codecs import decode, encode
from dsmcore.store.files import digest_of, read_file, write_file

MANIFEST = "manifest.json"


class Objects:
    def __init__(self, root: Path) -> None:
        self.folder, self.drafts = root / "objects", root / "drafts"

    def __contains__(self, key: str) -> bool:
        return (self.folder / key).is_dir()

    def keys(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("[0-9a-f]*"))

    def manifest(self, key: str) -> dict[str, Any]:
        return dict(read_file(self.folder / key / MANIFEST))

    def get(self, key: str) -> Any:
        """The stored value, with its arrays memory-mapped."""
        manifest = self.manifest(key)
        files = {Path(name).stem: read_file(self.folder / key / name) for name in manifest["files"]}
        return decode(manifest["kind"], files)

    def put(self, key: str, kind: str, value: Any, record: dict[str, Any]) -> None:
        """Store a value with `record` in its manifest. If another build got there first, its object stays."""
        draft = self.drafts / os.urandom(8).hex()
        contents = encode(kind, value)
        names = {stem + (".npy" if isinstance(c, np.ndarray) else ".json"): c for stem, c in contents.items()}
        try:
            draft.mkdir(parents=True)
            written = parallel(lambda name: write_file(draft / name, names[name]), names)
            files = dict(zip(names, written, strict=True))
            write_file(draft / MANIFEST, {"key": key, "kind": kind, **record, "files": files})
            self.folder.mkdir(exist_ok=True)
            draft.rename(self.folder / key)
        except OSError as error:
            if key not in self:
                raise StoreError(f"Cannot write to the store {self.folder.parent}: {error}") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def damage(self, key: str) -> list[str]:
        """The files of an object that differ from their digests."""
        folder = self.folder / key
        try:
            files = self.manifest(key)["files"]
        except (StoreError, KeyError, TypeError, ValueError):
            return [MANIFEST]

        def sound(name: str) -> bool:
            return (folder / name).is_file() and digest_of(folder / name) == files[name]["sha256"]

        return [name for name, is_sound in zip(files, parallel(sound, files), strict=True) if not is_sound]

    def remove(self, key: str) -> None:
        """Take an object out of sight in one step, then delete it."""
        self.drafts.mkdir(exist_ok=True)
        shutil.rmtree((self.folder / key).rename(self.drafts / os.urandom(8).hex()))
