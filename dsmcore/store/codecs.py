"""Values as named files: arrays and JSON, and nothing that names a Python class.

Decoding checks types and shapes, and raises `ValueError` or `KeyError` where they do not fit.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dsmcore._base.arrays import Array, Sparse, csr, is_sparse
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis, Counts, Space

Files = Mapping[str, Any]
_KINDS = {"numbers": "iuf", "integers": "iu", "booleans": "b"}
if TYPE_CHECKING:
    from dsmcore.data.corpus import Corpus
    from dsmcore.data.vocabulary import Vocabulary

_SPACES = "counts", "scaled", "space"
ROLE_KINDS = {"corpus": "corpus", "vocabulary": "vocabulary"} | dict.fromkeys(_SPACES, "space")
_FIGURES = "totals", "frequencies", "document_frequencies"
_MASKS = "holds_place", "is_target", "is_feature"
_CSR = "data", "indices", "indptr"


class Lazy(Mapping[str, Any]):
    """Values that are read on first use, so that opening an object costs little whatever it holds."""

    def __init__(self, readers: Mapping[str, Callable[[], Any]]) -> None:
        self._readers, self._read = readers, dict[str, Any]()

    def __getitem__(self, name: str) -> Any:
        if name not in self._read:
            self._read[name] = self._readers[name]()
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def _array(files: Files, name: str, holds: str, *shape: int | None) -> Array:
    """The array, if it has this kind of dtype and this shape. None stands for any length."""
    array: Array = files[name]
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    if not fits or array.dtype.kind not in _KINDS[holds]:
        raise ValueError(f"{name} should hold {holds} of shape {shape}, not {array.dtype} of {array.shape}")
    return array


def _labels(files: Files, name: str) -> Labels:
    if isinstance(labels := files[name], list):
        with suppress(TypeError):
            "".join(labels)  # The fastest check that all are strings.
            return Labels(labels)
    raise ValueError(f"{name} should hold a list of strings")


def encode(kind: str, value: Any) -> Files:
    """The contents of a value's files, by file name without its suffix."""
    return _CODECS[kind][0](value)


def decode(kind: str, files: Files) -> Any:
    """The value that an object of this kind holds."""
    if kind not in _CODECS:
        raise ValueError(f"{kind!r} is no kind of object")
    return _CODECS[kind][1](files)


def _axis_files(name: str, axis: Axis) -> Files:
    figures = {f"{name}-{f}": getattr(axis, f) for f in _FIGURES if getattr(axis, f) is not None}
    return {f"{name}-labels": axis.labels, **figures}


def _axis(name: str, files: Files) -> Axis:
    labels, figures = _labels(files, f"{name}-labels"), [f"{name}-{figure}" for figure in _FIGURES]
    return Axis(labels, *(_array(files, f, "numbers", len(labels)) if f in files else None for f in figures))


def _sparse_files(prefix: str, matrix: Sparse) -> Files:
    matrix = matrix.tocsr()
    return {prefix + name: getattr(matrix, name) for name in _CSR}


def _sparse(files: Files, prefix: str, height: int, width: int) -> Sparse:
    starts = _array(files, f"{prefix}indptr", "integers", height + 1)
    filled = int(starts[-1])
    data = _array(files, f"{prefix}data", "numbers", filled)
    return csr(data, _array(files, f"{prefix}indices", "integers", filled), starts, width)


def _space_files(space: Space) -> Files:
    files = dict(_sparse_files("", space.cells) if is_sparse(space.cells) else {"vectors": space.cells})
    parts: dict[str, dict[str, Any]] = {}
    for index, (name, part) in enumerate(space.parts.items()):
        parts[name] = {"file": f"part-{index}"}
        if isinstance(part, np.ndarray | np.generic | int | float):
            files[f"part-{index}"] = np.asarray(part)
        elif isinstance(part, tuple | list):
            files[f"part-{index}"] = Labels(part)
        else:
            parts[name]["sparse"] = list(map(int, part.shape))
            files |= _sparse_files(f"part-{index}-", part)
    about = {
        "counts": isinstance(space, Counts),
        "sample_size": float(space.sample_size),
        "documents": int(space.documents),
        "denominator": int(space.denominator),
        "parts": parts,
    }
    axes = {**_axis_files("rows", space.rows), **_axis_files("columns", space.columns)}
    return {"about": about, **files, **axes}


def _space(files: Files) -> Space:
    about, rows, columns = files["about"], _axis("rows", files), _axis("columns", files)
    shape = len(rows), len(columns)
    cells = _array(files, "vectors", "numbers", *shape) if "vectors" in files else _sparse(files, "", *shape)
    parts = Lazy({name: partial(_part, files, **where) for name, where in about["parts"].items()})
    figures = float(about["sample_size"]), int(about["documents"]), int(about["denominator"])
    return (Counts if about["counts"] else Space)(cells, rows, columns, *figures, parts)


def _part(files: Files, file: str, sparse: list[int] | None = None) -> Any:
    if sparse:
        return _sparse(files, f"{file}-", *sparse)
    return files[file] if isinstance(files[file], np.ndarray) else _labels(files, file)


def _corpus_files(corpus: "Corpus") -> Files:
    spelling = corpus.spelling.as_data()
    files: dict[str, Any] = {
        "about": {"layers": list(corpus.layers), "units": list(corpus.offsets), "spelling": spelling},
        "spaces": corpus.spaces,
        "documents": corpus.documents,
        "metadata": dict(corpus.metadata),
    }
    for index, layer in enumerate(corpus.layers.values()):
        files |= {f"layer-{index}-ids": layer.ids, f"layer-{index}-labels": layer.labels}
    files |= {f"offsets-{index}": offsets for index, offsets in enumerate(corpus.offsets.values())}
    files |= {f"provenance-{name}": array for name, array in corpus.provenance.items()}
    return files if corpus.heads is None else {**files, "heads": corpus.heads}


def _corpus(files: Files) -> "Corpus":
    from dsmcore.data.corpus import Corpus
    from dsmcore.data.layer import Layer
    from dsmcore.data.spelling import Spelling

    about, spaces = files["about"], _array(files, "spaces", "integers", None)
    documents = _labels(files, "documents")

    def layer(index: int) -> Layer:
        ids = _array(files, f"layer-{index}-ids", "integers", len(spaces))
        return Layer(ids, _labels(files, f"layer-{index}-labels"))

    def offsets(index: int, unit: str) -> Array:
        length = len(documents) + 1 if unit == "document" else None
        return _array(files, f"offsets-{index}", "integers", length)

    return Corpus(
        layers={name: layer(index) for index, name in enumerate(about["layers"])},
        offsets={unit: offsets(index, unit) for index, unit in enumerate(about["units"])},
        spaces=spaces,
        documents=documents,
        metadata=dict(files["metadata"]),
        heads=_array(files, "heads", "integers", len(spaces)) if "heads" in files else None,
        spelling=Spelling(**about["spelling"]),
        provenance={
            name.removeprefix("provenance-"): _array(files, name, "integers", None)
            for name in files
            if name.startswith("provenance-")
        },
    )


def _vocabulary_files(vocabulary: "Vocabulary") -> Files:
    arrays = {name: getattr(vocabulary, name) for name in ("type_of", *_MASKS)}
    return {"about": {"documents": vocabulary.documents}, **_axis_files("types", vocabulary.types), **arrays}


def _vocabulary(files: Files) -> "Vocabulary":
    from dsmcore.data.vocabulary import Vocabulary

    types, type_of = _axis("types", files), _array(files, "type_of", "integers", None)
    masks = {name: _array(files, name, "booleans", len(types)) for name in _MASKS}
    return Vocabulary(types=types, type_of=type_of, documents=int(files["about"]["documents"]), **masks)


def _model_files(record: Mapping[str, Any]) -> Files:
    """A record's files. The inputs have their own, since a query should not read a list of a million."""
    rest = {key: item for key, item in record.items() if key != "inputs"}
    return {"model": rest, "inputs": record["inputs"]}


def _model(files: Files) -> Mapping[str, Any]:
    record = files["model"]
    for key, kind in {"spelling": dict, "roles": dict, "steps": list, "versions": dict}.items():
        if not isinstance(record[key], kind):
            raise ValueError(f"its {key} should be a {kind.__name__}")
    return Lazy({key: partial(record.get, key) for key in record} | {"inputs": lambda: files["inputs"]})


_CODECS: Mapping[str, tuple[Callable[[Any], Files], Callable[[Files], Any]]] = {
    "corpus": (_corpus_files, _corpus),
    "vocabulary": (_vocabulary_files, _vocabulary),
    "space": (_space_files, _space),
    "model": (_model_files, _model),
}
