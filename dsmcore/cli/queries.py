"""A query's command, made from its signature.

After the model, positional parameters are arguments and keyword-only ones are options.
A positional parameter that has both a default and a help text is an option too.
`Annotated[int, "text"]` gives an option its help, and a second `Model` is loaded by its name.
A mapping is a repeatable option `KEY=VALUE`, which gives each key the list of its values.
If its type allows a `Model` too, a lone value without `=` names one.
"""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show
from dsmcore.errors import DsmError, StoreError
from dsmcore.model import Model, load, stored_model
from dsmcore.model.queries import all_queries, can_answer, find_query

PICTURE = "plot_"
"""A query whose name begins so returns a figure, and belongs under `dsm plot`."""
MODEL = click.types.StringParamType()
"""The type of a parameter that names a model."""
MODEL.name = "model"
PAIR = "KEY=VALUE"
"""How help shows the value of an option that is a mapping."""


class QueryCommand(click.Command):
    """The command that runs one query. Its `model` is a name, or the model that the REPL holds open."""

    def __init__(self, name: str, query: Callable[..., Any]) -> None:
        self.query, self.wanted = query, _after_model(query)
        parameters = [click.Argument(["model"], type=MODEL), *map(_click_parameter, self.wanted)]
        super().__init__(name, callback=self.run, params=parameters, help=inspect.getdoc(query))
        json_option(store_option(self))

    def run(self, *, as_json: bool, **given: Any) -> None:
        show(self.answer(**given), as_json)

    def answer(self, model: Model | str, store: str | None, **given: Any) -> Any:
        """Run the query on what click parsed."""
        opened = load(model, store)
        arguments, keywords = list[Any](), {}
        for parameter in self.wanted:
            value = _argument(parameter, given[parameter.name], opened)
            if parameter.kind is parameter.KEYWORD_ONLY:
                keywords[parameter.name] = value
            else:
                arguments += value if parameter.kind is parameter.VAR_POSITIONAL else [value]
        return self.query(opened, *arguments, **keywords)


def offered_queries(model: Model | None) -> list[str]:
    """The names of the queries that a model can answer, or of all for None."""
    return [name for name, query in all_queries().items() if model is None or _suits(query, model)]


def _suits(query: Callable[..., Any], model: Model) -> bool:
    try:
        return can_answer(model, query)
    except Exception:  # A plugin's faulty test must not break help or Tab. Running the query shows the fault.
        return True


def query_names(model: Model | None) -> list[str]:
    """The offered queries as commands are spelled, without the pictures."""
    return [name.replace("_", "-") for name in offered_queries(model) if not name.startswith(PICTURE)]


def query_command(name: str) -> click.Command | None:
    query = find_query(key := name.replace("-", "_"))
    return QueryCommand(name, query) if query and not key.startswith(PICTURE) else None


def _after_model(query: Callable[..., Any]) -> list[inspect.Parameter]:
    """The parameters after the model, typed. The return type may name a library that is not imported."""
    parameters = list(inspect.signature(query).parameters.values())[1:]
    stated = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
    hints = get_type_hints(
        SimpleNamespace(__annotations__=stated), inspect.unwrap(query).__globals__, include_extras=True
    )
    typed = [p.replace(annotation=hints.get(p.name, type(p.default))) for p in parameters]
    return [p.replace(kind=p.KEYWORD_ONLY) if _is_described_option(p) else p for p in typed]


def _is_described_option(parameter: inspect.Parameter) -> bool:
    return parameter.default is not parameter.empty and get_origin(parameter.annotation) is Annotated


def _argument(parameter: inspect.Parameter, value: Any, model: Model) -> Any:
    if value == () and parameter.default is None:  # Click's word for a repeatable option that was left out.
        return None
    kind = _unwrapped(parameter.annotation)[0]
    store = stored_model(model).store
    if kind is Mapping:
        if len(value) != 1 or "=" in value[0] or not _allows_model(parameter.annotation):
            return _by_key(parameter.name.replace("_", "-"), value)
        try:
            return load(value[0], store)
        except StoreError as error:
            raise StoreError(f"{error} To choose documents, write {PAIR}.") from error
    if value is None or kind is not Model:
        return value
    return [load(name, store) for name in value] if isinstance(value, tuple) else load(value, store)


def _allows_model(annotation: Any) -> bool:
    return annotation is Model or any(map(_allows_model, get_args(annotation)))


def _by_key(option: str, settings: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not (equals and key.strip()) or key.rstrip().endswith(("<", ">", "!")):
            examples = f"--{option} party=Whig, or for a range year=1900.. or year=1900..1950"
            raise DsmError(f"--{option} takes KEY=VALUE, not {setting!r}. Write {examples}.")
        same = next((known for known in values if known.lower() == key.strip().lower()), key.strip())
        values.setdefault(same, []).append(value.removeprefix("="))
    return values


def _click_parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, several, help_text = _unwrapped(parameter.annotation)
    settings: dict[str, Any] = {"type": _click_type(kind)}
    if parameter.kind is parameter.VAR_POSITIONAL or (
        several and parameter.kind is not parameter.KEYWORD_ONLY
    ):
        required = parameter.kind is not parameter.VAR_POSITIONAL and parameter.default is parameter.empty
        return click.Argument([parameter.name], nargs=-1, required=required, **settings)
    settings |= {"required": True} if parameter.default is parameter.empty else {"default": parameter.default}
    if parameter.kind is not parameter.KEYWORD_ONLY:
        return click.Argument([parameter.name], **{"required": False, **settings})
    flag = ("-" if len(parameter.name) == 1 else "--") + parameter.name.replace("_", "-")
    if kind is bool:
        flag += f"/--no-{flag[2:]}" if parameter.default else ""
        return click.Option([flag, parameter.name], is_flag=True, default=parameter.default, help=help_text)
    if kind is Mapping:
        settings["metavar"] = PAIR + "|MODEL" * _allows_model(parameter.annotation)
    flags = ["-o", flag] if parameter.name == "output" else [flag]
    return click.Option(
        [*flags, parameter.name], multiple=several, help=help_text, show_default=True, **settings
    )


def _unwrapped(annotation: Any) -> tuple[Any, bool, str | None]:
    """The type of one value, whether several may be given, and the help."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return *_unwrapped(arguments[0])[:2], arguments[1]
    if origin in (Union, UnionType):
        return _unwrapped(next(member for member in arguments if member is not NoneType))
    if origin is Mapping:
        return Mapping, True, None
    if origin not in (None, Literal) and not _is_pair(annotation):
        return _unwrapped(arguments[0])[0], True, None
    return annotation, False, None


def _is_pair(kind: Any) -> bool:
    return get_origin(kind) is tuple and len(get_args(kind)) == 2 and ... not in get_args(kind)


def _click_type(kind: Any) -> Any:
    if _is_pair(kind):
        return click.Tuple([_click_type(member) for member in get_args(kind)])
    if get_origin(kind) is Literal:
        return click.Choice(get_args(kind), case_sensitive=False)
    return {Path: click.Path(path_type=Path), Model: MODEL, int: int, float: float}.get(kind, str)
