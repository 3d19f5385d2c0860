"""Threads, and files that appear whole or not at all."""

import pytest

from dsmcore._base.runtime import parallel, running, threads
from dsmcore.errors import DsmError
from dsmcore.io.outputs import drafted


@pytest.mark.parametrize("count", [1, 3])
def test_parallel_keeps_the_order_and_does_not_multiply_threads(count):
    with running(count):
        assert list(parallel(lambda n: (n * n, threads()), range(50))) == [(n * n, 1) for n in range(50)]


def test_parallel_takes_items_only_as_results_are_used():
    items = iter(range(1000))
    with running(2):
        assert next(parallel(str, items)) == "0"
    assert next(items) < 10


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), drafted(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(target, "old")]


def test_a_missing_folder_is_a_plain_error(tmp_path):
    with pytest.raises(DsmError, match=r"Cannot write .*out"), drafted(tmp_path / "no" / "out") as draft:
        draft.write_text("text")
