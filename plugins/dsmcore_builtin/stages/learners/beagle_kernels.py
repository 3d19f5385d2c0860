"""BEAGLE's order information, summed as spectra, in which circular convolution is a plain product.

For a token, with Lᵢ the product of the codes of the i words to its left and Rⱼ likewise to its right, this is
Σ Lᵢ Rⱼ over 0 < i + j ≤ reach.  Real and imaginary parts lie apart, so that the loops run on vectors.
"""

import numpy as np
from numba import extending

from dsmcore.toolkit import Array, kernel


@extending.register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _multiply(x: Array, code: Array, shift: int, out: Array) -> None:
    real, imaginary = code[0, shift:], code[1, shift:]
    for k in range(x.shape[1]):
        out[0, k] = x[0, k] * real[k] - x[1, k] * imaginary[k]
        out[1, k] = x[0, k] * imaginary[k] + x[1, k] * real[k]


@extending.register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _add(x: Array, out: Array) -> None:
    for part in range(2):
        for k in range(x.shape[1]):
            out[part, k] += x[part, k]


@kernel
def sum_orders(stream: Array, positions: Array, codes: Array, reach: int) -> Array:
    """The sum for some tokens of a stream that has -1 wherever an n-gram must end."""
    shape = 2, codes.shape[2] - 2 * reach
    rights, total = np.zeros((reach + 1, *shape), np.float32), np.zeros(shape, np.float64)
    inner, outer = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    rights[0, 0] = 1
    for position in positions:
        left = right = 0
        while left < reach and stream[position - left - 1] >= 0:
            left += 1
        while right < reach and stream[position + right + 1] >= 0:
            right += 1
            _multiply(rights[right - 1], codes[stream[position + right]], reach + right, rights[right])
        for step in range(1, right + 1):  # From here on, running sums.
            _add(rights[step - 1], rights[step])
        outer[:] = 0
        for step in range(left, 0, -1):  # Horner's rule, from the farthest word inwards.
            _add(rights[min(right, reach - step)], outer)
            _multiply(outer, codes[stream[position - step]], reach - step, inner)
            inner, outer = outer, inner
        _add(rights[right], outer)
        _add(outer, total)
    total[0] -= len(positions)  # The token alone is no n-gram.
    return total
