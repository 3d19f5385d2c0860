"""The inner loop of repeated bisection."""

import numpy as np

from dsmcore.toolkit import Array, kernel

_MOST_PASSES = 30


@kernel
def refine(similarities: Array, sides: Array, order: Array) -> float:
    """Move rows to the other side, one at a time, while that raises I2. Return its final value."""
    size = len(sides)
    links, inner, sizes = np.zeros((2, size)), np.zeros(2), np.zeros(2)
    for row in range(size):
        for other in range(size):
            links[sides[row], other] += similarities[row, other]
    for row in range(size):
        inner[sides[row]] += links[sides[row], row]
        sizes[sides[row]] += 1
    for _ in range(_MOST_PASSES):
        moved = False
        for row in order:
            here, there = sides[row], 1 - sides[row]
            left = inner[here] - 2 * links[here, row] + similarities[row, row]
            joined = inner[there] + 2 * links[there, row] + similarities[row, row]
            if sizes[here] > 1 and _criterion(left, joined) > _criterion(inner[0], inner[1]) + 1e-9:
                sides[row], inner[here], inner[there], moved = there, left, joined, True
                sizes[here] -= 1
                sizes[there] += 1
                for other in range(size):
                    links[here, other] -= similarities[row, other]
                    links[there, other] += similarities[row, other]
        if not moved:
            break
    return _criterion(inner[0], inner[1])


@kernel
def _criterion(first: float, second: float) -> float:
    return float(np.sqrt(max(first, 0.0)) + np.sqrt(max(second, 0.0)))
