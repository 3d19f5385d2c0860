"""Names for the arrays the solvers pass around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Singles: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Matrix: TypeAlias = Any  # A scipy CSR matrix or a dense array.
Offset: TypeAlias = tuple[Floats, Floats]  # (a, b), standing for outer(a, b).
Triplets: TypeAlias = tuple[Singles, Doubles, Singles]  # U, s, V.
