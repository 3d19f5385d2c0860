"""Finds a command by its name, and imports no other, to keep start-up short."""

from pkgutil import resolve_name

import click

from dsmcore._base.runtime import warn
from dsmcore.cli.queries import query_command, query_names
from dsmcore.model import Model

_REGISTERED = {
    "building": "demo init build import",
    "judging": "evaluate sweep",
    "managing": "list show history tag diff verify remove gc",
    "packs": "pack unpack",
    "pictures": "plot",
    "installation": "plugins schema completion",
}
"""The commands that are not queries, by module. Each is defined there as NAME_command."""
_MODULE_OF = {name: module for module, names in _REGISTERED.items() for name in names.split()}


def find_command(name: str) -> click.Command | None:
    """The registered command of this name, or else the query's."""
    if name not in _MODULE_OF:
        return query_command(name)
    found: click.Command = resolve_name(f"{__name__}.{_MODULE_OF[name]}:{name}_command")
    return found


def command_names(model: Model | None = None) -> list[str]:
    """Every command's name, which imports all queries. Those that `model` cannot answer are left out."""
    queries = query_names(model)
    for name in sorted({*_MODULE_OF, "repl"} & {*queries}):
        warn(f"A plugin's query {name!r} has the name of a command, so it works only in Python.")
    return sorted({*_MODULE_OF, *queries})
