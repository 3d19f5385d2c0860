"""A JSON Schema of specs, for editors. It is made from the registry, so it knows every plugin's stages."""

from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin, get_type_hints

import attrs

from dsmcore.registry.plugins import registry
from dsmcore.spec.by_suffix import BySuffix
from dsmcore.spec.catalogue import summary
from dsmcore.spec.layering import STAGE_KEYS
from dsmcore.spec.spec import Files
from dsmcore.spec.writing import default_of

Schema: TypeAlias = dict[str, Any]
_TYPES = {bool: "boolean", int: "integer", float: "number", Path: "string", NoneType: "null"}
_LIMITS = {"at least": "minimum", "above": "exclusiveMinimum", "at most": "maximum"}
_LISTS = "term", "context", "scalers", "reducer"
_TEXT = {"type": ["string", "number", "boolean"]}  # Where text is expected, an unquoted 1990 or `no` is text.


def schema() -> Schema:
    """Return the JSON Schema of a spec with the installed stages, by which editors check and complete one."""
    paths = _of_type(tuple[Path, ...])
    corpus = _typed(registry().stages("reader"), "format", _parameters(Files))
    corpus["properties"]["format"]["anyOf"].append({"const": BySuffix.name, "description": summary(BySuffix)})
    properties = {
        "name": {**_TEXT, "description": "The model's name in the store."},
        "extends": {
            "type": "string",
            "examples": sorted(registry().presets),
            "description": "A preset or file.",
        },
        "corpus": {"if": {"type": "object"}, "then": corpus, "else": paths},
        **{key: _place(key) for key in STAGE_KEYS},
        "seed": {"type": "integer", "minimum": 0, "maximum": 2**32 - 1, "default": 0},
        "sweep": {"type": "object", "description": "Values to try, for `dsm sweep`."},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A dsmcore spec",
        "type": "object",
        "properties": {key: {"anyOf": [own, {"type": "null"}]} for key, own in properties.items()},
        "additionalProperties": False,
        "definitions": {key: _stage(key.removesuffix("s")) for key in STAGE_KEYS},
    }


def _place(key: str) -> Schema:
    """One stage or, where a list is allowed, a list or changes to its numbered stages."""
    stage = {"$ref": f"#/definitions/{key}"}
    numbered = {"type": "object", "propertyNames": {"pattern": "^[0-9]+$"}, "additionalProperties": stage}
    return {"anyOf": [stage, {"type": "array", "items": stage}, numbered]} if key in _LISTS else stage


def _stage(kind: str) -> Schema:
    stages = {**registry().stages(kind), **(registry().stages("scaler") if kind == "reducer" else {})}
    return {"if": {"type": "object"}, "then": _typed(stages, "type", {}), "else": _names(stages)}


def _names(stages: Mapping[str, Any]) -> Schema:
    named = [{"const": name, "description": summary(stage)} for name, stage in sorted(stages.items())]
    return {"anyOf": [*named, {"enum": [f"{name}@{stage.version}" for name, stage in stages.items()]}]}


def _typed(stages: Mapping[str, Any], key: str, shared: Schema) -> Schema:
    """A mapping without `key` may inherit any stage, and so may have any stage's keys."""
    own = {name: {key: {}, **shared, **_parameters(stage)} for name, stage in sorted(stages.items())}
    cases = [
        {
            "if": {
                "required": [key],
                "properties": {key: {"enum": [name, f"{name}@{stages[name].version}"]}},
            },
            "then": {"properties": parameters, "additionalProperties": False},
        }
        for name, parameters in own.items()
    ]
    choices: dict[str, list[Schema]] = {}
    for name, parameter in (item for parameters in own.values() for item in parameters.items()):
        if parameter not in choices.setdefault(name, []):
            choices[name].append(parameter)
    untyped = {
        "properties": {name: {"anyOf": each} for name, each in choices.items()},
        "additionalProperties": False,
    }
    return {
        "properties": {key: _names(stages)},
        "if": {"required": [key]},
        "then": {"allOf": cases},
        "else": untyped,
    }


def _parameters(cls: Any) -> Schema:
    hints = get_type_hints(cls)

    def parameter(field: "attrs.Attribute[Any]") -> Schema:
        limits = {_LIMITS[words]: n for words, n in field.metadata.get("range", {}).items() if n is not None}
        default = {} if field.default is attrs.NOTHING else {"default": default_of(field)}
        return {
            **_of_type(hints[field.name]),
            **limits,
            **default,
            "description": field.metadata.get("doc", ""),
        }

    return {field.name: parameter(field) for field in attrs.fields(cls)}


def _of_type(annotation: Any) -> Schema:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return {"anyOf": list(map(_of_type, arguments))}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple:
        return {"anyOf": [{"type": "array", "items": (item := _of_type(arguments[0]))}, item]}
    if origin in (Mapping, dict):
        return {"type": "object", "additionalProperties": _of_type(arguments[1])}
    if attrs.has(annotation):
        return {"type": "object", "properties": _parameters(annotation), "additionalProperties": False}
    return {"type": _TYPES[annotation]} if annotation in _TYPES else _TEXT
