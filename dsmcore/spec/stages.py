"""One stage from its place in a spec."""

from pathlib import Path
from typing import Any

from dsmcore.errors import DsmError, SpecError
from dsmcore.registry.plugins import registry
from dsmcore.spec.conversion import convert, instance
from dsmcore.spec.nodes import Node, from_data
from dsmcore.stages.base import Stage

DEFAULTS = {
    "tokenizer": "words",
    "vocabulary": "frequency",
    "context": "surface",
    "metric": "cosine",
}


def spelled_out(stage: Node) -> Node:
    """A stage as a mapping. A bare name is short for `{type: name}`."""
    return stage.holding({"type": stage}) if isinstance(stage.value, str) else stage


def parse_stage(kind: str, node: Node, path: str, seed: int = 0, language: str | None = None) -> Any:
    node = spelled_out(node)
    if not isinstance(node.value, dict):
        raise SpecError(node.fault(path, f"expected one {kind}: its name, or a mapping with its `type`."))
    if kind == "reader":
        from dsmcore.spec.by_suffix import BySuffix, is_by_suffix  # A query needs no reader.

        if is_by_suffix(node, "type"):
            return BySuffix.parse(node, path, ("type",))
    named = stage_class(kind, node, path)
    also = "type", *(key for key in named.retired if key in node.value)
    stage = instance(named, node, path, also=also, seed=seed)
    try:
        return stage.for_language(language)
    except DsmError as error:
        raise SpecError(node.fault(path, str(error))) from error


def stage_class(kind: str, node: Node, path: str, key: str = "type") -> type[Stage]:
    if key not in node.value and kind not in DEFAULTS:
        raise SpecError(node.fault(path, f"say which {kind} this is, with `type`. See `dsm plugins {kind}`."))
    named = node.value.get(key) or node.holding(DEFAULTS[kind])
    name = convert(named, str, f"{path}.{key}").lower()
    if kind == "reducer" and name.partition("@")[0] in registry().stages("scaler"):
        kind = "scaler"  # A reducer's list may hold scalers.
    try:
        return registry().stage(kind, name)
    except DsmError as error:
        raise SpecError(named.fault(f"{path}.{key}", str(error))) from error


def make_stage(kind: str, given: Any) -> Any:
    """Return the stage of a `kind`, such as "metric", that `given` describes as a spec would.

    `given` is a name, a mapping, a mapping typed as YAML (`{type: minkowski, p: 3}`), or the stage itself.
    """
    if isinstance(given, Stage):
        return given
    if isinstance(given, str) and given.lstrip().startswith("{"):
        from dsmcore.spec.yaml_text import from_yaml

        faults: list[str] = []
        node = from_yaml(given, "", Path(), faults, numbered=False)
        if faults:
            raise SpecError(*faults)
        return parse_stage(kind, node, kind)
    return parse_stage(kind, from_data(given), kind)
