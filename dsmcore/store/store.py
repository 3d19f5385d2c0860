"""A store: one folder that holds models and the results on the way to them."""

import os
from pathlib import Path
from typing import Any, TypeAlias

from dsmcore.errors import StoreError, did_you_mean
from dsmcore.store.files import read_file, replace_file
from dsmcore.store.names import Names
from dsmcore.store.objects import Objects

FORMAT = 1
StoreLike: TypeAlias = "Store | str | os.PathLike[str] | None"


class Store:
    """The store in `folder`, else in `DSM_STORE`, else in `./store`."""

    def __init__(self, folder: StoreLike = None) -> None:
        chosen = (
            folder.root if isinstance(folder, Store) else folder or os.environ.get("DSM_STORE") or "store"
        )
        self.root: Path = Path(chosen).expanduser().absolute()
        self.objects, self.names = Objects(self.root), Names(self.root)
        self._marker = self.root / "format.json"
        if self._marker.exists() and (found := read_file(self._marker)["format"]) != FORMAT:
            raise StoreError(f"The store {self.root} has format {found}, not {FORMAT}. Upgrade dsmcore.")

    def create(self) -> None:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            if not self._marker.exists():
                replace_file(self._marker, {"format": FORMAT})
        except OSError as error:
            raise StoreError(f"Cannot write to the store {self.root}: {error}") from error

    def resolve(self, reference: str) -> tuple[str, dict[str, Any]]:
        """The name and version that `name`, `name@2` or an id's first characters stand for."""
        name, at, number = reference.partition("@")
        if versions := self.names.history(name):
            chosen = [version for version in versions if not at or str(version["version"]) == number]
            if not chosen:
                known = ", ".join(str(version["version"]) for version in versions)
                raise StoreError(f"{name!r} has no version {number}. It has: {known}.")
            return name, chosen[-1]
        names = self.names.all()
        every = ((name, version) for name in names for version in self.names.history(name))
        found = {
            v["id"]: (name, v) for name, v in every if reference and v["id"].startswith(reference.lower())
        }
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            candidates = ", ".join(f"{key[:12]} ({name}@{v['version']})" for key, (name, v) in found.items())
            raise StoreError(f"{reference!r} begins several ids: {candidates}. Give more characters.")
        hint = did_you_mean(name, names) or (" See `dsm list`." if names else " Build one, or check --store.")
        raise StoreError(f"There is no model {reference!r} in {self.root}.{hint}")
