"""An object's files, read on first use and checked for type and shape."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from dsmcore._base.arrays import Array
from dsmcore.data.labels import Labels

Files = Mapping[str, Any]
_KINDS = {"numbers": "iuf", "integers": "iu", "booleans": "b"}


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


def array_in(files: Files, name: str, holds: str, *shape: int | None) -> Array:
    """The array, if it has this kind of dtype and this shape. None stands for any length."""
    array: Array = files[name]
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    if not fits or array.dtype.kind not in _KINDS[holds]:
        raise ValueError(f"{name} should hold {holds} of shape {shape}, not {array.dtype} of {array.shape}")
    return array


def labels_in(files: Files, name: str) -> Labels:
    if isinstance(labels := files[name], list):
        with suppress(TypeError):
            "".join(labels)  # The fastest check that all are strings.
            return Labels(labels)
    raise ValueError(f"{name} should hold a list of strings")
