"""The compiled loops of counting."""

from dsmcore.kernels import kernel
from dsmcore.values.arrays import Array


@kernel
def marginals(starts: Array, columns: Array, data: Array, by_row: Array, by_column: Array) -> None:
    """Both sums of a CSR matrix in one pass. Scipy would first widen a copy of all its cells."""
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            by_row[row] += data[cell]
            by_column[columns[cell]] += data[cell]
