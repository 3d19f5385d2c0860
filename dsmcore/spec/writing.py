"""Stages back to the plain data that a spec would hold."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from dsmcore.stages.base import Stage


def plain(value: Any, file: Callable[[Path], Any] = str, *, for_key: bool = False) -> Any:
    """A parameter or a stage's parameters as JSON data, with `file` applied to every path."""
    if attrs.has(type(value)):
        fields = [(field, getattr(value, field.name)) for field in attrs.fields(type(value))]
        value = {}
        for field, own in fields:
            if field.metadata.get("holds_settings"):
                value |= own
            elif not (field.metadata.get("unwritten") or (for_key and _is_unused(field, own))):
                value[field.name] = own
    if isinstance(value, Mapping):
        return {key: plain(item, file, for_key=for_key) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item, file, for_key=for_key) for item in value]
    if for_key and isinstance(value, float) and value.is_integer():
        return int(value)  # A default written as 1 and a spec's 1.0 are the same parameter.
    return file(value) if isinstance(value, Path) else value


def _is_unused(field: "attrs.Attribute[Any]", value: Any) -> bool:
    return bool(field.metadata.get("added") and value == field.default)


def default_of(field: "attrs.Attribute[Any]") -> Any:
    factory = getattr(field.default, "factory", None)
    return plain(factory() if factory else field.default, for_key=True)


def stage_data(stage: Stage) -> dict[str, Any]:
    return {"type": stage.name, **plain(stage)}


class SpecData(dict[str, Any]):
    """A resolved spec as plain data, which needs no plugin. It prints as YAML that builds the same model."""

    def to_yaml(self) -> str:
        import yaml

        return yaml.safe_dump(
            {key: self._unseeded(value) for key, value in self.items()},
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
            width=100,
        )

    def _unseeded(self, stage: Any) -> Any:
        """A stage that has the spec's seed does not state it, so that a new `seed` reaches it."""
        if isinstance(stage, list):
            return list(map(self._unseeded, stage))
        if isinstance(stage, dict):
            return {key: value for key, value in stage.items() if (key, value) != ("seed", self.get("seed"))}
        return stage

    __repr__ = to_yaml

    def _repr_html_(self) -> str:
        import html

        return f"<pre>{html.escape(self.to_yaml())}</pre>"
