"""Where each folder of a corpus stands in the names of its documents."""

import os
from collections.abc import Sequence
from pathlib import Path


def is_partly_at_home(paths: Sequence[Path]) -> bool:
    """Whether the folder that holds them all would put the user's home folder into names."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (does not fail where there is no home)
    return len({path.is_relative_to(home) for path in paths}) > 1


def corpus_places(folders: Sequence[Path]) -> dict[Path, str]:
    """Each folder's path from the one that holds them all, which is itself ".".

    If only some lie in the home folder, those that lie in no other start with their own names.
    """
    distinct = dict.fromkeys(folders)
    if not is_partly_at_home(list(distinct)):
        root = os.path.commonpath(list(distinct))
        return {folder: folder.relative_to(root).as_posix() for folder in distinct}
    home, tops = Path.home(), dict[Path, str]()
    for folder in distinct:
        # One above the home folder cannot stand for those in it.
        if not any(outer in distinct and outer not in home.parents for outer in folder.parents):
            name = place = "home" if folder == home else folder.name or "root"
            number = 1
            while place in tops.values():
                place = f"{name} ({(number := number + 1)})"
            tops[folder] = place
    nearest = {folder: next(top for top in (folder, *folder.parents) if top in tops) for folder in distinct}
    return {folder: Path(tops[top], folder.relative_to(top)).as_posix() for folder, top in nearest.items()}


def base_folder(path: Path) -> Path:
    """The folder itself, or the one that a file or a glob lies in."""
    return next(filter(os.path.isdir, (path, *path.parents)), Path(path.anchor))


def placed(paths: Sequence[Path]) -> dict[Path, str]:
    """As `corpus_places`, for files, folders and globs."""
    bases = {path: base_folder(path) for path in paths}
    places = corpus_places(list(bases.values()))
    return {path: Path(places[base], path.relative_to(base)).as_posix() for path, base in bases.items()}
