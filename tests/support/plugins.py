import importlib
import json
import sys
from textwrap import dedent

import pytest

from dsmcore.registry.plugins import registry


@pytest.fixture(autouse=True)
def fresh_registry():
    registry.cache_clear()
    yield
    registry.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out a one-module distribution as pip would, and forgets what was loaded, as a new process does."""
    site, names = tmp_path / "site", set()
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def lay_out(name, source, version="1.0", editable=False):
        (site / f"{name}.py").write_text(dedent(source), "utf-8")
        info = site / f"{name}.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: dsm-{name}\nVersion: {version}\n")
        (info / "entry_points.txt").write_text(f"[dsmcore]\n{name} = {name}\n")
        if editable:
            origin = {"url": site.as_uri(), "dir_info": {"editable": True}}
            (info / "direct_url.json").write_text(json.dumps(origin))
        names.add(name)
        sys.modules.pop(name, None)
        importlib.invalidate_caches()
        registry.cache_clear()

    yield lay_out
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("A dog bites a man. The dog bites a cat. A cat bites a dog. The man sees the dog.")
    return path
