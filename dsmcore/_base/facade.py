"""Public modules whose names load on first use, so that a query never waits for what it does not need."""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

_EXPORT = re.compile(r"^from (\S+) import \(?\s*(\w+) as", re.MULTILINE)


def lazy_names(module: str, file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """The `__getattr__`, `__dir__` and `__all__` of a module that offers the names in its `.pyi` file.

    The library lazy_loader does this only for names from the module's own package.
    """
    homes = {name: home for home, name in _EXPORT.findall(Path(f"{file}i").read_text("utf-8"))}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return vars(sys.modules[module]).setdefault(name, getattr(import_module(homes[name]), name))

    return load, lambda: sorted(homes), sorted(homes)
