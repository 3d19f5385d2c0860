"""A model's input files: finding them again, and where their copies lie once they are unpacked."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError, StoreError
from dsmcore.keeping.difference import in_brief, input_changes, release_changes
from dsmcore.model import Model
from dsmcore.pipeline.building import CorpusLike, model_step, prepare
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.record import inputs_of, step_record, stored_steps
from dsmcore.pipeline.runner import Runner
from dsmcore.pipeline.steps import Step


def planned_again(model: Model, corpus: CorpusLike = None) -> tuple[Plan, Step]:
    """The plan and last step of a model, or an error that says why its files and stages no longer give it."""
    if not corpus and not model.spec["corpus"].get("paths"):
        raise DsmError("it was made from data in memory, which no file holds.")
    planned = prepare(model.spec, corpus, model.store, name=model.name)
    last = model_step(planned, Runner(model.store))
    if last.key != model.id:
        steps = [step_record(step, model.store) for step in last.lineage()]
        changes = [
            *input_changes(model.record["inputs"], inputs_of(last)),
            *release_changes(stored_steps(model), steps),
        ]
        raise DsmError(
            f"its spec now gives another id: {in_brief(changes) or 'the data or the software differ'}."
        )
    return planned, last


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


def relocations(planned: Plan, last: Step) -> dict[str, str]:
    """For each path in a spec, its place among the copies."""
    pairs = list(zip((s for step in last.lineage() for s in step.sources), inputs_of(last), strict=True))
    places = {str(source.path): place_of(file) for source, file in pairs if file["use"] != "corpus"}
    first = pairs[0][0]
    root = first.path.parents[first.name.count("/")]
    return places | {
        str(path): f"corpus/{path.relative_to(root).as_posix()}" for path in planned.spec.files.paths
    }


def relocated(data: Any, places: Mapping[str, str]) -> Any:
    if isinstance(data, dict):
        return {key: relocated(item, places) for key, item in data.items()}
    if isinstance(data, list):
        return [relocated(item, places) for item in data]
    return places.get(data, data) if isinstance(data, str) else data
