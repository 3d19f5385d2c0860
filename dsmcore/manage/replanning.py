"""Planning a stored model again, on a machine where its corpus, tables and word lists may lie elsewhere."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError
from dsmcore.io.sources import Source
from dsmcore.manage.sharing import name_of, relocated, side_files, stage_folders
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.build import CorpusLike, paths_or_data, prepare
from dsmcore.pipeline.changes import Change, data_changes, in_brief, input_changes, release_changes
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.record import RecordModel, inputs_of, step_record, stored_steps


def planned_again(model: StoredModel, corpus: CorpusLike = None) -> Plan:
    """The plan of a model, or an error that says why its files no longer give it. Software may differ."""
    paths, tokens = paths_or_data(corpus)
    finder = _Finder(model, paths)
    if not (tokens or finder.corpus):
        raise DsmError(
            "it was made from data in memory, which no file holds. "
            "In Python, give `dsmcore.verify` the same `corpus` or `texts`."
        )
    if not (paths or tokens or any(map(_seems_there, finder.corpus))):
        command = f"dsm verify {model.reference} CORPUS --rebuild"
        raise DsmError(f"its corpus is not at {finder.corpus[0]}. Say where it is, as in `{command}`.")
    for places in finder.placings():
        spec = relocated(model.spec, places)
        planned = prepare(spec, tokens or finder.corpus, model.store, name=model.name)
        last = RecordModel(planned, model.store)
        same_files = inputs_of(last) == model.record["inputs"]
        if last.key == model.id or (same_files and software_changes(model, planned)):
            return planned
    changes = [*input_changes(model.record["inputs"], inputs_of(last)), *software_changes(model, planned)]
    raise DsmError(
        f"its spec now gives another id: {in_brief(changes) or 'the data or the software differ'}."
    )


def software_changes(model: StoredModel, planned: Plan) -> list[Change]:
    """The stages whose version, plugin or libraries are not those that built the model."""
    steps = RecordModel(planned, model.store).lineage()
    changes = list(release_changes(stored_steps(model), [step_record(step, model.store) for step in steps]))
    # Ready tokens take only the spelling of a tokenizer, so its version is not on record.
    built, tokenizer = model.record["spelling"], planned.spec.tokenizer
    spelling = tokenizer.spelling.as_data() if tokenizer else built
    return changes or list(data_changes("stage", built, spelling, "spelling"))


class _Finder:
    """Finds a model's files. `given` may hold the corpus in its new place, and any of the other files."""

    def __init__(self, model: StoredModel, given: Sequence[str | os.PathLike[str]] = ()) -> None:
        self._model, self._given = model, [_absolute(path) for path in given]
        self._recorded = [file for file in model.record["inputs"] if file["use"] != "corpus"]
        self._folders = stage_folders(model)
        self.corpus = [path for path in self._given if not self._is_no_text(path)] or [
            _absolute(path) for path in model.spec["corpus"].get("paths", ())
        ]

    def placings(self) -> Iterator[dict[str, str]]:
        """Where the spec's paths may lead. There is one way, unless two files share a name."""
        folders = {stated: str(self._folder(stated)) for stated in self._folders}
        files = {
            stated: {
                str(self._file(file)): None for file in self._recorded if file["name"] == name_of(stated)
            }
            for stated in side_files(self._model)
        }
        return (folders | dict(zip(files, chosen, strict=True)) for chosen in product(*files.values()))

    def _is_no_text(self, path: Path) -> bool:
        if os.path.isdir(path):  # noqa: PTH112 (a glob may be no valid path)
            return path.name in map(name_of, self._folders)
        if not any(path.name == file["name"] or _is_copy(path, file) for file in self._recorded):
            return False
        texts = (file for file in self._model.record["inputs"] if file["use"] == "corpus")
        return all(name_of(file["name"]) != path.name for file in texts)

    def _file(self, recorded: Mapping[str, Any]) -> Path:
        name = recorded["name"]
        candidates = [*self._given, *map(_absolute, side_files(self._model)), *self._near(name)]
        if found := next((path for path in candidates if _is_copy(path, recorded)), None):
            return found
        other = next((path for path in candidates if path.name == name and path.is_file()), None)
        problem = f"{other} changed since the model was built" if other else f"{name} was not found"
        raise DsmError(f"{problem}. {self._advice('the original' if other else 'it', name)}")

    def _folder(self, stated: str) -> Path:
        name = name_of(stated)
        given = [path for path in self._given if path.name == name]
        for path in [*given, _absolute(stated), *self._near(name)]:
            if path.exists():
                return path
        raise DsmError(f"the folder {name} was not found. {self._advice('it', name)}")

    def _near(self, name: str) -> Iterator[Path]:
        """In or beside the corpus, or in a folder that is."""
        folders = (next(filter(os.path.isdir, [path, *path.parents]), path) for path in self.corpus)
        for folder in dict.fromkeys(each for own in folders for each in (own, own.parent)):
            yield folder / name
            yield from (folder / found for found in glob.glob(f"*/{glob.escape(name)}", root_dir=folder))  # noqa: PTH207

    def _advice(self, what: str, name: str) -> str:
        command = f"dsm verify {self._model.reference} CORPUS PATH/{name} --rebuild"
        return f"Put {what} beside the corpus, or give its path as in `{command}`."


def _seems_there(path: Path) -> bool:
    return os.path.lexists(path) or any(glob.iglob(str(path), recursive=True))  # noqa: PTH207


def _is_copy(path: Path, recorded: Mapping[str, Any]) -> bool:
    same_size = os.path.isfile(path) and path.stat().st_size == recorded["bytes"]  # noqa: PTH113
    return same_size and Source.of(path).digest == recorded["sha256"]


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (keeps links' own names)
