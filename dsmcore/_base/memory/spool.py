"""Arrays and matrices that grow at their end: in memory while they are small, and then in a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from dsmcore._base.arrays import Array, Sparse, csr, index_type, offsets_of
from dsmcore._base.memory.scratch import HEAD, forget, has_scratch, mapped, new_path, writing_scratch

_HELD_BYTES = 1 << 22


class Spool:
    """A one-dimensional array that is built by appending pieces."""

    def __init__(self, dtype: Any) -> None:
        self._start(np.dtype(dtype))

    def _start(self, dtype: np.dtype[Any]) -> None:
        self._dtype, self._length, self._held = dtype, 0, bytearray()
        self._path: Path | None = None

    def __len__(self) -> int:
        return self._length

    def add(self, piece: Array) -> None:
        """Append a piece. The array's type widens if the piece needs that."""
        self._widen(piece.dtype)
        content = np.ascontiguousarray(piece, self._dtype).data
        self._length += len(piece)
        if self._path or (len(self._held) + content.nbytes > _HELD_BYTES and has_scratch()):
            self._write(content)
        else:
            self._held += content

    def _widen(self, dtype: Any) -> None:
        if (wider := np.promote_types(self._dtype, dtype)) != self._dtype:
            old, path = self.array(), self._path
            self._start(wider)
            for start in range(0, len(old), _HELD_BYTES):
                self.add(old[start : start + _HELD_BYTES])
            if path:
                forget(path)

    def array(self) -> Array:
        """All that was added. Add nothing afterwards."""
        if not self._path:
            return np.frombuffer(self._held, self._dtype)
        with writing_scratch(), self._path.open("rb") as file:
            return mapped(file, self._dtype)

    def _write(self, content: memoryview) -> None:
        earlier: list[Any] = [] if self._path else [bytes(HEAD), self._held]
        self._path, self._held = self._path or new_path(), bytearray()
        with writing_scratch(), self._path.open("ab") as file:
            file.writelines([*earlier, content])


def stacked(blocks: Iterable[tuple[Array, Array, Array]], width: int) -> Sparse:
    """The sparse matrix of some blocks of rows, each given as cells, columns and row offsets."""
    cells, columns, sizes = Spool(bool), Spool(np.int32), [np.zeros(0, np.int64)]
    for own_cells, own_columns, offsets in blocks:
        cells.add(own_cells)
        columns.add(own_columns.astype(index_type(len(cells), width), copy=False))
        sizes.append(np.diff(offsets))
    return csr(cells.array(), columns.array(), offsets_of(np.concatenate(sizes)), width)
