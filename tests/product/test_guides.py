"""The README and the guides, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import dsmcore
from dsmcore.io.demo import demo_folder

ROOT = Path(__file__).parents[2]
GUIDES = ROOT / "docs/guides"


def outline(text):
    """Lines without their layout and their last digits, which differ between machines."""
    lines = (re.sub(r"(?<=\d[.,]\d)\d+|[─ ]", "", line) for line in text.splitlines())
    return [line for line in lines if line]


@pytest.fixture
def follow(dsm, tmp_path, monkeypatch):
    """A block under a line that ends in `NAME`: is that file. If it exists by then, it must start so."""
    monkeypatch.chdir(tmp_path)

    def run(page):
        for file, kind, block in re.findall(
            r"(?:`([\w-]+\.\w+)`:\n\n)?```(\w+)\n(.*?)```", page.read_text("utf-8"), re.S
        ):
            if file and Path(file).exists():
                assert outline(Path(file).read_text("utf-8"))[: len(outline(block))] == outline(block)
            elif file:
                Path(file).write_text(block, "utf-8")
            elif kind == "python":
                exec(block, {})
            for command, shown in re.findall(r"^(?:\$ )?dsm (.*)\n((?:(?!\$ |dsm ).*\n)*)", block, re.M):
                done = dsm(*shlex.split(command, comments=True), input="")
                assert done.exit_code == 0, (command, done.stderr)
                printed = outline(done.stdout)
                for line in outline(shown) if kind == "console" else ():
                    assert any(own.startswith(line.removesuffix("...")) for own in printed), (
                        line,
                        done.stdout,
                    )

    return run


def test_the_readme(follow, dsm, demo, tmp_path):
    dsmcore.unpack(dsmcore.pack(demo, tmp_path / "demo.dsm", corpus=True).file)
    (tmp_path / "my-texts").mkdir()
    shutil.copy(next((demo_folder() / "speeches").glob("1861*")), tmp_path / "my-texts")
    follow(ROOT / "README.md")
    assert {"demo", "mine", "my-texts"} <= set(dsmcore.list_models().column("name"))


def test_the_guide_on_periods(follow, tmp_path):
    follow(GUIDES / "periods.md")
    assert (tmp_path / "energy.pdf").read_bytes().startswith(b"%PDF")


def test_the_guide_on_groups(follow, demo, tmp_path):
    dsmcore.unpack(dsmcore.pack(demo, tmp_path / "demo.dsm", corpus=True).file)
    follow(GUIDES / "groups.md")
    assert (tmp_path / "parties.pdf").read_bytes().startswith(b"%PDF")


def test_the_psycholinguists_guide(follow, tmp_path):
    follow(GUIDES / "word-pairs.md")
    given, scored = ((tmp_path / name).read_text().splitlines() for name in ("pairs.csv", "scored.csv"))
    assert [line[: len(own)] for own, line in zip(given, scored, strict=True)] == given


def test_the_teachers_notebook(tmp_path):
    notebook = nbformat.read(GUIDES / "classroom.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.get("name") == "stderr" and "Warning" in output.text] == []
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 3


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
        for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", prose):
            target = page.parent / (file or page.name)
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, file, anchor)
