"""What a build did."""

from collections.abc import Mapping
from typing import Any

from dsmcore.model import Model
from dsmcore.results import Report, Table


def build_summary(model: Model, seconds: Mapping[str, float]) -> Report:
    """The model's figures, and the time of each step that ran."""

    def row(step: Mapping[str, Any]) -> tuple[Any, ...]:
        took = seconds.get(step["key"])
        result = ", ".join(f"{count:,} {name}" for name, count in step["figures"].items())
        return step["label"], result, took, took is None

    steps = Table(("step", "result", "seconds", "cached"), map(row, model.record["steps"]))
    summary = model.summary()
    facts = {"name": model.name, "version": model.version, **summary, "seconds": float(sum(seconds.values()))}
    return Report(f"Built {summary.title}", {**facts, "steps": steps})


def model_facts(model: Model) -> dict[str, Any]:
    return {"name": model.name, "version": model.version, **model.summary()}
