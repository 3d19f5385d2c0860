"""Unit vectors at one byte a cell. A lone query waits on memory, so reading a quarter as much is faster."""

from collections.abc import Sequence

import numpy as np

from dsmcore.toolkit import Array, kernel, parallel, threads

_QUERY_LENGTH = 30_000  # Its cells fit 16 bits, and its product with a row fits 32.
_FLOAT32_ROUNDING = 1e-5


class Sketch:
    """Knows how far rounding moved each row, so it never loses a true neighbour."""

    def __init__(self, matrix: Array, inverse_lengths: Array) -> None:
        self._codes, self._zero_rows = np.zeros(matrix.shape, np.int8), np.flatnonzero(inverse_lengths == 0)
        self._steps, self._errors = np.zeros((2, len(matrix)), np.float32)
        _round_rows(np.asarray(matrix), inverse_lengths, self._codes, self._steps, self._errors)
        query_error = np.sqrt(matrix.shape[1]) / 2 / _QUERY_LENGTH
        self._errors += (1 + self._errors) * query_error + _FLOAT32_ROUNDING
        self._steps /= _QUERY_LENGTH

    def shortlist(self, unit_query: Array, count: int, leave_out: Sequence[int]) -> Array:
        """Every row that may be among the `count` with the highest cosine."""
        query = np.rint(unit_query * _QUERY_LENGTH).astype(np.int16)
        codes, steps = np.array_split(self._codes, threads()), np.array_split(self._steps, threads())
        parts = parallel(lambda part: _products(codes[part], steps[part], query), range(len(codes)))
        cosines = np.concatenate(list(parts))
        cosines[self._zero_rows] = cosines[np.asarray(leave_out, np.int64)] = -np.inf
        bar = max(np.partition(cosines - self._errors, -count)[-count], -2)  # No cosine is that low.
        return np.flatnonzero(cosines + self._errors >= bar)


@kernel
def _round_rows(matrix: Array, inverse_lengths: Array, codes: Array, steps: Array, errors: Array) -> None:
    for row in np.flatnonzero(inverse_lengths):
        unit = matrix[row] * inverse_lengths[row]
        steps[row] = np.abs(unit).max() / 127
        squared = 0.0
        for column, value in enumerate(unit):
            codes[row, column] = np.rint(value / steps[row])
            squared += (value - codes[row, column] * steps[row]) ** 2
        errors[row] = np.sqrt(squared)


@kernel
def _products(codes: Array, steps: Array, query: Array) -> Array:
    products = np.empty(len(codes), np.float32)
    for row in range(len(codes)):
        total = np.int32(0)
        for column in range(len(query)):
            total = np.int32(total + np.int32(codes[row, column]) * np.int32(query[column]))
        products[row] = total * steps[row]
    return products
