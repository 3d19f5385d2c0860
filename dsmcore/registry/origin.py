"""Where a stage comes from, and how that enters a model's id."""

import json
from functools import cached_property
from importlib.metadata import EntryPoint


class Origin:
    """The installed plugin that offers something. `entry` is None for a class registered by hand."""

    def __init__(self, entry: EntryPoint | None) -> None:
        self.entry = entry
        self.package = entry.module.partition(".")[0] if entry else None

    @cached_property
    def release(self) -> str:
        """The distribution's name and version."""
        distribution = self.entry and self.entry.dist
        return f"{distribution.name} {distribution.version}" if distribution else "unpackaged"

    @property
    def is_built_in(self) -> bool:
        return self.release.startswith("dsmcore ")

    def __str__(self) -> str:
        return f"{self.entry.name!r} ({self.release})" if self.entry else self.release

    def identity(self, stage: type) -> dict[str, str]:
        """What a stage adds to its key. Built-ins add nothing: their versions speak for them."""
        if self.is_built_in:
            return {}
        if not self._is_being_written:
            return {"release": self.release}
        from dsmcore.registry.fingerprint import fingerprint

        return {"release": self.release, "source": fingerprint(stage)}

    @property
    def _is_being_written(self) -> bool:
        """Whether it is unpackaged or installed from a folder, so its code may change under one version."""
        if not (self.entry and self.entry.dist):
            return True
        return "dir_info" in json.loads(self.entry.dist.read_text("direct_url.json") or "{}")
