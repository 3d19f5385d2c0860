"""Objects: folders that are written once, under the key of what made them."""

import json
import re
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from dsmcore._base.runtime import parallel
from dsmcore.errors import StoreError
from dsmcore.store.codecs import Files, Lazy, decode, encode
from dsmcore.store.drafts import Drafts
from dsmcore.store.files import (
    DamageError,
    canonical_digest,
    digest_of,
    move_into_place,
    read_file,
    reading,
    write_file,
)

FORMAT = 1
MANIFEST = "manifest.json"
KEY = re.compile(r"[0-9a-f]{64}")
_FILE_NAME = re.compile(r"[a-z0-9_-]{1,80}\.(npy|json)")
_folders: WeakKeyDictionary[Any, Path] = WeakKeyDictionary()


class StoredObject:
    """An object's folder, wherever it lies. Opening it checks its manifest."""

    def __init__(self, folder: Path, key: str) -> None:
        self.folder = folder
        with reading(folder / MANIFEST):
            self.manifest = checked_manifest((folder / MANIFEST).read_bytes(), key)
        self.listed: Mapping[str, Mapping[str, Any]] = self.manifest["files"]

    @property
    def files(self) -> Files:
        """The contents of its files, by name without the suffix."""
        return Lazy({Path(n).stem: partial(read_file, self.folder / n, f) for n, f in self.listed.items()})

    def value(self, kind: str | None = None) -> Any:
        with reading(self.folder):
            if kind not in (None, self.manifest["kind"]):
                raise ValueError(f"it holds a {self.manifest['kind']} where a {kind} belongs")
            value = decode(self.manifest["kind"], self.files)
        if not isinstance(value, Mapping):
            _folders[value] = self.folder
        return value

    def check_digests(self) -> None:
        def check(name: str) -> None:
            with reading(self.folder / name):
                if digest_of(self.folder / name) != self.listed[name]["sha256"]:
                    raise ValueError("it differs from its digest")

        list(parallel(check, sorted(self.listed, key=lambda name: -self.listed[name]["bytes"])))

    def seems_untouched(self) -> bool:
        """Whether every file has its size, and is older than the manifest, which was written last."""
        with reading(self.folder):
            sealed = (self.folder / MANIFEST).stat().st_mtime_ns
            found = ((about, (self.folder / name).stat()) for name, about in self.listed.items())
            return all(file.st_size == about["bytes"] and file.st_mtime_ns < sealed for about, file in found)


def checked_manifest(content: bytes, key: str) -> dict[str, Any]:
    """Parse and check a manifest. A fault raises an error that `reading` turns into damage."""
    manifest = dict(json.loads(content))
    if manifest["format"] != FORMAT:
        raise ValueError(f"it has format {manifest['format']}, and this release reads format {FORMAT}")
    if manifest.pop("sha256") != canonical_digest(manifest):
        raise ValueError("it differs from its digest")
    # A recipe whose paths a pack has shortened does not give the key, so its manifest states it.
    if manifest.get("key", key_of(manifest["recipe"], manifest["inputs"])) != key:
        raise ValueError("it belongs to another object")
    for name, about in manifest["files"].items():
        if not _FILE_NAME.fullmatch(name) or not KEY.fullmatch(about["sha256"]) or about["bytes"] < 0:
            raise ValueError(f"it lists the file {name!r} wrongly")
    return manifest


def sealed(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """The manifest with its own digest added."""
    return {**manifest, "sha256": canonical_digest(manifest)}


def key_of(recipe: Mapping[str, Any], inputs: list[str]) -> str:
    return canonical_digest({"recipe": recipe, "inputs": inputs})


def write_value(folder: Path, kind: str, value: Any) -> dict[str, Any]:
    """Write a value's files into a new folder, and return what a manifest records of each."""
    contents = encode(kind, value)
    named = {stem + (".npy" if isinstance(c, np.ndarray) else ".json"): c for stem, c in contents.items()}
    largest_first = sorted(named, key=lambda name: -getattr(named[name], "nbytes", 0))
    folder.mkdir()
    written = parallel(lambda name: write_file(folder / name, named[name]), largest_first)
    return dict(sorted(zip(largest_first, written, strict=True)))


def folder_of(value: Any) -> Path | None:
    """Where a corpus, vocabulary or space lies, if it was read from a store."""
    return _folders.get(value)


class Objects:
    """The results that a store holds, by key."""

    def __init__(self, root: Path) -> None:
        self.folder, self._drafts = root / "objects", Drafts(root)

    def __contains__(self, key: str) -> bool:
        return self.path(key).is_dir()

    def keys(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*") if KEY.fullmatch(path.name))

    def path(self, key: str) -> Path:
        if not KEY.fullmatch(key):
            raise StoreError(f"{key!r} is not the key of an object.")
        return self.folder / key

    def open(self, key: str) -> StoredObject:
        return StoredObject(self.path(key), key)

    def manifest(self, key: str) -> dict[str, Any]:
        return self.open(key).manifest

    def get(self, key: str, kind: str | None = None) -> Any:
        """The stored value, with its arrays memory-mapped."""
        return self.open(key).value(kind)

    def put(self, key: str, kind: str, value: Any, record: dict[str, Any]) -> None:
        """Store a value with `record` in its manifest. Claim the key first."""
        start = time.perf_counter()
        with self._drafts.draft(key) as draft:
            files = write_value(draft, kind, value)
            seconds = round(record["seconds"] + time.perf_counter() - start, 3)
            manifest = {"format": FORMAT, "kind": kind, **record, "seconds": seconds, "files": files}
            write_file(draft / MANIFEST, sealed(manifest))
            move_into_place(draft, self.path(key))

    def damage(self, key: str, *, thorough: bool = True) -> DamageError | None:
        """What is wrong with an object. Unless `thorough`, files that seem untouched are not read."""
        try:
            found = self.open(key)
            if thorough or not found.seems_untouched():
                found.check_digests()
        except DamageError as error:
            return error
        return None

    def remove(self, key: str) -> None:
        self._drafts.discard(self.path(key))
