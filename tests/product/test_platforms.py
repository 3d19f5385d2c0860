"""What other systems do differently, as far as it can be staged on any."""

import errno
import gc
import lzma
import os
import re
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from numba.core import caching

import dsmcore
from dsmcore._base.kernels import kernel
from dsmcore._base.memory.budget import Budget, within
from dsmcore._base.memory.scratch import scratch_in, zeros
from dsmcore.model import stored_model
from dsmcore.store import files

TEXT = [["a", "dog", "bites", "a", "man"]]


def refusing(number):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    return refuse


def test_a_dropped_model_lets_go_of_its_files_without_a_collection():
    dsmcore.build({}, TEXT, name="m")
    gc.disable()
    try:
        (model := dsmcore.load("m")).neighbours("dog")
        alive = weakref.ref(model)
        del model
        assert alive() is None
    finally:
        gc.enable()


def test_too_many_open_files_is_no_damage_to_repair(monkeypatch):
    dsmcore.build({}, TEXT)
    with monkeypatch.context() as patch, pytest.raises(dsmcore.StoreError, match="Cannot read"):
        patch.setattr(files, "_mapped", refusing(errno.EMFILE))
        dsmcore.verify(repair=True)
    assert dsmcore.verify().sound


def test_gc_goes_on_past_what_is_in_use(monkeypatch):
    dsmcore.remove(model := dsmcore.build({}, TEXT))
    rename, in_use = Path.rename, stored_model(model).record["roles"]["space"][0]
    monkeypatch.setattr(
        Path, "rename", lambda a, b: (refusing(errno.EACCES) if a.name == in_use else rename)(a, b)
    )
    with pytest.warns(dsmcore.DsmWarning, match="may be in use"):
        dsmcore.gc()
    assert list(stored_model(model).store.objects.keys()) == [in_use]


def test_a_kernel_runs_with_nowhere_to_keep_it(monkeypatch):
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refusing(errno.EROFS))
    assert kernel(lambda x: x + 1)(1) == 2


def test_an_array_in_a_file_without_fallocate(monkeypatch, tmp_path):
    monkeypatch.delattr(os, "posix_fallocate", raising=False)
    with within(Budget(1000, 0, False)), scratch_in(tmp_path):
        assert np.array_equal(zeros((700, 500), np.float32), np.zeros((700, 500)))


def test_an_accent_in_a_file_name_gives_one_id_however_it_is_stored(tmp_path):
    for folder, name in ("a", "caf\u00e9.txt"), ("b", "cafe\u0301.txt"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text("a dog")
    assert dsmcore.build({}, tmp_path / "a").id == dsmcore.build({}, tmp_path / "b").id


def test_more_dimensions_than_there_are_words():
    with pytest.warns(dsmcore.DsmWarning, match="300"):
        model = dsmcore.build({"reducer": {"type": "svd", "dimensions": 300}}, TEXT)
    assert model.summary().dimensions == model.vectors.shape[1] == 4


def test_a_script_that_fails_in_the_middle_of_a_packed_file_still_ends(tmp_path):
    text = np.random.default_rng(0).bytes(3 << 20).hex("\n", 40)
    (path := tmp_path / "large.txt.xz").write_bytes(lzma.compress(text.encode(), preset=0) * 6)
    script = "import pathlib, sys; from dsmcore.toolkit import read_lines\n"
    script += "next(lines := read_lines(pathlib.Path(sys.argv[1]))); raise KeyError"
    ended = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, timeout=60)
    assert ended.stderr.endswith("KeyError\n")


def test_numba_itself_is_imported_before_any_of_its_parts():
    """Else a thread does not wait for another that is still importing it, and the two can deadlock."""
    root = Path(__file__).parents[2]
    texts = {
        path: path.read_text("utf-8") for top in ("dsmcore", "plugins") for path in (root / top).rglob("*.py")
    }
    firsts = {path: re.search(r"^ *(from|import) (numba\S*)", text, re.M) for path, text in texts.items()}
    assert {found[2] for found in firsts.values() if found} == {"numba"}
