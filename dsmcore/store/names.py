"""Names: small files that list the models built under each."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dsmcore.errors import StoreError
from dsmcore.store.files import read_file, replace_file

_NAME = re.compile(r"\w[\w.+ -]{0,59}")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise StoreError(f"{name!r} cannot name a model. Use up to 60 letters, digits and . _ + -")


class Names:
    def __init__(self, root: Path) -> None:
        self.folder = root / "names"

    def all(self) -> list[str]:
        return sorted(read_file(path)["name"] for path in self.folder.glob("*.json"))

    def history(self, name: str) -> list[dict[str, Any]]:
        """A name's versions, oldest first."""
        path = self._path(name)
        return list(read_file(path)["versions"]) if _NAME.fullmatch(name) and path.exists() else []

    def add(self, name: str, model_id: str, spec: dict[str, Any]) -> int:
        """Make a model the name's latest version. `spec` says where the corpus lies now."""
        from filelock import FileLock

        check_name(name)
        self.folder.mkdir(exist_ok=True)
        with FileLock(self.folder / ".lock"):
            versions = self.history(name)
            if not versions or versions[-1]["id"] != model_id:
                number = versions[-1]["version"] + 1 if versions else 1
                now = datetime.now(UTC).isoformat(timespec="seconds")
                versions.append({"version": number, "id": model_id, "created": now})
            versions[-1]["spec"] = spec
            replace_file(self._path(name), {"name": name, "versions": versions})
        return int(versions[-1]["version"])

    def _path(self, name: str) -> Path:
        # Escaping capitals keeps `Dog` and `dog` apart where the file system would not.
        return self.folder / (re.sub(r"[^a-z0-9_-]", lambda found: f"%{ord(found[0]):x}%", name) + ".json")
