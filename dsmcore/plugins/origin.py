"""Where a stage comes from, and how that enters a model's id."""

import hashlib
import inspect
import json
from importlib.metadata import EntryPoint
from pathlib import Path


class Origin:
    """An installed plugin, or none for a class that was registered by hand."""

    def __init__(self, entry: EntryPoint | None) -> None:
        self.entry = entry
        self.package = entry.module.partition(".")[0] if entry else None

    @property
    def release(self) -> str:
        """The distribution's name and version."""
        distribution = self.entry and self.entry.dist
        return f"{distribution.name} {distribution.version}" if distribution else "unpackaged"

    def __str__(self) -> str:
        return f"{self.entry.name!r} ({self.release})" if self.entry else self.release

    def identity(self, stage: type) -> dict[str, str]:
        """What a stage adds to its key. Built-ins add nothing: their versions speak for them."""
        if self.release.startswith("dsmcore "):
            return {}
        return {"release": self.release} | ({"source": _source_digest(stage)} if self._can_be_edited else {})

    @property
    def _can_be_edited(self) -> bool:
        if not (self.entry and self.entry.dist):
            return True
        installed_from = json.loads(self.entry.dist.read_text("direct_url.json") or "{}")
        return bool(installed_from.get("dir_info", {}).get("editable"))


def _source_digest(stage: type) -> str:
    return hashlib.sha256(Path(inspect.getfile(stage)).read_bytes()).hexdigest()
