"""A model's input files: finding them again, and where their copies lie once they are unpacked."""

import glob
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError, StoreError
from dsmcore.io.sources import Source, find_sources
from dsmcore.manage.moved_inputs import Finder
from dsmcore.manage.sharing import name_of, relocated, side_files
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.build import CorpusLike, model_step, prepare, store_part_to_ignore
from dsmcore.pipeline.changes import Change, data_changes, in_brief, input_changes, release_changes
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.record import inputs_of, step_record, stored_steps
from dsmcore.pipeline.runner import Runner


def planned_again(model: StoredModel, corpus: CorpusLike = None) -> Plan:
    """The plan of a model, or an error that says why its files no longer give it. Software may differ."""
    given: list[Any] = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus or ())
    in_memory = not all(isinstance(item, str | os.PathLike) for item in given)
    finder = Finder(model, () if in_memory else given)
    if not (in_memory or finder.corpus):
        raise DsmError("it was made from data in memory, which no file holds.")
    if not given and not any(map(_seems_there, finder.corpus)):
        command = f"dsm verify {model.reference} CORPUS --rebuild"
        raise DsmError(f"its corpus is not at {finder.corpus[0]}. Say where it is, as in `{command}`.")
    for places in finder.placings():
        spec = relocated(model.spec, places)
        planned = prepare(spec, given if in_memory else finder.corpus, model.store, name=model.name)
        last = model_step(planned, Runner(model.store))
        same_files = inputs_of(last) == model.record["inputs"]
        if last.key == model.id or (same_files and software_changes(model, planned)):
            return planned
    changes = [*input_changes(model.record["inputs"], inputs_of(last)), *software_changes(model, planned)]
    raise DsmError(
        f"its spec now gives another id: {in_brief(changes) or 'the data or the software differ'}."
    )


def software_changes(model: StoredModel, planned: Plan) -> list[Change]:
    """The stages whose version, plugin or libraries are not those that built the model."""
    steps = model_step(planned, Runner(model.store)).lineage()
    changes = list(release_changes(stored_steps(model), [step_record(step, model.store) for step in steps]))
    # Ready tokens take only the spelling of a tokenizer, so its version is not on record.
    spelling = (
        planned.spec.tokenizer.spelling.as_data() if planned.spec.tokenizer else model.record["spelling"]
    )
    return changes or list(data_changes("stage", model.record["spelling"], spelling, "spelling"))


def _seems_there(path: Path) -> bool:
    return os.path.lexists(path) or any(glob.iglob(str(path), recursive=True))  # noqa: PTH207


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
    root = texts[0].path.parents[texts[0].name.count("/")]
    places = {stated: f"corpus/{path.relative_to(root).as_posix()}" for stated, path in paths.items()}
    for stated, source in others.items():
        places[stated] = place_of({"use": "", "name": name_of(stated), "sha256": source.digest})
    return [found[file["name"], file["sha256"]] for file in recorded], places


def place_of(file: Mapping[str, Any]) -> str:
    """Corpus files keep their names below one folder, since the names enter the id."""
    return f"{'corpus' if file['use'] == 'corpus' else file['sha256'][:16]}/{file['name']}"


def source_places(inputs: Iterable[Mapping[str, Any]], folder: Path) -> dict[Path, Mapping[str, Any]]:
    return {inside(folder, place_of(file)): file for file in inputs}


def inside(folder: Path, relative: str) -> Path:
    """A path that a pack names, which must not lead out of its folder."""
    path = folder / relative
    if not path.is_relative_to(folder) or ".." in Path(relative).parts or "\0" in relative:
        raise StoreError(f"The path {relative[:200]!r} leads outside the store.")
    return path
