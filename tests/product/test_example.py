"""The example plugin as a stranger would ship it: a wheel, beside dsmcore's in a new environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins/example"


def lend_dependencies(site):
    """Links to what the wheels require, and to nothing else. That stands in for downloading it all."""
    waiting = list(distributions(path=[str(site)]))
    known = {each.name for each in waiting}
    while waiting:
        for needed in map(Requirement, waiting.pop().requires or ()):
            if needed.name not in known and (not needed.marker or needed.marker.evaluate({"extra": ""})):
                known.add(needed.name)
                waiting.append(lent := distribution(needed.name))
                for top in {file.parts[0] for file in lent.files} - {"..", "__pycache__"}:
                    if not (site / top).exists():
                        (site / top).symlink_to(lent.locate_file(top))


@pytest.fixture(scope="module")
def clean_dsm(tmp_path_factory):
    home = tmp_path_factory.mktemp("clean")
    wheels = [
        next(WheelBuilder(str(at)).build(directory=str(home), versions=["standard"]))
        for at in (ROOT, EXAMPLE)
    ]
    venv.create(home / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home / "env", "platbase": home / "env"})
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "DSM_"))}
    pip = (
        sys.executable,
        "-m",
        "pip",
        "--python",
        home / "env",
        "install",
        "--no-deps",
        "--no-index",
        "--no-compile",
    )
    subprocess.run([*pip, *wheels], env=bare, check=True, capture_output=True)
    lend_dependencies(Path(paths["purelib"]))

    def run(*arguments):
        command = [shutil.which("dsm", path=paths["scripts"]), *arguments, "--json"]
        done = subprocess.run(command, cwd=home, env=bare, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_the_guide_works_in_a_clean_environment(clean_dsm, tmp_path):
    (tmp_path / "a.txt").write_text("The dog barks. The fox barks. The dog bites. A cat purrs loudly.\n" * 5)
    (tmp_path / "rows.csv").write_text("dog,fox,cat\ncat,dog,fox\n")
    places = {"texts/": tmp_path / "a.txt", "plugins/example/frames.yaml": EXAMPLE / "frames.yaml"}
    places["intruders.csv"] = tmp_path / "rows.csv"
    commands = re.findall(r"^dsm (.*)", (ROOT / "docs/guides/plugin.md").read_text("utf-8"), re.M)
    lines = ([places.get(word, word) for word in line.split()] for line in commands)
    checked, _, attested, intruders, mutual = (clean_dsm(*line) for line in lines)
    # Of 25 frames, `dog` has 5 of the 10 `the _ barks` and all 5 `the _ bites`. `fox` has only the other 5.
    barks, bites = 5 / 10 - 5 / 15, 5 / 10 - 0 / 15
    nearest = clean_dsm("neighbours", "frames", "dog")[0]
    assert list(nearest.values()) == ["fox", pytest.approx(barks / (barks**2 + bites**2) ** 0.5)]
    assert list(attested[0].values()) == ["dog", 1]
    assert intruders["accuracy"] == 0.5
    assert mutual[0] == {"term": "fox", "rank": 1, "rank_back": 1}
    results = {row["name"]: row["result"] for row in checked}
    assert results == dict.fromkeys(["frame", "delta-p", "attested", "intruders"], "passed")


def test_the_presets_are_in_the_wheel(clean_dsm, tmp_path):
    (tmp_path / "counts.tsv").write_text("dog\tbark\t3\ncat\tpurr\t2\n")
    (tmp_path / "spec.yaml").write_text("extends: hearst\ncorpus: {format: triples}\ntokenizer:\ncontext:\n")
    assert clean_dsm("build", tmp_path / "spec.yaml", tmp_path / "counts.tsv")["terms"] == 2


@pytest.mark.parametrize("name", ["dsm_example.py", "pyproject.toml", "frames.yaml", "test_example.py"])
def test_the_tutorial_is_the_source(name):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/guides/plugin.md").read_text("utf-8"), re.DOTALL)
    assert (EXAMPLE / name).read_text("utf-8") in blocks
