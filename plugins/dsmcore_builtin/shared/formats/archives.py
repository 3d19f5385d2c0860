"""numpy's `.npz`: `terms` and `features`, with `vectors` or with the arrays of scipy's `save_npz`."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Space
from dsmcore.toolkit import Array, checked_space

_MAX_LABEL_CHARACTERS = 1 << 28


def read_npz(path: Path) -> Space:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            if not all(name.endswith(".npy") for name in archive.zip.namelist()):
                raise DsmError(
                    "this is an archive or a workbook. Unzip it, save the sheet as CSV, or try `dsm unpack`."
                )
            return _space(archive, path)
    except DsmError as error:
        raise InputError(path, None, str(error)) from error
    except (OSError, EOFError, ValueError, KeyError, TypeError, MemoryError, BadZipFile, zlib.error) as error:
        raise InputError(
            path, None, f"this is not a sound .npz file of words and vectors: {error}"
        ) from error


def _space(archive: Mapping[str, Array], path: Path) -> Space:
    if "indptr" in archive:
        from scipy.sparse import load_npz

        matrix = load_npz(path)
        if not hasattr(matrix, "check_format"):
            raise DsmError("the sparse matrix must be in the CSR or CSC format.")
        matrix.check_format()
    else:
        matrix = _first(archive, "vectors", "embeddings", "matrix")
    terms = _first(archive, "terms", "words", "vocab", "keys").tolist()
    return checked_space(matrix, terms, archive["features"].tolist() if "features" in archive else None)


def _first(archive: Mapping[str, Array], *names: str) -> Array:
    for name in names:
        if name in archive:
            return archive[name]
    raise DsmError(f"there is no array named {' or '.join(names)}, only: {', '.join(archive)}.")


def write_npz(space: Space, path: Path) -> None:
    matrix = space.matrix
    arrays = {"terms": _strings(space.terms), "features": _strings(space.features)}
    if isinstance(matrix, np.ndarray):
        arrays["vectors"] = matrix
    else:
        arrays |= {name: np.asarray(getattr(matrix, name)) for name in ("data", "indices", "indptr", "shape")}
        arrays |= {"format": np.array(b"csr"), "_is_array": np.array(True)}
    with path.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def _strings(labels: tuple[str, ...]) -> Array:
    longest = max(labels, key=len)
    if len(longest) * len(labels) > _MAX_LABEL_CHARACTERS:
        raise DsmError(f"An .npz file pads all keys to the longest, and {longest[:40]!r}... is too long.")
    return np.array(labels, np.str_)
