"""Editors, `help` and type checkers know a model's queries and what they return."""

import os
import pydoc
import re
import rlcompleter
import subprocess
import sys
from pathlib import Path

import pytest

import dsmcore
from dsmcore.registry.plugins import registry
from support.plugins import fresh_registry, install  # noqa: F401

ROOT = Path(__file__).parents[3]
PLUMBING = {"store", "record", "lookup", "stages", "has", "scorer", "context_counts"}
PROGRAM = """\
from typing import assert_type

import dsmcore
from dsmcore.toolkit import Matrix

model = dsmcore.load("m")
assert_type(model.neighbors("dog", 5, metric="cosine"), dsmcore.Table)
assert_type(model.similarity("dog", "cat"), float)
assert_type(model.explain("dog", "cat").shared, dsmcore.Table)
assert_type(model.perplexity("held-out.txt").scored, int)
assert_type([line.left for line in model.kwic("dog")], list[str])
assert_type(model.vectors, Matrix)
assert_type(dsmcore.evaluate(model, "similarity", "pairs.txt").spearman, float)
assert_type(dsmcore.evaluate("m", "choice", "questions.txt", half="tuning").low, float | None)
assert_type(dsmcore.evaluate([model], "choice", "questions.txt").results[0].accuracy, float)
assert_type(dsmcore.evaluate(model, "similarity", "a.txt", "b.txt").scores, dsmcore.Table)
model.neighbuors("dog")  # wrong
model.neighbours("dog", metrik="cosine")  # wrong
model.neighbours("dog", "five")  # wrong
model.analogy("a", "b", "c", method="divide")  # wrong
model.explain("dog", "cat").sharde  # wrong
dsmcore.evaluate(model, "similarity", "pairs.txt").spaerman  # wrong
"""
PLUGIN = '''
import dsmcore

def word_length(model, word: str) -> int:
    """Count the letters of a word."""
    return len(word)

@dsmcore.hookimpl
def dsm_queries():
    return [word_length]
'''


@pytest.fixture
def model(install):  # noqa: F811
    """A model in a session that has a third party's query."""
    install("lengths", PLUGIN)
    yield dsmcore.build({}, [["a", "dog", "bites", "a", "man"]], name="m")
    del dsmcore.Model.word_length  # Listing the queries puts them on the class.


def test_mypy_sees_every_query_and_rejects_what_is_misspelt(tmp_path):
    pytest.importorskip("mypy")
    queries = [name for name, query in registry().queries.items() if registry().origin(query).is_built_in]
    (tmp_path / "program.py").write_text(PROGRAM + "".join(f"model.{name}\n" for name in queries))
    heavy = "scipy.*,matplotlib.*,numba.*,sklearn.*,pandas.*,rich.*,distributed.*,spacy.*,torch.*,gensim.*"
    skipping = "follow_imports = skip\nfollow_imports_for_stubs = true"  # They would take a minute to read.
    (tmp_path / "mypy.ini").write_text(f"[mypy]\nfollow_imports = silent\n[mypy-{heavy}]\n{skipping}\n")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "program.py"],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    wrong = {number for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"program.py:(\d+): error", done.stdout))) == wrong, done.stdout


def test_help_and_completion_show_the_queries_and_no_plumbing(model):
    wanted = {*registry().queries, "neighbors", "word_length", "vectors"}
    completer = rlcompleter.Completer({"model": model})
    completed = {match.removeprefix("model.").rstrip("()") for match in completer.attr_matches("model.")}
    page = pydoc.plain(pydoc.render_doc(dsmcore.Model))
    for names in set(dir(model)), completed, set(re.findall(r"^ \|  (\w+)", page, re.MULTILINE)):
        assert wanted <= names and not PLUMBING & names
    assert "Count the letters of a word." in page


def test_jedi_completes_the_queries_of_an_open_model(model):
    jedi = pytest.importorskip("jedi")
    names = {each.name for each in jedi.Interpreter("model.", [{"model": model}]).complete()}
    assert {*registry().queries, "word_length"} <= names and not PLUMBING & names
