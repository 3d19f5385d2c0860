"""A flat array that grows at its end, without the second copy that concatenating would make."""

from typing import Any

import numpy as np

from dsmcore.values.arrays import Array


class Spool:
    def __init__(self, dtype: Any) -> None:
        self._dtype, self._bytes = np.dtype(dtype), bytearray()

    def __len__(self) -> int:
        return len(self._bytes) // int(self._dtype.itemsize)

    def add(self, piece: Array) -> None:
        """The type widens if the piece needs that."""
        if (wider := np.promote_types(self._dtype, piece.dtype)) != self._dtype:
            self._dtype, self._bytes = wider, bytearray(self.array().astype(wider).data)
        self._bytes += np.ascontiguousarray(piece, wider).data

    def array(self) -> Array:
        """All that was added. Add nothing afterwards."""
        return np.frombuffer(self._bytes, self._dtype)
