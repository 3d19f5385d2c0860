"""Every benchmark script makes a trial run, so that none goes stale."""

import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "benchmarks"
MODULES = sorted(path.stem for path in FOLDER.glob("*.py"))
SCRIPTS = [
    name for name in MODULES if "__main__" in (FOLDER / f"{name}.py").read_text("utf-8") and name != "all"
]


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """One folder, so that the scripts share their models as in a real run."""
    return tmp_path_factory.mktemp("benchmarks")


@pytest.fixture
def trial(work, monkeypatch):
    """The scripts' helpers read the environment as they are imported, so each run imports them anew."""
    monkeypatch.setenv("DSM_BENCH_TRIAL", "1")
    monkeypatch.setenv("DSM_BENCH_DIR", str(work))
    monkeypatch.syspath_prepend(FOLDER)
    for name in MODULES:
        monkeypatch.delitem(sys.modules, name, raising=False)
    yield
    for name in MODULES:
        sys.modules.pop(name, None)


@pytest.mark.filterwarnings("ignore")  # Tiny corpora earn many warnings.
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_runs_to_its_end(name, trial, data, gensim, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(FOLDER / f"{name}.py"), run_name="__main__")
    assert any(map(str.isdigit, capsys.readouterr().out))


def test_make_bench_runs_every_script():
    listed = runpy.run_path(str(FOLDER / "all.py"))
    assert sorted([*listed["AT_FULL_SIZE"], *listed["ON_ONE_SHARD"]]) == SCRIPTS
