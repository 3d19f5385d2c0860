import numpy as np
import pytest

import dsmcore
from dsmcore.data.corpus import Corpus
from dsmcore.data.counting import rows

CONTEXTS = [
    {"type": "surface", "weighting": "gaussian", "subsample": 0.01, "structured": "position"},
    {"type": "surface", "window": 12, "distance": "characters", "weighting": "inverse-distance"},
    {"type": "textual"},
    {"type": "document"},
    {"type": "pattern", "patterns": "X 1 _? Y", "targets": "pairs", "min_count": 2},
    {"type": "pattern", "mine": {"size": 5}, "structured": True},
]


@pytest.mark.parametrize("context", CONTEXTS, ids=lambda context: context["type"])
def test_threads_shards_and_blocks_change_neither_id_nor_counts(context, tmp_path, monkeypatch):
    documents = (np.random.default_rng(0).zipf(1.4, (60, 80)) % 200).astype(str).tolist()
    spec = {"context": context, "vocabulary": {"min_count": 2, "features": {"max_size": 50}}}
    one = dsmcore.build(spec, documents, store=tmp_path / "one", threads=1)

    cut = Corpus.shards
    monkeypatch.setattr(Corpus, "shards", lambda corpus, tokens=None: cut(corpus, 500))
    monkeypatch.setattr(rows, "_BLOCK_WORK", 500)
    two = dsmcore.build(spec, documents, store=tmp_path / "two", threads=2)

    def everything(model):
        counts = model.counts
        arrays = counts.cells.data, counts.cells.indices, counts.cells.indptr
        stored = [array.tobytes() for array in (*arrays, counts.rows.totals, counts.columns.totals)]
        return model.id, list(counts.terms), list(counts.features), counts.sample_size, stored

    assert one.counts.cells.nnz > 100
    assert everything(one) == everything(two)
