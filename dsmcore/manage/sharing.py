"""Keeping the author's folders out of what is made for sharing. A shared spec writes a path as `./name`."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from dsmcore.errors import DsmError
from dsmcore.io.places import base_folder, corpus_places, is_partly_at_home, placed
from dsmcore.model.stored import StoredModel
from dsmcore.spec.writing import SpecData

_WINDOWS_ROOT = r"[A-Za-z]:[\\/]|\\\\[\w.-]+\\"
_PATH = re.compile(rf"\.?/|{_WINDOWS_ROOT}")
_FOLDER = re.compile(rf"(\.|/[\w .-]+)(/[^/\\*+?|]+)+/?|({_WINDOWS_ROOT}).+")  # Unlike a regular expression.
_GLOB = re.compile(r"[*?[]")
# A folder's name may hold blanks, so a path runs until a colon, a quotation or another path.
_FOLDERS_IN_TEXT = re.compile(rf"""(?<![^\s('"])(/(?=\S)|{_WINDOWS_ROOT})((?!: | ['"/]|['"][ ,.)]).)*[\\/]""")


def shared_spec(model: StoredModel) -> SpecData:
    """Return a model's spec with each path cut down to `./name`, which hides the author's folders."""
    return SpecData(relocated(model.spec, short_paths(model)))


def without_folders(message: str) -> str:
    """Return a message, such as a stored warning, with each path cut down to the name of its file."""
    return _FOLDERS_IN_TEXT.sub("", message)


def short_paths(model: StoredModel) -> dict[str, str]:
    """Each path in a model's spec, and what stands for it when the model is shared."""
    short = _short_corpus(model.spec["corpus"].get("paths", []))
    for path in dict.fromkeys([*side_files(model), *stage_folders(model)]):
        name, number = name_of(path), 1
        while (place := f"./{name}" if number == 1 else f"./{number}/{name}") in short.values():
            number += 1
        short.setdefault(path, place)
    return short


def check_shareable(model: StoredModel) -> None:
    """Raise `DsmError` if sharing the model would show the author's home folder in its documents' names.

    A model of the first release has it there if only a part of its corpus lay in that folder.
    """
    paths = [Path(path) for path in model.spec["corpus"].get("paths", [])]
    if not is_partly_at_home(paths) or not all(map(Path.is_absolute, paths)):
        return
    home = f"{Path.home().relative_to(os.path.commonpath([*paths, Path.home()])).as_posix()}/"
    starts = tuple(f"{place}/" for place in corpus_places(list(map(base_folder, paths))).values())
    names = (file["name"] for file in model.record["inputs"] if file["use"] == "corpus")
    if any(name.startswith(home) and not name.startswith(starts) for name in names):
        raise DsmError(
            f"The documents of {model.name!r} have your home folder in their names, since only some of them "
            "lie in it. Build the model again, which names them without it."
        )


def side_files(model: StoredModel) -> list[str]:
    """The paths of the tables and word lists that a model was built with."""
    names = {file["name"] for file in model.record["inputs"] if file["use"] != "corpus"}
    found = (text for text, _ in _settings(model.spec) if _PATH.match(text) and name_of(text) in names)
    return list(dict.fromkeys(found))


def stage_folders(model: StoredModel) -> list[str]:
    """The folders that stages take as text, such as an encoder's."""
    files = side_files(model)
    found = (text for text, listed in _settings(model.spec) if not listed and _FOLDER.fullmatch(text))
    return [text for text in dict.fromkeys(found) if text not in files]


def relocated(data: Any, places: Mapping[str, str]) -> Any:
    """Plain data, with each text that is a key of `places` replaced by its value."""
    if isinstance(data, dict):
        return {key: relocated(item, places) for key, item in data.items()}
    if isinstance(data, list):
        return [relocated(item, places) for item in data]
    return places.get(data, data) if isinstance(data, str) else data


def name_of(path: str) -> str:
    return _pure(path).name


def _pure(path: str) -> PurePath:
    """A path in the style that it was written in, since a model may come from another operating system."""
    return PureWindowsPath(path) if re.match(_WINDOWS_ROOT, path) else PurePosixPath(path)


def _short_corpus(stated: Sequence[str]) -> dict[str, str]:
    """Short corpus paths that keep their places relative to each other, which decide documents' names."""
    if is_partly_at_home(own := [Path(path) for path in stated]):
        places = placed(own)
        return {text: f"./{places[Path(text)]}" for text in stated}
    paths = [_pure(path).parts for path in stated]
    shared = list(takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False)))
    folders = [level[0] for level in takewhile(lambda level: not _GLOB.search(level[0]), shared)]
    keeps_last = len(folders) in map(len, paths) and folders[-1:] != [Path.home().name]
    start = max(len(folders) - keeps_last, 0)
    return {text: "./" + "/".join(parts[start:]) for text, parts in zip(stated, paths, strict=True)}


def _settings(spec: Mapping[str, Any]) -> Iterator[tuple[str, bool]]:
    """Each text that a stage is given, and whether it stands in a list."""

    def walk(data: Any, listed: bool) -> Iterator[tuple[str, bool]]:
        if isinstance(data, str):
            yield data, listed
        elif isinstance(data, dict | list):
            for item in data.values() if isinstance(data, dict) else data:
                yield from walk(item, isinstance(data, list))

    return walk({**spec, "corpus": {**spec["corpus"], "paths": None, "where": None}}, False)
