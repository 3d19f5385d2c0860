"""The page: templates, with the model's facts filled in."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from dsmcore import Model, Report, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import Result, check_shareable, shared_spec, stored_model, warn, without_folders
from dsmcore_builtin.queries.evidence.counting.counts import count_legend, model_sources
from dsmcore_builtin.queries.evidence.features import (
    feature_legend,
    has_features,
    is_reduced,
    why_no_features,
)
from dsmcore_builtin.shared.terms.texts import why_no_text

MOST_BYTES = 15_000_000
_MOST_INPUTS = 20
_NO_EVALUATIONS = "None was asked for. Add one with --evaluate similarity FILE, or any other task."


def page(model: Model, data: Mapping[str, Any], evaluations: Sequence[Result]) -> bytes:
    """The whole page. The least needed concordance lines give way until it is under `MOST_BYTES`."""
    check_shareable(stored_model(model))
    lines = kept = len(data["lines"])
    while len(content := _filled(model, _with_lines(data, kept), evaluations)) >= MOST_BYTES:
        if not kept:
            raise DsmError(f"The report would exceed {MOST_BYTES / 1e6:g} MB. Lower its limit, or n.")
        kept = int(kept * 0.85 * MOST_BYTES / len(content))
    if kept < lines:
        warn(f"To stay under {MOST_BYTES / 1e6:g} MB, the report keeps {kept:,} of its {lines:,} lines.")
    return content


def _with_lines(data: Mapping[str, Any], count: int) -> dict[str, Any]:
    """The data with only its first lines, which are the most needed, and the documents that they name."""
    lines = dict(islice(data["lines"].items(), count))
    named = 1 + max((document for document, *_ in lines.values()), default=-1)
    return {**data, "lines": lines, "documents": data["documents"][:named]}


def _filled(model: Model, data: Mapping[str, Any], evaluations: Sequence[Result]) -> bytes:
    held = len(data["points"])
    texts = {
        "name": model.name,
        "holds": f"This report holds {held:,} of the model's {len(model):,} words.",
        "map_note": "t-SNE, coloured by cluster: long distances mean little.",
        "evidence_note": " ".join(_evidence_notes(model)),
    }
    sizes = {name: value for name, value in model.summary().items() if name not in ("id", "metric")}
    markup = {
        "corpus": Report("", sizes)._repr_html_(),
        "evaluations": "".join(f"<div>{each._repr_html_()}</div>" for each in evaluations) or _NO_EVALUATIONS,
        "recipe": shared_spec(stored_model(model))._repr_html_(),
        "provenance": _provenance(model)._repr_html_(),
        "data": _packed(data),
        "style": _template("page.css"),
        "script": _template("map.js") + _template("words.js"),
    }
    markup |= {name: escape(text) for name, text in texts.items()}
    return Template(_template("page.html")).substitute(markup).encode("utf-8", "backslashreplace")


def _template(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _packed(data: Mapping[str, Any]) -> str:
    """The data as Base64, which has no `<`, so that no word can end the script element that holds it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _evidence_notes(model: Model) -> list[str]:
    if not has_features(model):
        return [why_no_features(model)]
    shares = "A share is the feature's exact part of the two words' cosine"
    if is_reduced(model):
        shares += " before reduction, so it explains their similarity only approximately"
    elif model.metric.name != "cosine":
        shares += f", which is not their similarity by {model.metric.name}"
    quoted = "Each line is one of the occurrences. Weaker features may have none here: “dsm kwic” shows all."
    return [
        f"{shares}.",
        *feature_legend(model),
        *count_legend(model_sources(model)),
        why_no_text(model) or quoted,
    ]


def _provenance(model: Model) -> Report:
    record = stored_model(model).record
    inputs = record["inputs"]
    more = [f"And {len(inputs) - _MOST_INPUTS:,} more files."] if len(inputs) > _MOST_INPUTS else []
    steps = (
        (step["label"], step["key"][:12], step["seconds"], [*map(without_folders, step["warnings"])])
        for step in record["steps"]
    )
    read = ((each["name"], each["bytes"], each["sha256"]) for each in inputs[:_MOST_INPUTS])
    parts = {
        "model": f"{model.name}@{model.version}",
        "id": model.id,
        "built": model.created,
        "libraries": [f"{name} {version}" for name, version in record["versions"].items()],
        "steps": Table(("step", "key", "seconds", "warnings"), steps, "Steps", decimals={"seconds": 1}),
        "files": Table(("file", "bytes", "SHA-256"), read, "Files", more) if inputs else None,
    }
    return Report("", parts)
