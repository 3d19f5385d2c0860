"""What all tests share: a fresh store, the real data, the demo model and the command line."""

import os
from pathlib import Path

# BLAS threads wait for each other by spinning, which crawls when test processes share the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import dsmcore
from dsmcore.cli.main import dsm as dsm_command
from dsmcore.io.demo import demo_spec

pytest_plugins = [f"support.{name}" for name in ("files", "large", "speeches", "toys")]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_it_may_not_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_it_may_not_skip((yield))


def _failed_if_it_may_not_skip(report):
    if report.skipped and os.environ.get("DSM_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"DSM_NO_SKIPS allows no skip: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """An empty store, which is also the default one."""
    monkeypatch.setenv("DSM_STORE", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture(autouse=True)
def no_downloads(tmp_path, monkeypatch):
    """A test that wants a named data set must serve it itself."""
    monkeypatch.setenv("DSM_MIRROR", "unreachable://tests")
    monkeypatch.setenv("DSM_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def data():
    """The folder of real data."""
    if not (folder := os.environ.get("DSM_DATA")) or not Path(folder).is_dir():
        pytest.skip("DSM_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def gensim():
    """A peer that has no build for the newest Python."""
    return pytest.importorskip("gensim")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The default recipe on the demo corpus, named `demo`. Tests must leave its store as it is."""
    return dsmcore.build(demo_spec(), name="demo", store=tmp_path_factory.mktemp("demo"))


@pytest.fixture
def dsm():
    """Runs `dsm` in this process. The result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, input=None):
        return CliRunner().invoke(dsm_command, list(map(str, arguments)), input, catch_exceptions=False)

    return run
