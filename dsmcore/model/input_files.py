"""Recognising the files that a model was built from, though they have been edited or moved."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from attrs import frozen

from dsmcore.io.encodings import detected
from dsmcore.io.inputs import inputs
from dsmcore.io.places import corpus_places
from dsmcore.model.stored import StoredModel

_SPEC_OPENING = 1 << 14


def spare_input_files(model: StoredModel) -> None:
    """Keep the running command's outputs from replacing the files that a model was built from."""
    inputs().models.add(InputFiles(model))


@frozen
class InputFiles:
    """Recognises a model's input files, by the spec's paths and the record's names, sizes and digests."""

    model: StoredModel

    @property
    def name(self) -> str:
        return self.model.name

    def include(self, path: Path) -> bool:
        real, status = path.resolve(), path.stat()
        return (
            any(os.path.exists(own) and os.path.samestat(own.stat(), status) for own in self._places())  # noqa: PTH110
            or any(real.is_relative_to(own.resolve()) for own in self._beside_corpus())
            or self._is_in_moved_corpus(real)
            or _is_spec(path)
        )

    def have_content_of(self, path: Path) -> bool:
        return _is_among(path, self.model.record["inputs"])

    def would_gain(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(_reaches(Path(os.path.realpath(own)), real) for own in self._corpus_paths())

    def _corpus_paths(self) -> list[Path]:
        return list(_absolute_paths(self.model.spec["corpus"].get("paths")))

    def _corpus_files(self) -> list[Mapping[str, Any]]:
        return [file for file in self.model.record["inputs"] if file["use"] == "corpus"]

    def _beside_corpus(self) -> set[Path]:
        """The inputs other than the corpus: tables, word lists, and folders such as a parser's."""
        spec = self.model.spec
        return set(_absolute_paths({**spec, "corpus": {**spec["corpus"], "paths": None}}))

    def _places(self) -> Iterator[Path]:
        """Where the build found each file."""
        yield from self._beside_corpus()
        if paths := self._corpus_paths():
            names = [file["name"] for file in self._corpus_files()]
            last_parts = {name.rpartition("/")[2] for name in names}
            folders = [path.parent if path.name in last_parts else _folder(path) for path in paths]
            yield from paths
            for folder, place in corpus_places(folders).items():
                start = f"{place}/".removeprefix("./")
                yield from (folder / name.removeprefix(start) for name in names if name.startswith(start))

    def _is_in_moved_corpus(self, path: Path) -> bool:
        """Whether a file has the name of one of the corpus, and others of the corpus lie around it."""
        files = self._corpus_files()
        names = [file["name"] for file in files if path.as_posix().endswith(f"/{file['name']}")]
        return any(
            _is_among(path.parents[name.count("/")] / other["name"], [other])
            for name in names
            for other in files
            if other["name"] != name
        )


def _absolute_paths(data: object) -> Iterator[Path]:
    if isinstance(data, Mapping | list):
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from _absolute_paths(item)
    elif isinstance(data, str) and Path(data).is_absolute() and Path(data).name.strip("."):
        yield Path(data)


def _folder(path: Path) -> Path:
    """The folder that a glob starts in. Any other path is itself."""
    return next(own for own in (path, *path.parents) if os.path.isdir(own) or not glob.has_magic(str(own)))  # noqa: PTH112


def _reaches(corpus: Path, file: Path) -> bool:
    """Whether a corpus's folder or glob takes in a file. Neither takes hidden ones."""
    folder = _folder(corpus)
    if folder not in file.parents or any(part[0] == "." for part in file.relative_to(folder).parts):
        return False
    if "**" in corpus.parts:
        return fnmatch(file.as_posix(), corpus.as_posix().replace("**/", "*"))
    return folder == corpus or any(own.match(str(corpus)) for own in (file, *file.parents))


def _is_among(path: Path, files: list[Mapping[str, Any]]) -> bool:
    """Whether a file has the content of a recorded one. An empty file is no evidence."""
    size = path.stat().st_size if path.is_file() else 0
    if not (digests := {file["sha256"] for file in files if size and file["bytes"] == size}):
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() in digests


def _is_spec(path: Path) -> bool:
    """Whether a file opens as a spec does. Any such may be the model's, which keeps only the content."""
    from dsmcore.spec.parser import KEYS

    with path.open("rb") as content:
        start = content.read(_SPEC_OPENING)
    opening = start.decode(detected(start) or "utf-8", "replace").removeprefix("\ufeff")
    lines = (line.strip("-{ \t") for line in opening.splitlines() if not line.lstrip().startswith(("#", "%")))
    return bool(re.match(rf"""["']?({"|".join(KEYS)})["']? *:""", next(filter(None, lines), "")))
