"""Values as named files: arrays and JSON, and nothing that names a Python class."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dsmcore.values.arrays import csr
from dsmcore.values.labels import Labels
from dsmcore.values.space import Axis, Counts, Space
from dsmcore.values.spelling import Spelling

Files = Mapping[str, Any]
_FIGURES = "totals", "frequencies", "document_frequencies"
_MASKS = "holds_place", "is_target", "is_feature"


def encode(kind: str, value: Any) -> Files:
    """The contents of a value's files, by file name without its suffix."""
    return dict(_ENCODERS[kind](value))


def decode(kind: str, files: Files) -> Any:
    return _DECODERS[kind](files)


def _axis_files(name: str, axis: Axis) -> Files:
    figures = {f"{name}-{f}": getattr(axis, f) for f in _FIGURES if getattr(axis, f) is not None}
    return {f"{name}-labels": axis.labels, **figures}


def _axis(name: str, files: Files) -> Axis:
    return Axis(Labels(files[f"{name}-labels"]), *(files.get(f"{name}-{figure}") for figure in _FIGURES))


def _space_files(space: Space) -> Files:
    cells = space.cells
    matrix = {"data": cells.data, "indices": cells.indices, "indptr": cells.indptr} if space.is_sparse else {}
    about = {
        "counts": isinstance(space, Counts),
        "sample_size": space.sample_size,
        "documents": space.documents,
        "denominator": space.denominator,
        "parts": list(space.parts),
    }
    parts = {f"part-{index}": part for index, part in enumerate(space.parts.values())}
    axes = {**_axis_files("rows", space.rows), **_axis_files("columns", space.columns)}
    return {"about": about, **(matrix or {"vectors": cells}), **axes, **parts}


def _space(files: Files) -> Space:
    about, rows, columns = files["about"], _axis("rows", files), _axis("columns", files)
    cells = files.get("vectors")
    if cells is None:
        cells = csr(files["data"], files["indices"], files["indptr"], len(columns))
    parts = {name: files[f"part-{index}"] for index, name in enumerate(about["parts"])}
    parts = {name: part if isinstance(part, np.ndarray) else Labels(part) for name, part in parts.items()}
    figures = about["sample_size"], about["documents"], about["denominator"]
    return (Counts if about["counts"] else Space)(cells, rows, columns, *figures, parts)


def _corpus_files(corpus: Any) -> Files:
    spelling = {"lowercase": corpus.spelling.lowercase, "punctuation": corpus.spelling.punctuation}
    files = {
        "about": {"layers": list(corpus.layers), "units": list(corpus.offsets), "spelling": spelling},
        "spaces": corpus.spaces,
        "documents": corpus.documents,
        "metadata": dict(corpus.metadata),
    }
    for index, layer in enumerate(corpus.layers.values()):
        files |= {f"layer-{index}-ids": layer.ids, f"layer-{index}-labels": layer.labels}
    files |= {f"offsets-{index}": offsets for index, offsets in enumerate(corpus.offsets.values())}
    return files if corpus.heads is None else {**files, "heads": corpus.heads}


def _corpus(files: Files) -> Any:
    from dsmcore.values.corpus import Corpus, Layer

    about = files["about"]
    return Corpus(
        layers={
            name: Layer(files[f"layer-{index}-ids"], Labels(files[f"layer-{index}-labels"]))
            for index, name in enumerate(about["layers"])
        },
        offsets={unit: files[f"offsets-{index}"] for index, unit in enumerate(about["units"])},
        spaces=files["spaces"],
        documents=Labels(files["documents"]),
        metadata=files["metadata"],
        heads=files.get("heads"),
        spelling=Spelling(**about["spelling"]),
    )


def _vocabulary_files(vocabulary: Any) -> Files:
    arrays = {name: getattr(vocabulary, name) for name in ("type_of", *_MASKS)}
    return {"about": {"documents": vocabulary.documents}, **_axis_files("types", vocabulary.types), **arrays}


def _vocabulary(files: Files) -> Any:
    from dsmcore.values.vocabulary import Vocabulary

    arrays = {name: files[name] for name in ("type_of", *_MASKS)}
    return Vocabulary(types=_axis("types", files), documents=files["about"]["documents"], **arrays)


_ENCODERS: Mapping[str, Any] = {
    "corpus": _corpus_files,
    "vocabulary": _vocabulary_files,
    "space": _space_files,
    "model": lambda record: {"model": record},
}
_DECODERS: Mapping[str, Any] = {
    "corpus": _corpus,
    "vocabulary": _vocabulary,
    "space": _space,
    "model": lambda files: files["model"],
}
