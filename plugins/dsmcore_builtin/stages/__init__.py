"""The built-in stages, in a folder for each kind."""

import pkgutil
from importlib import import_module

from dsmcore.stages import Stage


def stages_of(kind: str) -> list[type[Stage]]:
    """The public stage classes with a name of their own, from the folder of one kind."""
    package = import_module(f"{__name__}.{kind if kind == 'vocabulary' else kind + 's'}")
    names = (found.name for found in pkgutil.iter_modules(package.__path__))
    modules = [import_module(f"{package.__name__}.{name}") for name in names if not name.endswith("kernels")]
    return [
        member
        for module in modules
        for name, member in vars(module).items()
        if isinstance(member, type) and member.__module__ == module.__name__ and not name.startswith("_")
        if issubclass(member, Stage) and "name" in vars(member)
    ]
