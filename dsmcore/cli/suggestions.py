"""The values that Tab offers for a parameter, in a shell and in the REPL."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice

import click
from click.shell_completion import CompletionItem

from dsmcore.cli.queries import MODEL, PAIR, QueryCommand
from dsmcore.errors import DsmError
from dsmcore.model import Model, load
from dsmcore.registry.plugins import registry
from dsmcore.results import shown
from dsmcore.store.store import Store

_MOST = 200
_COLUMNS = {"by", "control", "cluster", "show"}
_FILES = {"data", "corpus", "file", "store"}


def takes_file(parameter: click.Parameter) -> bool:
    return isinstance(parameter.type, click.Path) or (
        parameter.name in _FILES and parameter.type is click.STRING
    )


def values(
    command: click.Command, parameter: click.Parameter, store: Store, model: Callable[[], Model], start: str
) -> Iterable[str]:
    name = parameter.name
    if isinstance(parameter.type, click.Choice):
        return map(str, parameter.type.choices)
    if parameter.type is MODEL or name == "model" or parameter.metavar == "MODEL" or command.name == "diff":
        return store.names.all()
    if name in ("metric", "task"):
        return sorted(registry().stages(name))
    if name in ("spec", "preset"):
        return registry().presets
    if isinstance(command, QueryCommand) and (parameter.metavar or "").startswith(PAIR):
        return _settings(model(), start)
    if isinstance(command, QueryCommand) and name in _COLUMNS:
        return model().corpus.metadata
    return model().terms if isinstance(command, QueryCommand) and parameter.type is click.STRING else ()


def _settings(model: Model, start: str) -> Iterable[str]:
    """The columns of the metadata, and after `=` the values of one."""
    key, equals, _ = start.partition("=")
    if not equals:
        return (f"{column}=" for column in model.corpus.metadata)
    return (f"{key}={value}" for value in sorted(set(model.corpus.metadata.get(key, ()))) if value)


def starting(candidates: Iterable[str], start: str) -> list[str]:
    """The candidates that begin with `start`, except those that would put controls on the line."""
    matches = (each for each in candidates if each.startswith((start, start.lower())))
    return list(islice((each for each in matches if shown(each) == each), _MOST))


def completing(command: click.Command) -> click.Command:
    """Make each of a command's parameters offer its values to the shell, and return the command."""
    for parameter in command.params:
        parameter.shell_complete = partial(_for_shell, parameter)  # type: ignore[method-assign]
    return command


def _for_shell(parameter: click.Parameter, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    found: list[str] = []
    with suppress(DsmError):  # The mistake is reported when the line is run.
        store = Store(ctx.params.get("store"))
        model = partial(load, ctx.params.get("model") or "", store)
        if not takes_file(parameter):
            found = starting(values(ctx.command, parameter, store, model, incomplete), incomplete)
    if not found and (takes_file(parameter) or parameter.name == "spec"):
        return [CompletionItem(incomplete, type="file")]
    return [CompletionItem(each) for each in found if each.isprintable()]
