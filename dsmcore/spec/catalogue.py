"""Descriptions of the stages, made from their docstrings and parameters."""

import inspect
import json
import re
from collections.abc import Iterator, Sequence
from typing import get_type_hints

import attrs

from dsmcore.registry.plugins import registry
from dsmcore.results import Report, Table
from dsmcore.spec.conversion import describe
from dsmcore.spec.writing import default_of
from dsmcore.stages.base import Stage

_DECLARED = "is_distance", "symmetric", "triangle_inequality", "needs_non_negative"


def overview(stages: Sequence[type[Stage]]) -> Table:
    """A line for each stage."""
    rows = [
        (stage.kind, stage.name, list(attrs.fields_dict(stage)), registry().origin(stage).release)
        for stage in stages
    ]
    hint = "`dsm plugins NAME` describes one stage."
    return Table(("kind", "name", "parameters", "origin"), rows, notes=[hint])


def details(stage: type[Stage]) -> Report:
    facts = {"description": " ".join(_paragraphs(stage)), "version": stage.version}
    facts |= {"origin": registry().origin(stage).release} | _declarations(stage)
    return Report(f"The {stage.kind} {stage.name}", facts | {"parameters": parameters(stage) or None})


def summary(stage: type[Stage]) -> str:
    """The first line of its docstring."""
    return _paragraphs(stage)[0]


def parameters(stage: type[Stage]) -> Table:
    hints = get_type_hints(stage)
    rows = [
        (
            field.name,
            describe(hints[field.name]) + _range(field),
            _default(field),
            field.metadata.get("doc", ""),
        )
        for field in attrs.fields(stage)
    ]
    return Table(("parameter", "takes", "default", "meaning"), rows)


def markdown(stages: Sequence[type[Stage]]) -> str:
    """The catalogue of the docs. A parameter that a stage shares with an earlier one is explained once."""
    lines = [
        "# Stages",
        "",
        "Every stage with its parameters. `dsm plugins --markdown` writes this page.",
        "",
    ]
    kinds = dict.fromkeys(stage.kind for stage in stages)
    lines += [" · ".join(f"[{kind}](#{kind})" for kind in kinds), ""]
    for kind in kinds:
        lines += [f"## {kind}", ""]
        explained: dict[tuple[str, ...], str] = {}
        for stage in (stage for stage in stages if stage.kind == kind):
            lines += [line for block in _section(stage, explained) for line in (block, "")]
    return "\n".join(lines)


def _section(stage: type[Stage], explained: dict[tuple[str, ...], str]) -> Iterator[str]:
    yield f"### `{stage.name}`"
    yield from map(_escaped, _paragraphs(stage))
    if declared := _declarations(stage):
        yield (
            "; ".join(
                f"{name.replace('_', ' ')}: {'yes' if holds else 'no'}" for name, holds in declared.items()
            ).capitalize()
            + "."
        )
    table, shared = ["| parameter | takes | default | meaning |", "|---|---|---|---|"], dict[str, list[str]]()
    for row in parameters(stage):
        if (first := explained.setdefault(row, stage.name)) != stage.name:
            shared.setdefault(first, []).append(f"`{row[0]}`")
        else:
            cells = f"`{row[0]}`", *map(_escaped, row[1:])
            table.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    if len(table) > 2:
        yield "\n".join(table)
    if shared:
        yield " ".join(f"Takes {', '.join(names)} as `{first}` does." for first, names in shared.items())


def _paragraphs(stage: type[Stage]) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in inspect.cleandoc(stage.__doc__ or "").split("\n\n")]


def _declarations(stage: type[Stage]) -> dict[str, bool]:
    """What a metric says of itself at its default settings."""
    if stage.kind != "metric" or any(field.default is attrs.NOTHING for field in attrs.fields(stage)):
        return {}
    return {name: getattr(stage(), name) for name in _DECLARED}


def _default(field: "attrs.Attribute[object]") -> str:
    if field.default is attrs.NOTHING:
        return "(required)"
    value = default_of(field)
    return value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)


def _range(field: "attrs.Attribute[object]") -> str:
    limits = [
        f"{words} {limit:,.10g}"
        for words, limit in field.metadata.get("range", {}).items()
        if limit is not None
    ]
    return f" ({', '.join(limits)})" if limits else ""


def _escaped(text: str) -> str:
    """Formulas stay as they are written: only what is in backticks is markup."""
    return re.sub(r"`[^`]*`|([*_<\\])", lambda found: "\\" + found[1] if found[1] else found[0], text)
