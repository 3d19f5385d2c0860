"""The compiled choice among overlapping phrases."""

from dsmcore.toolkit import Array, kernel


@kernel
def drop_overlaps(lengths: Array) -> None:
    """`lengths` has the longest phrase that starts at each place, or 0. The leftmost phrase wins."""
    free = 0
    for place in range(len(lengths)):
        if place < free:
            lengths[place] = 0
        else:
            free = place + lengths[place]
