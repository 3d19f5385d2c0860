"""Arrays that lie in memory while they are small beside the budget, and otherwise in a nameless file."""

import io
import math
import mmap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, Literal

import numpy as np

from dsmcore.errors import StoreError
from dsmcore.memory.budget import budget
from dsmcore.memory.residence import releasable
from dsmcore.values.arrays import Array, Matrix, csr, offsets_of

_SHARE = 32  # No array in memory takes more than one part in so many of the budget.
_PIECE = 1 << 22


def fits(size: int) -> bool:
    """Whether an array of so many bytes may lie in memory."""
    return size * _SHARE <= budget().size


class Spool:
    """A flat array that grows at its end, without the second copy that concatenating would make."""

    def __init__(self, dtype: Any, *, on_disk: bool = False) -> None:
        self._dtype, self._size, self._on_disk = np.dtype(dtype), 0, on_disk
        self._file: IO[bytes] = io.BytesIO()

    def __len__(self) -> int:
        return self._size

    def __del__(self) -> None:
        if not isinstance(self._file, io.BytesIO):
            self._file.close()  # A map keeps the file's contents by itself.

    def add(self, piece: Array) -> None:
        """The type widens if the piece needs that."""
        if (wider := np.promote_types(self._dtype, piece.dtype)) != self._dtype:
            earlier = self.array()
            self.__del__()
            self._dtype, self._size, self._file = wider, 0, io.BytesIO()
            for start in range(0, len(earlier), _PIECE):
                self.add(earlier[start : start + _PIECE])
        self._size += piece.size
        with _explained():
            if isinstance(self._file, io.BytesIO) and (
                self._on_disk or not fits(self._size * wider.itemsize)
            ):
                from tempfile import TemporaryFile

                held, self._file = self._file, TemporaryFile(dir=budget().folder)  # noqa: SIM115
                self._file.write(held.getbuffer())
            self._file.write(np.ascontiguousarray(piece, wider).reshape(-1).data)
            self._file.flush()

    def array(self) -> Array:
        """All that was added. Add nothing afterwards."""
        if not self._size:
            return np.empty(0, self._dtype)
        if isinstance(self._file, io.BytesIO):
            return np.frombuffer(self._file.getbuffer(), self._dtype)
        with _explained():
            return np.frombuffer(releasable(mmap.mmap(self._file.fileno(), 0)), self._dtype)


def empty(shape: tuple[int, ...], dtype: Any, order: Literal["C", "F"] = "C") -> Array:
    """`np.empty`, for an array that may be large."""
    size = math.prod(shape)
    if fits(size * np.dtype(dtype).itemsize):
        return np.empty(shape, dtype, order)
    spool, zeros = Spool(dtype, on_disk=True), np.zeros(min(size, _PIECE), dtype)
    for start in range(0, size, _PIECE):  # In a file with holes, a full disk would end the process.
        spool.add(zeros[: size - start])
    return spool.array().reshape(shape, order=order)


def stacked(blocks: Iterable[Matrix], *, on_disk: bool = False) -> Matrix:
    """Sparse blocks of rows as one matrix, with one block in hand at a time."""
    blocks = iter(blocks)
    first, sizes = next(blocks), []
    data, columns = Spool(first.dtype, on_disk=on_disk), Spool(np.int32, on_disk=on_disk)
    for block in chain([first], blocks):
        data.add(block.data)
        columns.add(block.indices)
        sizes.append(np.diff(block.indptr))
        if len(data) >= 2**31:  # Scipy wants columns as wide as the offsets.
            columns.add(np.empty(0, np.int64))
    return csr(data.array(), columns.array(), offsets_of(np.concatenate(sizes)), first.shape[1])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"Cannot keep what does not fit the memory in {budget().folder}: {error.strerror or error}."
        raise StoreError(
            f"{problem} Free some space, or use another --store. No model was harmed."
        ) from error
