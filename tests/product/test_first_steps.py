"""What a newcomer does first, on the command line and in Python."""

import json
import os
import subprocess
import sys

import dsmcore
from dsmcore.model import stored_model


def test_the_demo_shows_neighbours_and_what_to_try_next(dsm, demo, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shown = json.loads(dsm("demo", "--store", stored_model(demo).store.root, "--json").stdout)
    assert shown["id"] == demo.id
    assert "naval" in shown["neighbours"][0]["neighbours"]
    queries = [row["try next"].split()[1:] for row in shown["next"] if " demo " in row["try next"]]
    assert queries
    for arguments in queries:
        assert dsm(*arguments, input="").exit_code == 0, arguments


def test_the_command_line_and_python_agree(dsm, demo):
    answer = dsm("neighbours", "demo", "Navy", "-n", 5, "--json", "--store", stored_model(demo).store.root)
    assert [(row["term"], row["score"]) for row in json.loads(answer.stdout)] == demo.neighbours("navy", 5)
    assert demo.similarity("army", "navy") > demo.similarity("taxes", "navy") + 0.2


def test_a_query_loads_no_heavy_library(demo):
    command = [sys.executable, "-X", "importtime", "-m", "dsmcore", "neighbours", "demo", "navy"]
    ran = subprocess.run(
        [*command, "--store", stored_model(demo).store.root], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "numpy" in loaded
    assert loaded.isdisjoint({"scipy", "numba", "sklearn", "matplotlib", "yaml"})


def test_only_a_first_run_compiles_and_it_says_so(tmp_path):
    (tmp_path / "text.txt").write_text("a dog bites a man")
    (tmp_path / "spec.yaml").write_text("corpus: text.txt")

    def progress(store):
        command = [sys.executable, "-m", "dsmcore", "build", tmp_path / "spec.yaml", "--store", store]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr

    assert "Compiling" in progress(tmp_path / "first")
    assert "Compiling" not in progress(tmp_path / "second")


def test_every_public_name_can_be_reached():
    assert {"build", "load", "evaluate", "DsmError"} <= set(dsmcore.__all__)
    assert all(getattr(dsmcore, name) for name in dsmcore.__all__)
