"""Small labelled matrices for the tests of scalers."""

import numpy as np
from scipy.sparse import csr_array

from dsmcore._base.arrays import dense
from dsmcore.data.labels import Labels
from dsmcore.data.space import Counts
from dsmcore.spec.stages import make_stage


def counts_of(rows):
    cells = csr_array(np.array(rows))
    height, width = cells.shape
    return Counts.of(cells, Labels(f"t{i}" for i in range(height)), Labels(f"f{i}" for i in range(width)))


def scaled(space, *scalers):
    """The numbers after the scalers, each a name or a mapping, as a dense array."""
    space = counts_of(space) if isinstance(space, list | np.ndarray) else space
    for scaler in scalers:
        space = make_stage("scaler", scaler).apply(space)
    return dense(space.matrix)
