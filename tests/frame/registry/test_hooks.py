"""Hooks are called through pluggy, one plugin at a time, and queries are loaded one at a time."""

import subprocess
import sys

import pytest

from dsmcore import DsmWarning
from dsmcore.registry.plugins import registry

RELEASED = """
import dsmcore

def size(model):
    return len(model)

@dsmcore.hookimpl
def dsm_queries():
    return [size]
"""
WRAPPER = """
import dsmcore

def wrapped(model): ...

@dsmcore.hookimpl(wrapper=True)
def dsm_queries():
    return [*(yield), [wrapped]]
"""


@pytest.mark.parametrize("marker", ["hookimpl", "hookimpl(tryfirst=True)", "hookimpl(trylast=True)"])
def test_a_hook_without_the_argument_works(install, dsm, toy, marker):
    install("older", RELEASED.replace("hookimpl", marker))
    assert registry().query("nothing") is None
    assert toy.size() == len(toy) == int(dsm("size", "reduced").stdout)
    assert ["Other", "size"] in map(str.split, dsm("--help").stdout.splitlines())
    assert registry().problems == []


def test_a_wrapper_runs_and_hides_nothing_of_other_plugins(install):
    install("around", WRAPPER.replace("[*(yield), [wrapped]]", "(yield)[:0] + [[wrapped]]"))
    install("older", RELEASED)
    assert {"wrapped", "size", "neighbours"} <= set(registry().queries)
    assert registry().origin(registry().query("neighbours")).is_built_in
    assert registry().problems == []


@pytest.mark.parametrize(
    "source",
    [RELEASED.replace("[size]", "1 / 0"), WRAPPER.replace("[wrapped]", "1 / 0")],
    ids=["hook", "wrapper"],
)
def test_a_failing_hook_takes_no_other_down(install, source):
    install("broken", source)
    install("older", RELEASED)
    with pytest.warns(DsmWarning, match="'broken'.* failed in dsm_queries: ZeroDivisionError"):
        assert {"size", "neighbours"} <= set(registry().queries)


def test_a_plugin_is_told_which_query_is_wanted(install):
    install(
        "lazy",
        RELEASED.replace("dsm_queries():", "dsm_queries(name):\n    asked.append(name)") + "asked = []",
    )
    assert registry().query("size") is registry().queries["size"]
    assert sys.modules["lazy"].asked == ["size", None]


def test_one_built_in_query_is_loaded_alone():
    script = "import sys, dsmcore; dsmcore.Model.neighbours; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    homes = {query.__module__ for query in registry().queries.values()}
    assert loaded & homes == {registry().query("neighbours").__module__}
