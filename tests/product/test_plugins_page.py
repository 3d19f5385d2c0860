"""The metric, task and query in docs/plugins.md, installed and run as the page says."""

import re
from pathlib import Path

import numpy as np

import dsmcore
from support.plugins import fresh_registry, install  # noqa: F401

PAGE = (Path(__file__).parents[2] / "docs/plugins.md").read_text("utf-8")


def test_the_examples_work(install, dsm, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    install("extras", "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.S)))
    text = [
        line.split() for line in ("navy fights", "navy fights", "navy sails", "army fights", "corn grows")
    ]
    model = dsmcore.build({}, text, name="demo")
    Path("triplets.csv").write_text("navy,army,corn\narmy,corn,navy\narmy,navy,grows\n")
    for line in re.findall(r"^dsm (.*)", PAGE, re.M):
        done = dsm(*line.split())
        assert done.exit_code == 0, (line, done.stderr)
    assert model.company("navy", n=2) == [("fights", 2), ("sails", 1)]
    assert np.isclose(dsmcore.evaluate(model, "triplets", "triplets.csv").accuracy, 2 / 3)
    assert np.isclose(model.distance("navy", "army", metric="disagreement"), 1 / 6)
    assert dsm("plugins", "--check", "--origin", "dsm-extras").exit_code == 0
