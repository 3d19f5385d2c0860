"""A model with its provenance as one zip file."""

import hashlib
import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from dsmcore._base.runtime import observer, tracked
from dsmcore.errors import DsmError, StoreError
from dsmcore.io.inputs import sparing_inputs
from dsmcore.io.outputs import drafted
from dsmcore.manage.packed_inputs import input_files
from dsmcore.manage.sharing import check_shareable, relocated, shared_spec, short_paths, without_folders
from dsmcore.model import ModelLike, stored_model
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.summary import Bytes
from dsmcore.results import Report
from dsmcore.store.files import sync
from dsmcore.store.objects import MANIFEST, sealed
from dsmcore.store.store import StoreLike, format_marker

INDEX = "pack.json"
Member = tuple[Path | bytes, str | None]
"""A file or its content, and the digest that it should have."""


class Packed(Report):
    """A pack that was written."""

    file: str
    """Its path."""
    size: int
    """Its size in bytes."""
    id: str
    """The id of its model."""
    holds: list[str]
    """The parts of the model that are in it."""


@sparing_inputs
def pack(
    model: ModelLike,
    file: str | os.PathLike[str] | None = None,
    *,
    store: StoreLike = None,
    counts: bool = True,
    corpus: bool = False,
) -> Packed:
    """Write a model to one file, by default `NAME.dsm`. Its text goes in only if `corpus` is set.

    Without `counts`, the counts and the scaled matrix stay out. The result says what the pack holds.
    """
    found = stored_model(model, store)
    check_shareable(found)
    path = Path(f"{found.name}.dsm" if file is None else file).expanduser()
    wanted = ["counts", "scaled"] * counts + ["corpus", "vocabulary"] * corpus
    roles = ["space", *filter(found.has, wanted)]
    keys = list(dict.fromkeys([found.id, *(key for role in roles for key in found.record["roles"][role])]))
    sources, places = _sources(found) if corpus else ({}, {})
    short = short_paths(found)
    version = {**found.store.resolve(found.reference)[1], "spec": shared_spec(found)}
    places = {short[stated]: place for stated, place in places.items()}
    index = {**format_marker(), "name": found.name, "version": version, "objects": keys, "places": places}
    members = {name: member for key in keys for name, member in _members(found, key, short).items()}
    with drafted(path, named=file is not None) as draft:
        _write(draft, index, members | sources)
    holds = ["vectors", *roles[1:]] + ["input files"] * bool(sources)
    facts = {"file": str(path), "size": Bytes(path.stat().st_size), "id": found.id, "holds": holds}
    has_text = "corpus" in found.record["roles"]
    notes = ["The corpus's text is not in the pack. --corpus adds it."] * (has_text and not corpus)
    return Packed(f"Packed {found.reference}", facts, notes)


def _members(model: StoredModel, key: str, short: Mapping[str, str]) -> dict[str, Member]:
    """An object's files. Those that tell how it was made are written anew, without the author's folders."""
    stored = model.store.objects.open(key)
    members: dict[str, Member] = {
        n: (stored.folder / n, about["sha256"]) for n, about in stored.listed.items()
    }
    manifest = _shared_step(stored.manifest, "recipe", short)
    if manifest["recipe"] != stored.manifest["recipe"]:
        manifest["key"] = key
    if key == model.id:
        record = stored.files["model"]
        steps = [_shared_step(step, "stages", short) for step in record["steps"]]
        content = json.dumps({**record, "steps": steps}).encode()
        about = {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        members["model.json"], manifest["files"] = (content, None), {**stored.listed, "model.json": about}
    members[MANIFEST] = json.dumps(sealed(manifest)).encode(), None
    return {f"objects/{key}/{name}": member for name, member in members.items()}


def _shared_step(step: Mapping[str, Any], asked: str, short: Mapping[str, str]) -> dict[str, Any]:
    shared = {
        **step,
        asked: relocated(step[asked], short),
        "warnings": [*map(without_folders, step["warnings"])],
    }
    return shared | {name: without_folders(step[name]) for name in ("unrepeatable",) if name in step}


def _sources(model: StoredModel) -> tuple[dict[str, Member], dict[str, str]]:
    """The input files, by digest, and where the spec's paths lead among them."""
    if not model.spec["corpus"].get("paths"):
        return {}, {}
    try:
        sources, places = input_files(model)
    except DsmError as error:
        advice = "If the corpus has only moved, build the model again from its new place."
        raise DsmError(f"Cannot pack the files of {model.reference}: {error} {advice}") from error
    return {f"sources/{s.digest}": (s.path, s.digest) for s in sources}, places


def _write(path: Path, index: Mapping[str, Any], members: Mapping[str, Member]) -> None:
    observer().started("pack")
    with path.open("wb") as file:
        with ZipFile(file, "w") as archive:
            archive.writestr(_entry(INDEX), json.dumps(index))
            for name, (source, digest) in tracked(members.items(), len(members)):
                given = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
                with given, archive.open(_entry(name), "w", force_zip64=True) as out:
                    if copy(given, out) != digest and digest:
                        raise StoreError(f"{source!s} differs from its digest, so nothing was packed.")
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
