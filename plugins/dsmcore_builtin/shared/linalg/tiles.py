"""A sparse matrix copied into tiles, each where a strip of rows crosses a band of columns.

A tile's cells lie together in memory, and the rows of a panel that they meet stay in a core's own cache.
Every number of a product is summed in the order of the matrix's cells, so tiles and threads change no bit.
"""

from typing import NamedTuple

import numpy as np

from dsmcore.toolkit import Array, offsets_of, parallel, release_pages_of, zeros
from dsmcore_builtin.shared.linalg import panels
from dsmcore_builtin.shared.linalg.layout import strips_and_bands
from dsmcore_builtin.shared.linalg.types import Integers, Matrix, Singles


class Tile(NamedTuple):
    rows: slice
    columns: slice
    cells: tuple[Integers, Integers, Integers]  # Offsets, columns and the bits of the values, as in CSR.


class Tiles(NamedTuple):
    """A matrix A, as the tiles of each strip."""

    strips: list[list[Tile]]

    @classmethod
    def of(cls, matrix: Matrix, rows: slice, *, half: bool = False) -> "Tiles":
        """Copy some rows of a CSR matrix with sorted indices, in single or in `half` precision."""
        starts = matrix.indptr[rows.start : rows.stop + 1]
        indices, data = (part[starts[0] : starts[-1]] for part in (matrix.indices, matrix.data))
        starts = starts - starts[0]
        columns, values = panels.new_columns(len(data)), zeros(data.shape, np.uint16 if half else np.uint32)
        strips, bands = strips_and_bands(starts, indices, matrix.shape[1], panels.WIDTH * values.itemsize)

        def fill(job: tuple[slice, Integers]) -> list[Tile]:
            strip, offsets = job
            first, tiles = int(starts[strip.start]), []
            own = (starts[strip.start : strip.stop + 1] - first).astype(np.uint64)
            cells, cursors = slice(first, starts[strip.stop]), own[:-1].copy()
            given = _frozen(indices[cells]), _frozen(np.asarray(data[cells], np.float32).view(np.uint32))
            for band, ends in zip(bands, offsets, strict=True):
                rest = columns[first:], values[first:]
                panels.take_band(cursors, own[1:], *given, band.start, band.stop, ends, *rest)
                taken = slice(first, first := first + int(ends[-1]))
                tiles.append(Tile(strip, band, (ends, columns[taken], values[taken])))
            for copied in indices, data:
                release_pages_of(copied)
            return tiles

        return cls(list(parallel(fill, zip(strips, _blank_offsets(strips, len(bands)), strict=True))))

    def transposed(self) -> "Tiles":
        """A copy that holds `A.T`."""
        bands = list(zip(*self.strips, strict=True))
        starts = offsets_of(np.array([sum(len(tile.cells[1]) for tile in band) for band in bands]))
        rows = panels.new_columns(int(starts[-1]))
        values = zeros(rows.shape, bands[0][0].cells[2].dtype)

        def fill(job: tuple[tuple[Tile, ...], Integers, int]) -> list[Tile]:
            band, offsets, first = job
            tiles = []
            for tile, ends in zip(band, offsets, strict=True):
                taken = slice(first, first := first + len(tile.cells[1]))
                tiles.append(Tile(tile.columns, tile.rows, (ends, rows[taken], values[taken])))
                panels.transpose(*tile.cells, *tiles[-1].cells)
            return tiles

        blank = _blank_offsets([band[0].columns for band in bands], len(self.strips))
        return Tiles(list(parallel(fill, zip(bands, blank, starts[:-1].tolist(), strict=True))))

    def multiply(self, x: Singles | Integers, out: Singles) -> None:
        """`out[:] = A @ x`, for a panel in either precision."""

        def fill(strip: list[Tile]) -> None:
            own = out[strip[0].rows]
            own[:] = 0
            for tile in strip:
                panels.gather(*tile.cells, x[tile.columns], own)

        list(parallel(fill, self.strips))

    def add_transposed(self, x: Singles, out: Singles) -> None:
        """`out += A.T @ x`."""

        def add(band: tuple[Tile, ...]) -> None:
            for tile in band:
                panels.scatter(*tile.cells, x[tile.rows], out[tile.columns])

        list(parallel(add, zip(*self.strips, strict=True)))


def _blank_offsets(strips: list[slice], bands: int) -> list[Integers]:
    """For each strip, room for the offsets of each of its tiles."""
    table = zeros((bands, strips[-1].stop + len(strips)), np.uint32)
    return [table[:, strip.start + number : strip.stop + number + 1] for number, strip in enumerate(strips)]


def _frozen(array: Array) -> Array:
    """A read-only view, so that memory maps and ordinary arrays share one compiled kernel."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
