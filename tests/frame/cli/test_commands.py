"""The `dsm` group, and commands made from signatures."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import click
import pytest

from dsmcore import Model
from dsmcore.cli.main import dsm as root
from dsmcore.cli.overview import BUILT_IN
from dsmcore.registry.plugins import registry


def echo_back(
    model: Model,
    other: Model,
    *words: str,
    n: Annotated[int, "How many."] = 3,
    by: Literal["sum", "product"] = "sum",
    also: Sequence[str] | None = None,
    pair: Sequence[tuple[str, int]] = (),
    tidy: bool = True,
    output: Path | None = None,
    untyped=0.5,
) -> "NotImportedYet":  # noqa: F821
    """Say what was given."""
    return [model.name, other.name, words, n, by, also, pair, tidy, output and output.suffix, untyped]


@pytest.fixture
def offer(monkeypatch):
    return lambda query: monkeypatch.setitem(registry().queries, query.__name__, query)


def test_a_signature_becomes_a_command(dsm, toy, offer):
    offer(echo_back)
    given = "a - b -n 7 --by PRODUCT --also x --also y --pair p 2 --no-tidy -o f.csv --untyped 2"
    answer = json.loads(dsm("echo-back", "reduced", "plain", *given.split(), "--json").stdout)
    assert answer == [
        "reduced",
        "plain",
        ["a", "-", "b"],
        7,
        "product",
        ["x", "y"],
        [["p", 2]],
        False,
        ".csv",
        2,
    ]
    answer = json.loads(dsm("echo-back", "reduced", "plain", "--json").stdout)
    assert answer[2:] == [[], 3, "sum", None, [], True, None, 0.5]
    assert "How many." in dsm("echo-back", "--help").stdout


def test_every_built_in_command_is_under_one_subject_and_has_help(dsm):
    assert sorted(BUILT_IN) == root.list_commands(click.Context(root))
    assert [name for name in BUILT_IN if dsm(name, "--help").exit_code] == []


def test_the_help_fits_a_screen_names_every_command_and_imports_no_query():
    script = "import sys; from dsmcore.cli.main import dsm; dsm(['--help'], standalone_mode=False)\n"
    script += "sys.exit(' '.join(m for m in sys.modules if m.startswith('dsmcore_builtin.queries.')) or None)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=os.environ | {"COLUMNS": "80"}
    )
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert len(lines) < 45 and max(map(len, lines)) <= 80
    assert set(BUILT_IN) <= set(done.stdout.replace(",", "").split())


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("neighbuors reduced dog", 2, "Did you mean 'neighbours'"),
        ("neighbours reduced", 2, "Missing argument"),
        ("neighbours reduced dog -n many", 2, "not a valid integer"),
        ("neighbours reduced dgo", 1, "'dgo' is not in the model"),
        ("compare reduced nothing", 1, "no model 'nothing'"),
    ],
)
def test_mistakes_get_a_message(dsm, toy, line, status, message):
    result = dsm(*line.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_an_interrupt_ends_quietly(dsm, toy, offer):
    def slow(model: Model):
        raise KeyboardInterrupt

    offer(slow)
    result = dsm("slow", "reduced")
    assert (result.exit_code, result.stderr.strip()) == (1, "Aborted!")


def test_a_closed_pipe_ends_quietly_and_nothing_heavy_is_loaded(toy):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-X", "importtime", "-m", "dsmcore", "neighbours", "reduced", "dog"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    lines = done.stderr.splitlines()
    assert (done.returncode, [line for line in lines if not line.startswith("import time")]) == (1, [])
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in loaded
    assert not loaded & {"scipy", "numba", "sklearn", "matplotlib", "prompt_toolkit"}
