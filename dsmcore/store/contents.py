"""The checks that read every number of an object, which are too slow for each query."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dsmcore._base.arrays import Array, is_sparse
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.store.files import reading
from dsmcore.store.objects import KEY, StoredObject

_STEP = {
    "label": str,
    "key": str,
    "inputs": list,
    "stages": list,
    "settings": dict,
    "figures": dict,
    "warnings": list,
    "bytes": int,
}
_INPUT = {"name": str, "sha256": str, "bytes": int, "use": str}


def check_contents(stored: StoredObject) -> None:
    """Check types and shapes, and that no index points outside its array, where compiled loops would go."""
    with reading(stored.folder):
        _CHECKS[stored.manifest["kind"]](stored.value())


def _check_space(space: Space) -> None:
    for matrix in (space.cells, *space.parts.values()):
        if not isinstance(matrix, tuple) and is_sparse(matrix):
            _check_offsets(matrix.indptr, len(matrix.data))
            _check_range(matrix.indices, 0, matrix.shape[1])


def _check_corpus(corpus: Corpus) -> None:
    for layer in corpus.layers.values():
        _check_range(layer.ids, 0, len(layer.labels))
    for offsets in corpus.offsets.values():
        _check_offsets(offsets, len(corpus))
    if corpus.heads is not None:
        _check_range(corpus.heads + np.arange(len(corpus)), 0, len(corpus))


def _check_vocabulary(vocabulary: Vocabulary) -> None:
    _check_range(vocabulary.type_of, -1, len(vocabulary.types))


def _check_model(record: Mapping[str, Any]) -> None:
    for entries, fields in ((record["steps"], _STEP), (record["inputs"], _INPUT)):
        if not all(isinstance(entry[name], kind) for entry in entries for name, kind in fields.items()):
            raise ValueError("a step or an input is recorded wrongly")
    keys = [step["key"] for step in record["steps"]]
    named = {key for group in record["roles"].values() for key in group}
    if not all(map(KEY.fullmatch, keys)) or not named <= set(keys) or record["roles"]["space"] != keys[-1:]:
        raise ValueError("its roles and its steps disagree")


def _check_range(indices: Array, low: int, stop: int) -> None:
    if len(indices) and not low <= indices.min() <= indices.max() < stop:
        raise ValueError("an index is out of range")


def _check_offsets(offsets: Array, end: int) -> None:
    if offsets[0] != 0 or offsets[-1] != end or (offsets[1:] < offsets[:-1]).any():
        raise ValueError("its offsets are out of order")


_CHECKS: Mapping[str, Callable[[Any], None]] = {
    "space": _check_space,
    "corpus": _check_corpus,
    "vocabulary": _check_vocabulary,
    "model": _check_model,
}
