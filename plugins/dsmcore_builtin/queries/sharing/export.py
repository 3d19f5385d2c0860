"""Writing a model for other tools."""

from pathlib import Path
from typing import Annotated, Literal, TypeAlias, get_args

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Space
from dsmcore.toolkit import check_dense_size, values, warn
from dsmcore_builtin.queries.needs import learner_of
from dsmcore_builtin.queries.outputs import writing
from dsmcore_builtin.queries.sharing import count_writers, vector_writers
from dsmcore_builtin.shared.formats.detection import suffix_of

_Format: TypeAlias = Literal[
    "word2vec",
    "word2vec-binary",
    "glove",
    "npz",
    "csv",
    "projector",
    "triples",
    "matrix-market",
    "arpa",
    "paths",
]
_WRITERS = {
    "word2vec": vector_writers.word2vec,
    "word2vec-binary": vector_writers.word2vec_binary,
    "glove": vector_writers.glove,
    "npz": vector_writers.npz,
    "csv": vector_writers.table,
    "projector": vector_writers.projector,
    "triples": count_writers.triples,
    "matrix-market": count_writers.matrix_market,
}
_FOREIGN = {".xlsx", ".xls", ".ods", ".npy", ".json", ".parquet", ".h5", ".pkl", ".rds", ".kv", ".dsm"}
_BY_SUFFIX: dict[str, _Format] = {
    ".arpa": "arpa",
    ".paths": "paths",
    ".bin": "word2vec-binary",
    ".npz": "npz",
    ".csv": "csv",
    ".tsv": "csv",
    ".mtx": "matrix-market",
}


def export(
    model: Model,
    file: Path,
    *,
    format: Annotated[_Format | None, "By default, as FILE's suffix says, or else word2vec."] = None,
    limit: Annotated[int | None, "Write only this many words, from the top."] = None,
    dense: Annotated[bool, "Spell out the zeros of a large sparse model."] = False,
) -> Table:
    """Write the vectors, counts, n-grams or classes for another tool.

    FILE is compressed if it ends in .gz, .bz2 or .xz. For projector it is a folder.
    """
    path = Path(file).expanduser()
    suffix = suffix_of(path)
    if format is None and suffix in _FOREIGN:
        raise DsmError(f"There is no export as {suffix}. Try .csv for a spreadsheet, or .npz for numpy.")
    format = format or _BY_SUFFIX.get(suffix, "word2vec")
    if format in ("arpa", "paths"):
        return _learned(model, path, format, limit)
    if format not in _WRITERS:
        raise DsmError(f"There is no format {format!r}. The formats are: {', '.join(get_args(_Format))}.")
    of_counts = format in ("triples", "matrix-market")
    space = _top(model.counts if of_counts else model.space, limit)
    if not of_counts and format != "npz":
        _check_spelled_out(space, dense)
    what = f"{len(space.rows):,} terms by {len(space.columns):,} as {format}"
    return _listing(_WRITERS[format](space, path), what)


def _learned(model: Model, path: Path, format: str, limit: int | None) -> Table:
    from dsmcore_builtin.queries.families.language_models import ngrams_of
    from dsmcore_builtin.queries.sharing.arpa import arpa_lines
    from dsmcore_builtin.stages.learners.brown import Brown

    if limit is not None:
        raise DsmError(f"The format {format} takes no `limit`. Build with `vocabulary.max_size` instead.")
    if format == "arpa":
        lines = arpa_lines(ngrams_of(model))
    else:
        brown = learner_of(model, Brown, "has no word classes", "`brown`")
        lines = brown.language_model(model.space).paths_lines()
    with writing(path) as file:
        file.writelines(lines)
    return _listing([path], f"{len(model):,} terms as {format}")


def _listing(files: list[Path], what: str) -> Table:
    return Table(("file", "bytes"), [(str(file), file.stat().st_size) for file in files], f"Wrote {what}")


def _top(space: Space, limit: int | None) -> Space:
    if limit is not None and limit < 1:
        raise DsmError(f"`limit` must be at least 1, not {limit}.")
    return space.take(np.arange(limit)) if limit and limit < len(space.rows) else space


def _check_spelled_out(space: Space, dense: bool) -> None:
    if space.is_sparse and not dense:
        check_dense_size(space, "Use npz or a reducer, or ask for it with dense=True (--dense).")
    numbers = values(space.matrix)
    with np.errstate(over="ignore"):
        if numbers.dtype != np.float32 and (numbers.astype(np.float32) != numbers).any():
            warn("This format holds float32, so the numbers are rounded to about 7 digits. npz keeps them.")
