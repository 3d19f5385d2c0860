"""A query's command, made from its signature.

After the model, positional parameters are arguments and keyword-only ones are options.
`Annotated[int, "text"]` gives an option its help, and a second `Model` is loaded by its name.
"""

import inspect
from collections.abc import Callable
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show
from dsmcore.model import Model, load
from dsmcore.plugins.registry import registry
from dsmcore.queries import CORE_QUERIES

_ALIASES = {"neighbors": "neighbours"}


def query_names() -> list[str]:
    return [name.replace("_", "-") for name in (*CORE_QUERIES, *registry().queries)]


def find_query(name: str) -> Callable[..., Any] | None:
    name = _ALIASES.get(name, name).replace("-", "_")
    return CORE_QUERIES.get(name) or registry().queries.get(name)


def query_command(name: str) -> click.Command | None:
    query = find_query(name)
    if query is None:
        return None

    def run(model: str, store: str | None, as_json: bool, **given: Any) -> None:
        show(call_query(query, load(model, store), given), as_json)

    parameters = [click.Argument(["model"]), *query_parameters(query)]
    command = click.Command(name, callback=run, params=parameters, help=inspect.getdoc(query))
    return json_option(store_option(command))


def query_parameters(query: Callable[..., Any]) -> list[click.Parameter]:
    return [_click_parameter(parameter) for parameter in _after_model(query)]


def call_query(query: Callable[..., Any], model: Model, given: dict[str, Any]) -> Any:
    """Run a query on what click parsed."""
    arguments, keywords = list[Any](), {}
    for parameter in _after_model(query):
        value = given[parameter.name]
        if value is not None and _unwrapped(parameter.annotation)[0] is Model:
            several = isinstance(value, tuple)
            value = [load(name, model.store) for name in value] if several else load(value, model.store)
        if parameter.kind is parameter.KEYWORD_ONLY:
            keywords[parameter.name] = value
        else:
            arguments += value if parameter.kind is parameter.VAR_POSITIONAL else [value]
    return query(model, *arguments, **keywords)


def _after_model(query: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(query, eval_str=True).parameters.values())[1:]


def _click_parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, several, help_text = _unwrapped(parameter.annotation)
    settings: dict[str, Any] = {"type": _click_type(kind)}
    if parameter.kind is parameter.VAR_POSITIONAL:
        return click.Argument([parameter.name], nargs=-1, **settings)
    settings |= {"required": True} if parameter.default is parameter.empty else {"default": parameter.default}
    if parameter.kind is not parameter.KEYWORD_ONLY:
        return click.Argument([parameter.name], **{"required": False, **settings})
    flag = ("-" if len(parameter.name) == 1 else "--") + parameter.name.replace("_", "-")
    if kind is bool:
        flag += f"/--no-{flag[2:]}" if parameter.default else ""
        return click.Option([flag, parameter.name], is_flag=True, default=parameter.default, help=help_text)
    return click.Option(
        [flag, parameter.name], multiple=several, help=help_text, show_default=True, **settings
    )


def _unwrapped(annotation: Any) -> tuple[Any, bool, str | None]:
    """The type of one value, whether several may be given, and the help."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return *_unwrapped(arguments[0])[:2], arguments[1]
    if origin in (Union, UnionType):
        return _unwrapped(next(member for member in arguments if member is not NoneType))
    if origin not in (None, Literal):
        return _unwrapped(arguments[0])[0], True, None
    return annotation, False, None


def _click_type(kind: Any) -> Any:
    if get_origin(kind) is Literal:
        return click.Choice(get_args(kind), case_sensitive=False)
    return click.Path(path_type=Path) if kind is Path else kind if kind in (int, float) else str
