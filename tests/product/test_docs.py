import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from dsmcore.registry import hooks

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


@pytest.fixture(scope="module")
def generate():
    return SimpleNamespace(**runpy.run_path(str(DOCS / "generate.py")))


def test_the_generated_files_are_current(generate):
    stale = [path for path, text in generate.generated().items() if (ROOT / path).read_text("utf-8") != text]
    assert stale == [], "Run: make docs"


def test_every_public_name_has_a_docstring(generate):
    names = [each for module in (*generate.MODULES, generate.HOOKS) for each in generate.public(module)]
    names += [result for each in names for result in generate.returned(each)]
    stub = generate.Stub()
    names += [generate.definition(x.__module__, x.__name__) for x in (*stub.queries.values(), *stub.classes)]
    bare = {f"{each.module}.{each.name}" for each in names if not each.doc}
    bare |= {f"{each.module}.{each.name}.{m.name}" for each in names for m in each.members if not m.doc}
    assert sorted(bare) == []


def test_every_hook_is_documented():
    page = (DOCS / "plugins.md").read_text("utf-8")
    documented = {
        line.removeprefix("### `").partition("(")[0] for line in page.splitlines() if "### `" in line
    }
    assert documented == {name for name in vars(hooks) if name.startswith("dsm_")}
