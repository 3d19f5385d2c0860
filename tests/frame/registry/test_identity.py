"""An author who edits a formula never gets the old result, and one who edits nothing gets the same id."""

import subprocess
import sys

import pytest

import dsmcore
from dsmcore import DsmError

STAGE = """
import functools
import numpy as np
from attrs import frozen
import dsmcore
from dsmcore.stages import Measure, param

FACTOR = 1
TABLE = np.array([1.0])

@functools.cache
def helper(default=1):
    return default * 1

def closing(held):
    return lambda: held

enclosed = closing(1)

class Base(Measure):
    inherited = 1

@frozen
class Mine(Base):
    name = "mine"
    k: float = param(1.0, "K.")

    @property
    def own(self):
        return 1 + 0

    def score(self, t):
        return t.a ** 1 * FACTOR * TABLE[0] * helper() * enclosed() * self.inherited * self.own * self.k
"""
PLUGIN = STAGE + "\n@dsmcore.hookimpl\ndef dsm_stages():\n    return [Mine]\n"
CELL = STAGE + "\ndsmcore.register(Mine)\n"
DOUBLINGS = [
    ("t.a ** 1", "t.a * 2"),
    ("FACTOR = 1", "FACTOR = 2"),
    ("[1.0]", "[2.0]"),
    ("default=1", "default=2"),
    ("default * 1", "default * 2"),
    ("closing(1)", "closing(2)"),
    ("inherited = 1", "inherited = 2"),
    ("1 + 0", "1 + 1"),
]


def built():
    return dsmcore.build({"scalers": ["mine"]}, [["a", "b"]])


def run_cell(source, notebook):
    exec(compile(source, "<cell>", "exec"), notebook)


@pytest.mark.parametrize("edit", DOUBLINGS, ids=str)
def test_an_edit_to_a_notebook_stage_is_a_new_model(edit):
    notebook = {"__name__": "__main__"}
    run_cell(CELL, notebook)
    first = built()
    run_cell(CELL.replace(*edit), notebook)
    assert (first.vectors.max(), built().vectors.max()) == (1, 2)
    run_cell("\n\n" + CELL, notebook)
    assert built().id == first.id


def test_a_constant_that_a_later_cell_changes():
    run_cell(CELL, notebook := {"__name__": "__main__"})
    assert built().vectors.max() == 1
    run_cell("FACTOR = 3", notebook)
    assert built().vectors.max() == 3


def test_a_script_has_the_same_id_in_every_process(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(CELL + "print(dsmcore.build({'scalers': ['mine']}, [['a', 'b']]).id)")
    run_cell(CELL, {"__name__": "__main__"})
    assert subprocess.check_output([sys.executable, script], text=True).strip() == built().id


def test_an_edit_to_an_editable_plugin_is_a_new_model(install):
    install("mine", PLUGIN, editable=True)
    first = built()
    install("mine", PLUGIN.replace(*DOUBLINGS[0]), editable=True)
    assert (first.vectors.max(), built().vectors.max()) == (1, 2)
    install("mine", PLUGIN, editable=True)
    assert built().id == first.id


def test_a_file_edited_after_its_import_does_not_store_the_old_result_as_the_new(install, tmp_path):
    install("mine", PLUGIN, editable=True)
    built()
    (tmp_path / "site/mine.py").write_text(PLUGIN.replace(*DOUBLINGS[0]))
    assert built().vectors.max() == 1
    install("mine", PLUGIN.replace(*DOUBLINGS[0]), editable=True)
    assert built().vectors.max() == 2


def test_a_released_plugin_enters_by_its_version(install):
    install("mine", PLUGIN)
    first = built().id
    install("mine", PLUGIN + "# The same release, laid out otherwise.")
    assert built().id == first
    install("mine", PLUGIN, version="1.1")
    assert built().id != first


def test_a_notebook_cannot_take_an_installed_name():
    with pytest.raises(DsmError, match="'ppmi' is taken by 'builtin'"):
        run_cell(CELL.replace('"mine"', '"ppmi"'), {"__name__": "__main__"})


def test_a_notebook_stage_is_listed_and_takes_parameters(dsm):
    run_cell(CELL, {"__name__": "__main__"})
    assert "unpackaged" in dsm("plugins", "mine").stdout
    assert dsmcore.build({"scalers": [{"type": "mine", "k": 5}]}, [["a", "b"]]).vectors.max() == 5
