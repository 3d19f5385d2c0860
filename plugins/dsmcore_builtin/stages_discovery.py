"""For a plugin with many modules: find what they define, so that no list has to be kept."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from typing import Any

from dsmcore.stages.base import Stage


def defined_in(package: str) -> Iterator[Any]:
    """The public classes and functions of a package's modules, leaving out those of compiled kernels."""
    for found in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if not found.name.endswith("kernels"):
            module = importlib.import_module(f"{package}.{found.name}")
            for name, member in vars(module).items():
                if not name.startswith("_") and getattr(member, "__module__", None) == module.__name__:
                    yield member


def stages_in(package: str) -> list[type[Stage]]:
    """The public stage classes in a package that have a name of their own."""
    classes = filter(inspect.isclass, defined_in(package))
    return [found for found in classes if issubclass(found, Stage) and "name" in vars(found)]
