"""Names, versions and tags."""

from datetime import datetime
from typing import Any

from dsmcore.errors import StoreError
from dsmcore.model import Model, ModelLike, stored_model
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.summary import SHORT_ID, Bytes
from dsmcore.results import Table
from dsmcore.store.files import DamageError
from dsmcore.store.names import Version, check_tag
from dsmcore.store.store import Store, StoreLike

_COLUMNS = "name", "version", "id", "tags", "terms", "dimensions", "size", "created"
_SHORTEST_ID = 6  # A mistyped name must not remove a model by chance.


def list_models(store: StoreLike = None, *, all_versions: bool = False) -> Table:
    """Return a row for the latest version of each name, or for `all_versions`. Sizes are the vectors'."""
    opened = Store(store)
    histories = opened.names.histories()
    rows = [
        _row(opened, name, version)
        for name, versions in histories.items()
        for version in (versions if all_versions else versions[-1:])
    ]
    notes = [] if rows else [f"There are no models in {opened.root}. Try `dsm demo`, or check --store."]
    return Table(_COLUMNS, rows, notes=notes)


def history(model: ModelLike, *, store: StoreLike = None) -> Table:
    """Return a row for each version of a model's name, oldest first, with what changed in it."""
    from dsmcore.manage.diff import changes_between

    found = stored_model(model, store)
    versions = found.store.names.history(found.name)
    models = [StoredModel(found.store, found.name, version) for version in versions]
    rows = [
        (model.version, model.id[:SHORT_ID], version["tags"], _local_time(model.created), change)
        for model, version, change in zip(
            models, versions, ["", *map(changes_between, models, models[1:])], strict=False
        )
    ]
    return Table(("version", "id", "tags", "created", "change"), rows, f"History of {found.name}")


def tag(
    model: ModelLike, tag: str, *, store: StoreLike = None, move: bool = False, delete: bool = False
) -> Table:
    """Label a version, so that `name@tag` stands for it, and return the name's history.

    A tag that another version has is taken from it only with `move`. `delete` removes the tag.
    """
    check_tag(tag)
    found = stored_model(model, store)
    holders = [
        version["version"] for version in found.store.names.history(found.name) if tag in version["tags"]
    ]
    if delete and not holders:
        raise StoreError(f"No version of {found.name!r} has the tag {tag!r}.")
    if not (move or delete) and holders not in ([], [found.version]):
        raise StoreError(
            f"{found.name}@{holders[0]} has the tag {tag!r} already. Use --move to take it away."
        )
    found.store.names.tag(found.name, None if delete else found.version, tag)
    return history(Model(found))


def remove(model: ModelLike, *, store: StoreLike = None, force: bool = False) -> Table:
    """Forget a version, or with a bare name all its versions. A tagged one needs `force`.

    The result lists what was removed. `gc` frees the space.
    """
    opened = stored_model(model).store if isinstance(model, Model) else Store(store)
    found = opened.matches(model.reference if isinstance(model, Model) else model, _SHORTEST_ID)
    for name, version in found:
        if version["tags"] and not force:
            tagged = f"{name}@{version['version']} is tagged {', '.join(map(repr, version['tags']))}"
            raise StoreError(f"{tagged}, so nothing was removed. Use --force to remove it all the same.")
    for name in dict(found):
        opened.names.remove(name, [version["version"] for owner, version in found if owner == name])
    rows = [(name, version["version"], version["id"][:SHORT_ID]) for name, version in found]
    return Table(("name", "version", "id"), rows, "Removed", ["`dsm gc` frees the space."])


def _local_time(created: str) -> str:
    try:
        return f"{datetime.fromisoformat(created).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):
        return created


def _row(store: Store, name: str, version: Version) -> tuple[Any, ...]:
    try:
        last = StoredModel(store, name, version).record["steps"][-1]
        figures = last["figures"]
        size: tuple[Any, ...] = (
            figures["terms"],
            figures.get("dimensions", figures.get("features")),
            Bytes(last["bytes"]),
        )
    except DamageError:
        size = None, None, "damaged"
    return (
        name,
        version["version"],
        version["id"][:SHORT_ID],
        version["tags"],
        *size,
        _local_time(version["created"]),
    )
