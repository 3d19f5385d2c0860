from pathlib import Path

from dsmcore.registry import hooks

DOCS = Path(__file__).parents[2] / "docs"


def test_the_catalogue_is_current(dsm):
    written = dsm("plugins", "--origin", "dsmcore", "--markdown").stdout
    is_current = (DOCS / "stages.md").read_text("utf-8") == written
    assert is_current, "Run: dsm plugins --origin dsmcore --markdown > docs/stages.md"


def test_every_hook_is_documented():
    page = (DOCS / "plugins.md").read_text("utf-8")
    documented = {
        line.removeprefix("### `").partition("(")[0] for line in page.splitlines() if "### `" in line
    }
    assert documented == {name for name in vars(hooks) if name.startswith("dsm_")}
