"""The cutoff of `ppmi`."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import dsmcore


@pytest.mark.parametrize("stored", [np.array, csr_array])
def test_cells_up_to_the_cutoff_score_zero_and_still_count_in_the_totals(stored):
    counts = np.random.default_rng(0).integers(1, 9, (12, 7)) / 4
    pmi = np.log2(counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0)))
    assert (pmi[counts == 1.25] > 0).any()
    spec = {"scalers": [{"type": "ppmi", "cutoff": 1.25}]}
    model = dsmcore.from_matrix(stored(counts), list("abcdefghijkl"), counts=True, spec=spec)
    assert csr_array(model.vectors).toarray() == pytest.approx(pmi.clip(0) * (counts > 1.25), abs=1e-6)
