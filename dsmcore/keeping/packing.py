"""A model with its provenance as one zip file."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from dsmcore.errors import DsmError, StoreError
from dsmcore.files.outputs import drafted
from dsmcore.keeping.sources import planned_again, relocations
from dsmcore.model import Model, ModelLike, load
from dsmcore.pipeline.summary import Bytes
from dsmcore.results import Report
from dsmcore.runtime import observer, tracked
from dsmcore.store.files import sync
from dsmcore.store.objects import MANIFEST
from dsmcore.store.store import StoreLike, format_marker

INDEX = "pack.json"
Member = tuple[Path, str | None]
"""A file, and the digest that it should have."""


def pack(
    model: ModelLike,
    file: str | os.PathLike[str] | None = None,
    *,
    store: StoreLike = None,
    counts: bool = True,
    corpus: bool = False,
) -> Report:
    """Write a model to one file, by default `NAME.dsm`. Its text goes in only if `corpus` is set."""
    found = load(model, store)
    path = Path(f"{found.name}.dsm" if file is None else file).expanduser()
    wanted = ["counts", "scaled"] * counts + ["corpus", "vocabulary"] * corpus
    roles = ["space", *filter(found.has, wanted)]
    keys = list(dict.fromkeys([found.id, *(key for role in roles for key in found.record["roles"][role])]))
    sources, places = _sources(found) if corpus else ({}, {})
    version = found.store.resolve(found.reference)[1]
    index = {**format_marker(), "name": found.name, "version": version, "objects": keys, "places": places}
    _write(
        path, index, {name: member for key in keys for name, member in _members(found, key).items()} | sources
    )
    holds = ["vectors", *roles[1:]] + ["input files"] * bool(sources)
    facts = {"file": str(path), "size": Bytes(path.stat().st_size), "id": found.id, "holds": holds}
    has_text = "corpus" in found.record["roles"]
    notes = ["The corpus's text is not in the pack. --corpus adds it."] * (has_text and not corpus)
    return Report(f"Packed {found.reference}", facts, notes)


def _members(model: Model, key: str) -> dict[str, Member]:
    stored = model.store.objects.open(key)
    digests = {name: about["sha256"] for name, about in stored.listed.items()} | {MANIFEST: None}
    return {f"objects/{key}/{name}": (stored.folder / name, digest) for name, digest in digests.items()}


def _sources(model: Model) -> tuple[dict[str, Member], dict[str, str]]:
    """The input files, by digest, and where the spec's paths lead among them."""
    if not model.spec["corpus"].get("paths"):
        return {}, {}
    try:
        planned, last = planned_again(model)
    except DsmError as error:
        advice = "If the corpus has only moved, build the model again from its new place."
        raise DsmError(f"Cannot pack the files of {model.reference}: {error} {advice}") from error
    sources = (source for step in last.lineage() for source in step.sources)
    return {f"sources/{s.digest}": (s.path, s.digest) for s in sources}, relocations(planned, last)


def _write(path: Path, index: Mapping[str, Any], members: Mapping[str, Member]) -> None:
    observer().started("pack")
    with drafted(path) as draft, draft.open("wb") as file:
        with ZipFile(file, "w") as archive:
            archive.writestr(_entry(INDEX), json.dumps(index))
            for name, (source, digest) in tracked(members.items(), len(members)):
                with source.open("rb") as given, archive.open(_entry(name), "w", force_zip64=True) as out:
                    if copy(given, out) != digest and digest:
                        raise StoreError(f"{source} differs from its digest, so nothing was packed.")
        sync(file)
    observer().finished("pack")


def _entry(name: str) -> ZipInfo:
    """With no date, so that packing again gives the same bytes. Deflating numbers gains little."""
    entry = ZipInfo(name)
    entry.compress_type = ZIP_STORED if name.endswith(".npy") else ZIP_DEFLATED
    entry.external_attr = 0o644 << 16
    return entry


def copy(source: IO[bytes], target: IO[bytes]) -> str:
    """Copy a file, and give its digest."""
    digest = hashlib.sha256()
    while chunk := source.read(1 << 20):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()
