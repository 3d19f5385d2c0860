"""Offsets and counts past 2³¹. Files with holes stand in for the billions of zeros."""

import numpy as np
import pytest

from dsmcore._base.arrays import csr, row_range
from dsmcore._base.memory import spool
from dsmcore._base.memory.scratch import scratch_in
from dsmcore.data.corpus import Corpus
from dsmcore.data.counting.merging import sum_counts
from dsmcore.data.labels import Labels
from dsmcore.data.layer import Layer
from dsmcore.data.pairs import Shard
from dsmcore.data.space import Axis, Counts
from dsmcore.data.vocabulary import Vocabulary
from dsmcore_builtin.shared.linalg import panels
from dsmcore_builtin.shared.linalg.slabs import Slab
from dsmcore_builtin.stages.contexts.surface import Surface
from dsmcore_builtin.stages.vocabulary.kernels import count_types

FAR = 2**31 + 10


@pytest.fixture
def ending_in(tmp_path):
    def array(last, dtype):
        mapped = np.memmap(
            path := tmp_path / f"{len(list(tmp_path.iterdir()))}", dtype, "w+", shape=FAR + len(last)
        )
        mapped[FAR:] = last
        return np.asarray(np.memmap(path, dtype, "r"))

    yield array
    for path in tmp_path.iterdir():
        path.unlink()


def test_tokens_far_into_a_corpus_are_counted(ending_in):
    starts = np.array([0, FAR, FAR + 3])
    form = Layer(ending_in([1, 2, 1], np.int32), Labels("xab"))
    corpus = Corpus({"form": form}, {"document": starts}, ending_in([1, 1, 1], np.uint8), Labels("12"))
    tally, every = np.zeros((3, 3), np.int64), np.ones(3, bool)
    count_types(form.ids, np.arange(3, dtype=np.int32), starts[1:], tally)
    assert tally[:, 0].tolist() == [0, 2, 1]
    vocabulary = Vocabulary(
        Axis(form.labels, None, np.array([FAR, 2, 1])), np.arange(3), every, every, every, 2
    )
    last = corpus.part(1, 2)
    assert last.origin["token"] == FAR
    counts = Surface(window=1).count([Shard(last, vocabulary)])
    assert counts.cells.toarray().tolist() == [[0, 0, 0], [0, 0, 2], [0, 2, 0]]


def test_cells_far_into_a_matrix_are_multiplied(ending_in):
    matrix = csr(ending_in([2, 3], np.float32), ending_in([0, 2], np.int64), np.array([0, FAR, FAR + 2]), 3)
    assert matrix.nnz == FAR + 2 and row_range(matrix, 1, 2).toarray().tolist() == [[2, 0, 3]]
    x, out = panels.new_panel(3), panels.new_panel(2)
    x[:] = [[1], [10], [100]]
    Slab(matrix, slice(1, 2)).forward(x, out)
    assert out[:, 0].tolist() == [0, 302]


def test_a_spooled_matrix_widens_its_cells_and_columns_on_the_way(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "_HELD_BYTES", 8)
    monkeypatch.setattr(spool, "index_type", lambda cells, _: np.int32 if cells < 7 else np.int64)
    columns, offsets = np.arange(5, dtype=np.int32), np.array([0, 5])
    with scratch_in(tmp_path / "scratch"):
        matrix = spool.stacked([(columns + 1, columns, offsets), (np.arange(5) + FAR, columns, offsets)], 5)
        assert matrix.toarray().tolist() == [[1, 2, 3, 4, 5], [FAR + n for n in range(5)]]


def test_merged_counts_outgrow_32_bits():
    part = Counts.of(
        csr(np.array([2**31 - 1], np.int32), np.array([0]), np.array([0, 1]), 1), Labels("a"), Labels("b")
    )
    total = sum_counts([part] * 5)
    assert total.cells.data.tolist() == [5 * (2**31 - 1)] == [total.sample_size]
