"""Names: small files that list the models built under each, with their tags."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

from dsmcore._base.runtime import warn
from dsmcore.errors import StoreError
from dsmcore.store.drafts import Drafts
from dsmcore.store.files import DamageError, reading, sync_folder, writing
from dsmcore.store.objects import KEY

Version: TypeAlias = dict[str, Any]
_NAME = re.compile(r"[^\s./\\@,-]([^/\\@,]{0,98}[^\s/\\@,])?")
_FIELDS = {"version": int, "id": str, "created": str, "tags": list, "spec": dict}


class NameDamageError(DamageError):
    def __str__(self) -> str:
        return f"{self.path} is damaged: {self.problem}. Restore it, or delete it and build its models again."


def check_name(name: str, what: str = "name") -> None:
    if not (_NAME.fullmatch(name) and name.isprintable()):
        rule = "Use up to 100 characters without / \\ @ or a comma, and start with a letter or digit."
        raise StoreError(f"{name[:120]!r} cannot be a model's {what}. {rule}")


def check_tag(tag: str) -> None:
    check_name(tag, "tag")
    if tag.isdecimal():
        raise StoreError(f"{tag!r} cannot be a tag, since a number after @ is a version.")


def check_version(version: Mapping[str, Any]) -> None:
    """Check an entry of a name's history. A fault raises an error that `reading` turns into damage."""
    for field, kind in _FIELDS.items():
        if not isinstance(version[field], kind):
            raise ValueError(f"{field!r} should be of type {kind.__name__}")
    if not KEY.fullmatch(version["id"]):
        raise ValueError(f"{version['id']!r} is not an id")


class Names:
    """The names in a store, each with its history of versions."""

    def __init__(self, root: Path) -> None:
        self.root, self.folder, self._drafts = root, root / "names", Drafts(root)

    def all(self) -> list[str]:
        return list(self.histories())

    def histories(self, damage: list[DamageError] | None = None) -> dict[str, list[Version]]:
        """Every name's versions. A damaged file is added to `damage`, or else warned of."""
        found = {}
        for path in self.folder.glob("[!.]*.json"):
            try:
                if entry := self._read(path):
                    found[entry["name"]] = entry["versions"]
            except DamageError as error:
                warn(str(error)) if damage is None else damage.append(error)
        return dict(sorted(found.items(), key=lambda item: (item[0].casefold(), item[0])))

    def history(self, name: str) -> list[Version]:
        """A name's versions, oldest first."""
        return list(self._read(self._path(name)).get("versions", []))

    def add(self, name: str, model_id: str, spec: Mapping[str, Any], created: str = "") -> int:
        """Make a model the name's latest version, unless it is. `spec` says where the corpus lies now."""
        check_name(name)
        with self._editing(name) as entry:
            versions = entry["versions"]
            if not versions or versions[-1]["id"] != model_id:
                entry["last"] += 1
                created = created or datetime.now(UTC).isoformat(timespec="seconds")
                versions.append({"version": entry["last"], "id": model_id, "created": created, "tags": []})
            versions[-1]["spec"] = dict(spec)
        return int(versions[-1]["version"])

    def tag(self, name: str, number: int | None, tag: str) -> None:
        """Put a tag on this version of a name and no other, or on none."""
        check_tag(tag)
        with self._editing(name) as entry:
            for version in entry["versions"]:
                others = [other for other in version["tags"] if other != tag]
                version["tags"] = sorted(others + [tag] * (version["version"] == number))

    def remove(self, name: str, numbers: Collection[int]) -> None:
        """Forget some versions. Their numbers are not given again while the name has any other."""
        with self._editing(name) as entry:
            entry["versions"] = [each for each in entry["versions"] if each["version"] not in numbers]

    @contextmanager
    def _editing(self, name: str) -> Iterator[dict[str, Any]]:
        path = self._path(name)
        with self._drafts.locked(), writing(self.root):
            entry = self._read(path) or {"name": name, "last": 0, "versions": []}
            before = json.dumps(entry)
            yield entry
            if json.dumps(entry) == before:
                return
            if entry["versions"]:
                self._drafts.replace(path, entry)
            else:
                path.unlink()
                sync_folder(self.folder)

    def _read(self, path: Path) -> dict[str, Any]:
        try:
            with reading(path):
                try:
                    entry = dict(json.loads(path.read_bytes()))
                except (FileNotFoundError, NotADirectoryError):
                    return {}
                for version in entry["versions"]:
                    check_version(version)
                if self._path(entry["name"]) != path or entry["last"] < entry["versions"][-1]["version"]:
                    raise ValueError("it is not the history of the name that it is filed under")
                return entry
        except DamageError as error:
            raise NameDamageError(path, error.problem) from error

    def _path(self, name: str) -> Path:
        """A name's file. The digest keeps `Dog` and `dog` apart, and makes `con` or `..` harmless."""
        name = unicodedata.normalize("NFC", name)
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
        return self.folder / f"{re.sub('[^a-z0-9-]+', '_', name.lower())[:40]}-{digest[:16]}.json"
