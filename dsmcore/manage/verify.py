"""Checking a store, or one model, against its digests."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dsmcore._base.runtime import observer, tracked
from dsmcore.errors import DsmError, StoreError
from dsmcore.manage.packed_inputs import unpacked_paths
from dsmcore.model import ModelLike, stored_model
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.summary import Bytes
from dsmcore.results import Report, Table
from dsmcore.store.contents import check_contents
from dsmcore.store.files import DamageError, digest_of, reading, size_of
from dsmcore.store.store import Store, StoreLike

if TYPE_CHECKING:
    from dsmcore.pipeline.build import CorpusLike

_REMEDY = "Build or unpack the models again. `dsm verify --repair` first deletes the damaged objects."


class Verified(Report):
    """What a check of a store, or of one model, found."""

    sound: bool
    """Whether all is well."""
    models: int
    """How many models were checked."""
    objects: int
    """How many stored results were read."""
    size: int
    """Their size in bytes."""
    problems: Table | None
    """Each damaged or missing file, with the models that need it."""
    rebuilt: Table
    """How each part compares with one built anew. It is there only after `rebuild`, if nothing is damaged."""


def verify(
    model: ModelLike | None = None,
    corpus: "CorpusLike" = None,
    *,
    texts: Iterable[str | None] | None = None,
    store: StoreLike = None,
    rebuild: bool = False,
    repair: bool = False,
) -> Verified:
    """Read every byte of one model, or of the whole store. The result's `sound` says whether all is well.

    `rebuild` also builds each model again, from its own files or from `corpus` or `texts`, and compares.
    `repair` deletes damaged objects, so that the next build makes them again.
    """
    if (corpus is not None or texts is not None) and not (rebuild and model is not None):
        raise DsmError("A corpus is of use only when one model is named, with --rebuild.")
    damage: list[DamageError] = []
    opened, models = _chosen(model, store, damage)
    reach = {found: _keys_of(found) for found in models}
    keys = [key for key in opened.objects.keys() if model is None or key in reach[models[0]]]  # noqa: SIM118
    size, broken = Bytes(sum(size_of(opened.objects.path(key)) for key in keys)), dict(_damaged(opened, keys))
    problems = [(error, list[str]()) for error in damage]
    problems += [(error, [m.reference for m in models if key in reach[m]]) for key, error in broken.items()]
    problems += [(error, [found.reference]) for found in models for error in _lacking(found)]
    for key in broken if repair else ():
        with opened.drafts.locked():
            if key not in opened.drafts.claimed():  # A running build sees to its own.
                opened.objects.remove(key)
    rows = [
        (error.path.relative_to(opened.root).as_posix(), error.problem, users) for error, users in problems
    ]
    facts: dict[str, Any] = {"sound": not rows, "models": len(models), "objects": len(keys), "size": size}
    facts["problems"] = Table(("file", "problem", "models"), rows) if rows else None
    if rebuild and not rows:
        from dsmcore.manage.rebuild import compare_with_rebuilt
        from dsmcore.pipeline.build import corpus_or_texts

        facts["sound"], facts["rebuilt"] = compare_with_rebuilt(models, corpus_or_texts(corpus, texts))
    subject = f"the store {opened.root}" if model is None else models[0].reference
    remedy = "The damaged objects are deleted. Build or unpack the models again." if repair else _REMEDY
    return Verified(f"Checked {subject}", facts, [remedy] if rows else [])


def _chosen(
    model: ModelLike | None, store: StoreLike, damage: list[DamageError]
) -> tuple[Store, list[StoredModel]]:
    if model is not None:
        found = stored_model(model, store)
        # A model that was loaded earlier would answer from what it had read then.
        return found.store, [stored_model(found.reference, found.store)]
    opened = Store(store)
    if not opened.exists:
        raise StoreError(f"There is no store in {opened.root}. Check --store.")
    histories = opened.names.histories(damage).items()
    return opened, [
        StoredModel(opened, name, version) for name, versions in histories for version in versions
    ]


def _keys_of(model: StoredModel) -> set[str]:
    with suppress(DamageError):
        return {model.id, *(step["key"] for step in model.record["steps"])}
    return {model.id}


def _damaged(store: Store, keys: list[str]) -> Iterator[tuple[str, DamageError]]:
    observer().started("verify")
    for key in tracked(keys, len(keys)):
        try:
            stored = store.objects.open(key)
            stored.check_digests()
            check_contents(stored)
        except DamageError as error:
            if key in store.objects:  # Otherwise `gc` has just taken it.
                yield key, error
    observer().finished("verify")


def _lacking(model: StoredModel) -> Iterator[DamageError]:
    """Intermediate results may be gone, but not a model's record, its vectors or its unpacked files."""
    objects, folder = model.store.objects, model.store.sources / model.id
    needed, places = [model.id], {}
    with suppress(DamageError):
        needed += model.record["roles"]["space"]
        places = unpacked_paths(model.record["inputs"], folder) if folder.is_dir() else {}
    yield from (DamageError(objects.path(key), "it is missing") for key in needed if key not in objects)
    for path, file in places.items():
        try:
            with reading(path):
                if digest_of(path) != file["sha256"]:
                    raise ValueError("it differs from its digest")
        except DamageError as error:
            yield error
