"""A model's input files in a pack: which go in, and where their copies lie once they are unpacked."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError, StoreError
from dsmcore.io.places import placed
from dsmcore.io.sources import Source, find_sources
from dsmcore.manage.sharing import name_of, side_files
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.build import store_part_to_ignore


def input_files(model: StoredModel) -> tuple[list[Source], dict[str, str]]:
    """The files that a model was built from, unchanged, and where its paths lead among copies."""
    recorded = model.record["inputs"]
    paths = {stated: Path(stated).absolute() for stated in model.spec["corpus"]["paths"]}
    texts = find_sources([*paths.values()], [store_part_to_ignore(model.store, paths.values())])
    others = {stated: Source.of(Path(stated)) for stated in side_files(model)}
    found = {(source.name, source.digest): source for source in [*texts, *others.values()]}
    for file in recorded:
        if (file["name"], file["sha256"]) not in found:
            is_there = any(name == file["name"] for name, _ in found)
            raise DsmError(f"{file['name']} {'changed' if is_there else 'is gone'}.")
    below = placed([*paths.values()])
    places = {stated: f"corpus/{below[path]}" for stated, path in paths.items()}
    for stated, source in others.items():
        places[stated] = _place_of({"use": "", "name": name_of(stated), "sha256": source.digest})
    return [found[file["name"], file["sha256"]] for file in recorded], places


def _place_of(file: Mapping[str, Any]) -> str:
    """Corpus files keep their names below one folder, since the names enter the id."""
    return f"{'corpus' if file['use'] == 'corpus' else file['sha256'][:16]}/{file['name']}"


def unpacked_paths(inputs: Iterable[Mapping[str, Any]], folder: Path) -> dict[Path, Mapping[str, Any]]:
    """Where the copy of each recorded input lies below a folder."""
    return {inside(folder, _place_of(file)): file for file in inputs}


def inside(folder: Path, relative: str) -> Path:
    """A path that a pack names, which must not lead out of its folder."""
    path = folder / relative
    if not path.is_relative_to(folder) or ".." in Path(relative).parts or "\0" in relative:
        raise StoreError(f"The path {relative[:200]!r} leads outside the store.")
    return path
