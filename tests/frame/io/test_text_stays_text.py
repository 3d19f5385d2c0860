"""No word runs as a formula in a spreadsheet, or steers a terminal."""

import csv
import json
import sys

import numpy as np
import pytest

import dsmcore
from dsmcore._base.runtime import warn
from dsmcore.cli.screen import show_text
from dsmcore.results import shown

FORMULAS = ["=1+1", "'=1+1", "+a", "-ing", "@name", "'tis", "dog"]
REVERSING = "ab\u202ecd"


@pytest.fixture
def formulas():
    counts = np.arange(1, 50).reshape(7, 7)
    return dsmcore.from_matrix(counts, FORMULAS, FORMULAS, counts=True, name="m")


@pytest.mark.parametrize(
    "line",
    [
        "export m",
        "export m --format triples",
        "thesaurus m -o",
        "distances m =1+1 dog -o",
        "batch-neighbours m dog -o",
    ],
)
def test_no_cell_is_a_formula(dsm, formulas, tmp_path, line):
    assert dsm(*line.split(), tmp_path / "out.tsv").exit_code == 0
    cells = {
        cell
        for row in csv.reader((tmp_path / "out.tsv").read_text().splitlines(), delimiter="\t")
        for cell in row
    }
    assert "'=1+1" in cells and not cells & {"=1+1", "+a", "-ing", "@name"}


def test_triples_come_back_without_the_apostrophe(formulas, tmp_path):
    formulas.export(tmp_path / "out.tsv", format="triples")
    back = dsmcore.build({"corpus": {"format": "triples"}}, tmp_path / "out.tsv").counts
    rows, columns = back.terms.positions(FORMULAS), back.features.positions(FORMULAS)
    assert (back.cells.toarray()[np.ix_(rows, columns)] == np.arange(1, 50).reshape(7, 7)).all()


def test_a_direction_mark_is_spelled_out_wherever_it_is_shown(dsm):
    spec = {"vocabulary": {"min_count": 1}, "scalers": []}
    dsmcore.build(spec, [["dog", REVERSING, "cat", "dog", "cat", REVERSING]], name="m")
    for line in (
        "neighbours m dog",
        "neighbours m dog --json",
        "kwic m dog",
        "profile m dog",
        f"neighbours m {REVERSING}x",
        f"neighbours m dog {REVERSING}",
    ):
        for output in dsm(*line.split()).output, dsm("repl", "m", input=line.replace(" m ", " ")).output:
            assert "\u202e" not in output and "ab\\u202ecd" in output
    assert REVERSING in [row["term"] for row in json.loads(dsm("neighbours", "m", "dog", "--json").stdout)]
    with pytest.warns(dsmcore.DsmWarning, match=r"ab\\u202ecd"):
        warn(REVERSING)


def test_csv_is_exact_except_on_a_terminal(capsys, monkeypatch):
    show_text(REVERSING)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show_text(REVERSING)
    assert capsys.readouterr().out == REVERSING + "ab\\u202ecd"


def test_joiners_are_part_of_a_word():
    assert shown("می\u200cرود") == "می\u200cرود"
