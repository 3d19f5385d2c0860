"""Freeing what no name reaches."""

from collections.abc import Iterator
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

from dsmcore._base.runtime import warn
from dsmcore.errors import StoreError
from dsmcore.pipeline.summary import SHORT_ID, Bytes
from dsmcore.results import Report, Table
from dsmcore.store.drafts import if_free
from dsmcore.store.files import DamageError, delete, size_of
from dsmcore.store.objects import KEY
from dsmcore.store.store import Store, StoreLike


class Freed(Report):
    """What `gc` deleted, or would delete."""

    size: int
    """The bytes in all."""
    dry_run: bool
    """Whether everything was left in place."""
    objects: Table | None
    """Each thing, largest first."""


def gc(store: StoreLike = None, *, intermediate: bool = False, dry_run: bool = False) -> Freed:
    """Delete what no version of any name needs. What a running build needs stays.

    With `intermediate`, each model keeps only its vectors and its record: its corpus, counts and scaled
    matrix go, until it is built again. With `dry_run`, the result only says what would go.
    """
    opened, rows = Store(store), []
    # Under the lock no build can start or name its model, so what is garbage stays garbage.
    # A dry run does without it, since taking a lock is a write.
    with opened.drafts.locked() if opened.exists and not dry_run else nullcontext(), ExitStack() as held:
        for path, what in list(_garbage(opened, intermediate, held)) if opened.exists else ():
            size = Bytes(size_of(path))
            if dry_run or _deleted(opened, path):
                rows.append((what, path.name[:SHORT_ID], size))
    rows = sorted((row for row in rows if row[2]), key=lambda row: -row[2])
    freed = Bytes(sum(row[2] for row in rows))
    title = "Nothing to free" if not rows else f"Would free {freed}" if dry_run else f"Freed {freed}"
    objects = Table(("what", "key", "size"), rows) if rows else None
    return Freed(title, {"size": freed, "dry_run": dry_run, "objects": objects})


def _deleted(store: Store, path: Path) -> bool:
    try:
        delete(path) if path.parent == store.drafts.folder else store.drafts.discard(path)
    except StoreError as error:
        # Windows refuses to delete what an open model has mapped.
        if not isinstance(error.__cause__, PermissionError):
            raise
        warn(f"{path.name[:SHORT_ID]} stays, and may be in use. {error}")
        return False
    return True


def _garbage(store: Store, intermediate: bool, held: ExitStack) -> Iterator[tuple[Path, str]]:
    claimed = store.drafts.claimed()
    kept = claimed | _reached(store, intermediate)
    yield from ((path, "unfinished") for path in store.drafts.leftovers(claimed))
    yield from (
        (store.objects.path(key), _label(store, key)) for key in sorted({*store.objects.keys()} - kept)
    )
    for path in store.sources.glob("*"):
        if KEY.fullmatch(path.name) and path.name not in kept:
            yield path, "unpacked files"
    for lock in store.root.glob("sweeps/work/*.lock") if intermediate else ():
        if lock.with_suffix("").is_dir() and held.enter_context(if_free(lock)):
            yield lock.with_suffix(""), "unfinished sweep"


def _reached(store: Store, intermediate: bool) -> set[str]:
    """Where a name or a record cannot be read, anything might be needed, so nothing may go."""
    damage: list[DamageError] = []
    histories, keys = store.names.histories(damage), set()
    if damage:
        raise StoreError(f"Nothing was deleted. {damage[0]}")
    for name, versions in histories.items():
        for version in versions:
            try:
                record = store.objects.get(version["id"], "model")
            except DamageError as error:
                damaged = f"{name}@{version['version']} is damaged ({error.path.name}: {error.problem})"
                raise StoreError(
                    f"Nothing was deleted, since {damaged}. Build it again or remove it."
                ) from error
            steps = record["roles"]["space"] if intermediate else [step["key"] for step in record["steps"]]
            keys |= {version["id"], *steps}
    return keys


def _label(store: Store, key: str) -> str:
    with suppress(DamageError):
        return str(store.objects.manifest(key)["label"])
    return "damaged"
