"""The row of sums that a spreadsheet may have at its foot."""

from collections.abc import Sequence

import numpy as np

from dsmcore.toolkit import Array

_NAMES = "total", "totals", "grand total", "sum", "summe", "gesamt", "all"


def ends_in_total(labels: Sequence[str], numbers: Array) -> bool:
    """Whether the last row has a label such as `Total`, and its numbers are the sums of those above."""
    named = len(labels) > 2 and labels[-1].lower().strip(": ") in _NAMES
    return named and np.allclose(numbers[-1], np.nansum(numbers[:-1], axis=0), rtol=1e-3)
