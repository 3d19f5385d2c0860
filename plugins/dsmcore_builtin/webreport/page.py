"""The page: templates, with the model's facts filled in."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from dsmcore.model import Model
from dsmcore.results import Report, Result, Table
from dsmcore_builtin.evidence.features import feature_legend, has_features, is_reduced, why_no_features
from dsmcore_builtin.evidence.occurrences import why_no_text

_MOST_INPUTS = 20
_NO_EVALUATIONS = "None was asked for. Add one with --evaluate similarity FILE, or any other task."


def page(model: Model, data: Mapping[str, Any], evaluations: Sequence[Result]) -> str:
    held = len(data["points"])
    texts = {
        "name": model.name,
        "holds": f"This report holds {held:,} of the model's {len(model):,} words.",
        "map_note": "t-SNE, coloured by cluster: long distances mean little.",
        "evidence_note": " ".join(_evidence_notes(model)),
    }
    markup = {
        "corpus": _corpus(model)._repr_html_(),
        "evaluations": "".join(each._repr_html_() for each in evaluations) or _NO_EVALUATIONS,
        "recipe": model.spec._repr_html_(),
        "provenance": _provenance(model)._repr_html_(),
        "data": _packed(data),
        "style": _template("page.css"),
        "script": _template("map.js") + _template("words.js"),
    }
    return Template(_template("page.html")).substitute(
        markup, **{k: escape(text) for k, text in texts.items()}
    )


def _template(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _packed(data: Mapping[str, Any]) -> str:
    """Base64 has no `<`, so no word can end the script element that holds it."""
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
    lines = (
        why_no_text(model)
        or "Each line is an occurrence that was counted. The command “dsm explain” shows more."
    )
    return [f"{shares}.", *feature_legend(model), lines]


def _corpus(model: Model) -> Report:
    return Report(
        "", {name: value for name, value in model.summary().items() if name not in ("id", "metric")}
    )


def _provenance(model: Model) -> Report:
    record, inputs = model.record, model.record["inputs"]
    more = [f"And {len(inputs) - _MOST_INPUTS:,} more files."] if len(inputs) > _MOST_INPUTS else []
    steps = ((step["label"], step["key"][:12], step["seconds"], step["warnings"]) for step in record["steps"])
    read = ((each["name"], each["bytes"], each["sha256"]) for each in inputs[:_MOST_INPUTS])
    parts = {
        "model": f"{model.name}@{model.version}",
        "id": model.id,
        "built": model.created,
        "libraries": [f"{name} {version}" for name, version in record["versions"].items()],
        "steps": Table(("step", "key", "seconds", "warnings"), steps, "Steps"),
        "files": Table(("file", "bytes", "SHA-256"), read, "Files", more) if inputs else None,
    }
    return Report("", parts)
