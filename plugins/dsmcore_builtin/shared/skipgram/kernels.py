"""Drawing pairs from the rows of a matrix of counts."""

import numpy as np

from dsmcore.toolkit import Array, kernel


@kernel
def draw_bundles(
    offsets: Array,
    columns: Array,
    counts: Array,
    rows: Array,
    spacings: Array,
    phases: Array,
    part_of: Array,
    drawn: Array,
    sizes: Array,
    bundles: Array,
) -> int:
    """Draw from each of `rows` at even spacings along its counts, bundle the draws, and return how many bundles.

    A bundle's features lie in one part, and far apart in the row. `drawn` and `sizes` are room for one row's
    draws, by part.
    """
    filled = 0
    for at, row in enumerate(rows):
        for part in range(len(sizes)):
            sizes[part] = 0
        spacing = spacings[at]
        ahead = phases[at] * spacing
        for cell in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            ahead -= counts[cell]
            while ahead < 0:
                part = part_of[columns[cell]]
                drawn[part, sizes[part]] = columns[cell]
                sizes[part] += 1
                ahead += spacing
        for part in range(len(sizes)):
            count = (sizes[part] + 3) // 4
            for first in range(count):
                size = 0
                for slot in range(4):
                    size += first + slot * count < sizes[part]
                    bundles[filled, 2 + slot] = drawn[part, first + (size - 1) * count]
                bundles[filled, 0], bundles[filled, 1] = row, size
                filled += 1
    return filled
