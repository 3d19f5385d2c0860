"""A store: one folder that holds models and the results on the way to them."""

import json
import os
from importlib import metadata
from pathlib import Path
from typing import TypeAlias

from dsmcore.errors import StoreError, did_you_mean
from dsmcore.store.drafts import Drafts
from dsmcore.store.files import DamageError, reading
from dsmcore.store.names import Names, Version
from dsmcore.store.objects import FORMAT, Objects

StoreLike: TypeAlias = "Store | str | os.PathLike[str] | None"


class Store:
    """The store in `folder`, else in `DSM_STORE`, else in `./store`. Opening it writes nothing."""

    def __init__(self, folder: StoreLike = None) -> None:
        given = folder.root if isinstance(folder, Store) else folder
        chosen = given or os.environ.get("DSM_STORE") or "store"
        self.root: Path = Path(os.path.abspath(Path(chosen).expanduser()))  # noqa: PTH100 (keeps links)
        self.objects, self.names, self.drafts = Objects(self.root), Names(self.root), Drafts(self.root)
        self.sources = self.root / "sources"
        self._marker = self.root / "format.json"
        if self.root.is_file():
            hint = "Is it a pack, for `dsm unpack`?"
            raise StoreError(f"The store {self.root} is a file, not a folder. {hint}")
        if self.exists:
            self._check_format()

    def __repr__(self) -> str:
        return f"Store({str(self.root)!r})"

    @property
    def exists(self) -> bool:
        return self._marker.exists()

    def create(self) -> None:
        if not self.exists:
            with self.drafts.locked():
                self.drafts.replace(self._marker, format_marker())

    def _check_format(self) -> None:
        try:
            with reading(self._marker):
                check_format(json.loads(self._marker.read_bytes()), f"The store {self.root}")
        except DamageError as error:
            remedy = f'If no newer release has used the store, it should hold {{"format": {FORMAT}}}.'
            raise StoreError(f"{self._marker} is damaged: {error.problem}. {remedy}") from error

    def resolve(self, reference: str) -> tuple[str, Version]:
        """The name and version that `name`, `name@2`, `name@tag`, a tag or an id's start stand for."""
        return self.matches(reference)[-1]

    def matches(self, reference: str, shortest_id: int = 1) -> list[tuple[str, Version]]:
        """All that a reference stands for: a name's versions, or the versions that are one model."""
        name, at, which = reference.partition("@")
        if versions := self.names.history(name):
            chosen = [v for v in versions if not at or which in (str(v["version"]), *v["tags"])]
            if not chosen:
                known = ", ".join(label for v in versions for label in (str(v["version"]), *v["tags"]))
                raise StoreError(f"{name!r} has no version {which!r}. It has: {known}.")
            return [(name, version) for version in chosen]
        histories = self.names.histories()
        every = [(name, version) for name, versions in histories.items() for version in versions]
        found = [(name, version) for name, version in every if reference in version["tags"]]
        if not found and len(reference) >= shortest_id:
            found = [(name, v) for name, v in every if v["id"].startswith(reference.lower())]
        if len({version["id"] for _, version in found}) > 1:
            candidates = ", ".join(f"{v['id'][:12]} ({name}@{v['version']})" for name, v in found)
            raise StoreError(f"{reference!r} could be any of these models: {candidates}. Name one.")
        if not found:
            advice = " See `dsm list`." if histories else " Build one, or check --store."
            advice = " Name one model here." if "," in reference else advice
            hint = did_you_mean(name, histories) or advice
            raise StoreError(f"There is no model {reference!r} in {self.root}.{hint}")
        return found


def format_marker() -> dict[str, object]:
    return {"format": FORMAT, "release": f"dsmcore {metadata.version('dsmcore')}"}


def check_format(marker: dict[str, object], what: str) -> None:
    if marker["format"] != FORMAT:
        found = f"format {marker['format']}, written by {marker.get('release', 'a newer release')}"
        raise StoreError(f"{what} has {found}. This release reads format {FORMAT}. Upgrade dsmcore.")
