"""Models from files of vectors. Importing is a build whose reader gives numbers, not text."""

import os
import re
from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.pipeline.build import build
from dsmcore.registry.plugins import registry
from dsmcore.spec.layering import Overrides
from dsmcore.stages.reader import AnnotatedReader, TextReader
from dsmcore.store.store import StoreLike

_SUFFIXES = re.compile(r"(?<=.)(\.[a-z]\w{1,7})?(\.gz|\.bz2|\.xz)?$", re.I)


def import_vectors(
    file: str | os.PathLike[str],
    *,
    name: str | None = None,
    store: StoreLike = None,
    format: str = "vectors",
    encoding: str | None = None,
    limit: int | None = None,
    overrides: Overrides = (),
) -> Model:
    """Store a file of vectors as a model, by default named after the file, and return it.

    `format` names a reader; the default tells it from the file. `limit` keeps only the first rows.
    `overrides` change the spec, as for `build`.
    """
    corpus: dict[str, Any] = {"paths": [file], "format": _reader(format), "encoding": encoding}
    corpus |= {} if limit is None else {"limit": limit}
    name = name or _SUFFIXES.sub("", Path(file).name, count=1).replace(",", "-")
    return build({"corpus": corpus}, name=name, store=store, overrides=overrides)


def _reader(format: str) -> str:
    """What `export` writes as csv is a matrix. As a corpus, a csv file holds texts."""
    name = "matrix" if format.lower() in ("csv", "tsv") else format.lower()
    if issubclass(registry().stages("reader").get(name, object), TextReader | AnnotatedReader):
        raise DsmError(f"The format {name!r} holds text, not vectors. Make a model of it with `dsm build`.")
    return name
