"""Importing is building: a reader, or a matrix in memory, takes the place of the corpus."""

import os
import re
from pathlib import Path
from typing import Any

from dsmcore.model import Model
from dsmcore.pipeline.building import build
from dsmcore.spec.layering import Overrides
from dsmcore.store.store import StoreLike

_SUFFIXES = re.compile(r"(?<=.)(\.[a-z]\w{1,7})?(\.gz|\.bz2|\.xz)?$", re.I)


def import_vectors(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    store: StoreLike = None,
    format: str = "vectors",
    encoding: str = "utf-8",
    limit: int | None = None,
    overrides: Overrides = (),
) -> Model:
    """Store a file of vectors as a model. `format` names a reader; the default tells it from the file."""
    corpus: dict[str, Any] = {"paths": [path], "format": format, "encoding": encoding}
    corpus |= {} if limit is None else {"limit": limit}
    name = name or _SUFFIXES.sub("", Path(path).name, count=1)
    return build({"corpus": corpus}, name=name, store=store, overrides=overrides)
