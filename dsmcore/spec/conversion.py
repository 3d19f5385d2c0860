"""Reading a node as the type that a parameter's annotation asks for."""

import math
import numbers
import os
import re
from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs

from dsmcore.errors import DsmError, SpecError, did_you_mean
from dsmcore.spec.nodes import Bare, Node
from dsmcore.stages.base import ParameterError

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?")
_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}


class _WrongType(Exception):
    """The node is not of the type at all, so another member of a union may fit."""


def convert(node: Node, annotation: Any, path: str) -> Any:
    """The node's value as `annotation`, or a `SpecError` with every fault inside it."""
    try:
        return _convert(node, annotation, path)
    except _WrongType:
        hint = did_you_mean(node.value, _choices(annotation)) if isinstance(node.value, str) else ""
        problem = f"expected {describe(annotation)}, not {_shown(node)}.{hint}"
        raise SpecError(node.fault(path, problem)) from None


def instance(cls: Any, node: Node, path: str, *, also: tuple[str, ...] = (), **defaults: Any) -> Any:
    """An attrs class from a mapping. The keys in `also` are the caller's to read."""
    fields = {field.name: field for field in attrs.fields(cls)}
    hints = get_type_hints(cls)
    arguments = {key: value for key, value in defaults.items() if key in fields}
    faults: list[str] = []
    for key, child in node.value.items():
        if key in fields:
            try:
                arguments[key] = _checked(fields[key], child, hints[key], f"{path}.{key}")
            except SpecError as error:
                faults += error.faults
        elif key not in also:
            faults.append(child.fault(f"{path}.{key}", unknown_key(key, [*also, *fields])))
    missing = [key for key, f in fields.items() if f.default is attrs.NOTHING and key not in node.value]
    faults += [node.fault(f"{path}.{key}", "this key is required.") for key in missing]
    if faults:
        raise SpecError(*faults)
    try:
        return cls(**arguments)
    except (DsmError, ValueError) as error:
        raise SpecError(node.fault(path, str(error))) from error


def setting(cls: Any, key: str, node: Node, path: str) -> Any:
    """The value of one field of an attrs class."""
    return _checked(attrs.fields_dict(cls)[key], node, get_type_hints(cls)[key], path)


def unknown_key(key: str, known: list[str]) -> str:
    return "unknown key." + (did_you_mean(key, known) or f" The keys here are: {', '.join(known)}.")


def describe(annotation: Any) -> str:
    """A type in the words of a spec's author."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal and len(arguments) > 20:
        return f"one of {len(arguments)} names ({', '.join(arguments[:3])}, ...)"
    if origin is Literal:
        return " or ".join(
            str(choice).lower() if isinstance(choice, bool) else choice for choice in arguments
        )
    if origin in (Union, UnionType):
        return " or ".join(map(describe, arguments))
    if origin is tuple:
        return "a list"
    return "null" if annotation is NoneType else _NAMES.get(annotation, "a mapping")


def _checked(field: Any, node: Node, annotation: Any, path: str) -> Any:
    value = convert(node, annotation, path)
    try:
        if "doc" in field.metadata:  # Only `param` promises a validator that needs no instance.
            field.validator(None, field, value)
    except ParameterError as error:
        raise SpecError(node.fault(path, error.problem)) from error
    return value


def _convert(node: Node, annotation: Any, path: str) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return _first_that_fits(node, arguments, path)
    if origin is Literal:
        return _choice(node, arguments)
    if origin is tuple and not node.is_null:
        if not isinstance(node.value, list):
            return (_convert(node, arguments[0], path),)
        return tuple(_each(dict(enumerate(node.value)), arguments[0], path).values())
    if isinstance(node.value, dict):
        if origin in (Mapping, dict):
            return _each(node.value, arguments[1], path)
        if attrs.has(annotation):
            return instance(annotation, node, path)
    return _scalar(node, annotation)


def _first_that_fits(node: Node, members: tuple[Any, ...], path: str) -> Any:
    if NoneType in members and node.is_null:
        return None
    for member in members:
        try:
            return _convert(node, member, path)
        except _WrongType:
            continue
    raise _WrongType


def _each(nodes: Mapping[Any, Node], annotation: Any, path: str) -> dict[Any, Any]:
    converted, faults = {}, list[str]()
    for key, node in nodes.items():
        try:
            converted[key] = convert(node, annotation, f"{path}.{key}")
        except SpecError as error:
            faults += error.faults
    if faults:
        raise SpecError(*faults)
    return converted


def _choice(node: Node, choices: tuple[Any, ...]) -> Any:
    if isinstance(node.value, dict | list):
        raise _WrongType
    for choice in choices:
        if isinstance(choice, str) and str(node.value).lower() == choice.lower():
            return choice
    if (truth := _scalar(node, bool)) in choices:
        return truth
    raise _WrongType


def _scalar(node: Node, kind: Any) -> Any:
    value = node.value
    if isinstance(value, Bare) and kind is bool:
        value = _TRUTH.get(value.lower())
    elif isinstance(value, Bare) and kind in (int, float):
        value = float(value) if _NUMBER.fullmatch(value) else None
    if kind is bool and isinstance(value, bool):
        return value
    if kind in (int, float) and isinstance(value, numbers.Real) and not isinstance(value, bool):
        if abs(value) < 2**53 and (kind is float or value == math.floor(value)):  # type: ignore[operator]
            return kind(value) + 0  # Adding zero turns -0.0 into 0.0, which has the same id.
    elif kind is str and isinstance(value, str) and (value or not isinstance(value, Bare)):
        return str(value)
    elif (
        kind is Path and isinstance(value, str | os.PathLike) and not node.is_null and "\0" not in str(value)
    ):
        return Path(os.path.abspath(node.folder / Path(value).expanduser()))  # noqa: PTH100
    raise _WrongType


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return [choice for choice in get_args(annotation) if isinstance(choice, str)]
    return [choice for member in get_args(annotation) for choice in _choices(member)]


def _shown(node: Node) -> str:
    if isinstance(node.value, dict | list):
        return "a mapping" if isinstance(node.value, dict) else "a list"
    if node.is_null:
        return "nothing"
    return f"the text {node.value[:60]!r}" if type(node.value) is str else repr(node.value)[:60]
