"""Laying a spec over the one it extends, and `--set` over both."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from dsmcore.errors import SpecError, did_you_mean
from dsmcore.io.decoding import read_text
from dsmcore.registry.plugins import registry
from dsmcore.spec.nodes import MAX_DEPTH, Node, from_data
from dsmcore.spec.stages import DEFAULTS, spelled_out
from dsmcore.spec.yaml_text import from_yaml

SpecSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Overrides: TypeAlias = Mapping[str, Any] | Iterable[str]
STAGE_KEYS = "tokenizer", "term", "vocabulary", "context", "learner", "scalers", "reducer", "metric"


def layered(source: SpecSource, overrides: Overrides, faults: list[str]) -> Node:
    """The whole tree of a preset, file or mapping, with `overrides` (`key.path=value`) on top."""
    if isinstance(source, Mapping):
        tree = _extended(from_data(source), (), faults)
    else:
        tree = _from_file(Node(os.fspath(source)), (), faults)
    for path, value in read_overrides(overrides, faults):
        tree = override(tree, path, value)
    return tree


def override(tree: Node, path: str, value: Node) -> Node:
    """The tree with `value` laid over what is at `path`, such as `context.window` or `scalers.0.alpha`."""
    keys = path.split(".")
    if len(keys) > MAX_DEPTH or not all(keys):
        raise SpecError(value.fault(path[:80], "this is not a path of keys, such as context.window."))
    for key in reversed(keys):
        value = value.holding({key: value})
    return _merge_specs(tree, value)


def read_overrides(overrides: Overrides, faults: list[str]) -> Iterable[tuple[str, Node]]:
    if isinstance(overrides, Mapping):
        yield from ((path, from_data(value)) for path, value in overrides.items())
        return
    for setting in [overrides] if isinstance(overrides, str) else overrides:
        path, equals, text = setting.partition("=")
        if equals:
            yield path.strip(), from_yaml(text, f"--set {setting}", Path(), faults, numbered=False)
        else:
            faults.append(f"--set {setting}: write key=value, as in context.window=2.")


def _from_file(reference: Node, chain: tuple[Path, ...], faults: list[str]) -> Node:
    name, presets = str(reference.value), registry().presets
    path = presets.get(name) or reference.folder / Path(name).expanduser()
    key = "extends" if chain or reference.place else ""
    if not os.path.isfile(path):  # noqa: PTH113 (a name too long for a path is simply no file)
        hint = did_you_mean(name, presets) or f" The presets are: {', '.join(sorted(presets))}."
        hint = f" To build from a corpus, name a spec first: ppmi-svd {name}" if os.path.isdir(path) else hint  # noqa: PTH112
        raise SpecError(reference.fault(key, f"{name!r} is neither a preset nor a spec file.{hint}"))
    if path.resolve() in chain or len(chain) > MAX_DEPTH:
        loop = " -> ".join(file.name for file in (*chain, path))
        raise SpecError(reference.fault(key, f"specs extend each other in a loop, or too deeply: {loop}."))
    tree = from_yaml(read_text(path), f"preset {name}" if name in presets else str(path), path.parent, faults)
    return _extended(tree, (*chain, path.resolve()), faults)


def _extended(tree: Node, chain: tuple[Path, ...], faults: list[str]) -> Node:
    if not isinstance(tree.value, dict):
        raise SpecError(tree.fault("", "a spec is a mapping of keys, such as `extends: ppmi-svd`."))
    own = dict(tree.value)
    parent = own.pop("extends", Node(None))
    if parent.is_null:
        return tree.holding(own)
    if not isinstance(parent.value, str | os.PathLike):
        raise SpecError(parent.fault("extends", "expected the name of one preset or file."))
    base = _from_file(parent, chain, faults)
    inherited = {key: value for key, value in base.value.items() if key != "name"}  # A name is one model's.
    return _merge_specs(base.holding(inherited), tree.holding(own))


def _merge_specs(base: Node, top: Node) -> Node:
    merged = dict(base.value)
    for key, value in top.value.items():
        merge = partial(_merge_stages, default=DEFAULTS.get(key)) if key in STAGE_KEYS else _merge
        merged[key] = merge(merged[key], value) if key in merged else value
    return base.holding(merged)


def _merge(base: Node, top: Node) -> Node:
    """Mappings merge, and anything else is replaced."""
    if not (isinstance(base.value, dict) and isinstance(top.value, dict)):
        return top
    shared = {key: _merge(base.value[key], value) for key, value in top.value.items() if key in base.value}
    return top.holding(base.value | top.value | shared)


def _merge_stages(base: Node, top: Node, default: str | None) -> Node:
    """A stage whose type changes is replaced. A mapping over a list changes its first or numbered stages."""
    if base.is_null or top.is_null or isinstance(top.value, list):
        return top
    base, top = spelled_out(base), spelled_out(top)
    if not isinstance(top.value, dict):
        return top
    numbered = bool(top.value) and all(key.isdecimal() and len(key) < 10 for key in top.value)
    if not (numbered or isinstance(base.value, list)):
        return top if _changes_type(base, top, default) else _merge(base, top)
    stages = list(base.value) if isinstance(base.value, list) else [base]
    if not numbered and (not stages or _changes_type(spelled_out(stages[0]), top, default)):
        return top
    for index, change in top.value.items() if numbered else [("0", top)]:
        if int(index) >= len(stages):
            raise SpecError(
                change.fault("", f"there is no stage {index}: the list has {len(stages)}, from 0.")
            )
        stages[int(index)] = _merge_stages(stages[int(index)], change, default)
    return top.holding(stages)


def _changes_type(base: Node, top: Node, default: str | None) -> bool:
    if not (isinstance(base.value, dict) and "type" in top.value):
        return False
    old, new = (node.value.get("type", Node(default)).value for node in (base, top))
    return old is not None and str(old).lower().partition("@")[0] != str(new).lower().partition("@")[0]
