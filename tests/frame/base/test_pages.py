"""Releasing the pages of mapped files."""

import sys

import numpy as np
import pytest

from dsmcore._base.memory.budget import resident
from dsmcore._base.memory.scratch import scratch_in
from dsmcore._base.memory.spool import Spool
from dsmcore.toolkit import release_pages_of


@pytest.mark.skipif(sys.platform != "linux", reason="other systems free pages when they choose")
def test_an_array_in_a_scratch_file_frees_its_memory_and_keeps_its_numbers(tmp_path):
    with scratch_in(tmp_path / "scratch"):
        (spool := Spool(np.int64)).add(np.ones(1 << 22, np.int64))
        array = spool.array()
        assert array.sum() == 1 << 22
        held = resident()
        release_pages_of(array[1:])
        assert held - resident() > array.nbytes / 2
        assert array.sum() == 1 << 22


def test_any_other_array_is_left_alone(tmp_path):
    """A private map would lose what was written to it."""
    np.save(tmp_path / "zeros.npy", np.zeros(10_000))
    for array in np.load(tmp_path / "zeros.npy", mmap_mode="c"), np.zeros(10_000):
        array[:] = 1
        release_pages_of(array)
        assert array.all()
