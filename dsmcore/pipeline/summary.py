"""What a build did."""

from collections.abc import Mapping
from typing import Any

from dsmcore._base.runtime import observer
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.reading import Read
from dsmcore.results import Report, Table

SHORT_ID = 12


class Bytes(int):
    """A size that reads as `12.3 MB`, and is a number in JSON."""

    def __format__(self, _: str) -> str:
        for unit, size in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
            if self >= size:
                return f"{self / size:.1f} {unit}"
        return f"{int(self)} B"


class Seconds(float):
    """A time that reads as `1.25 s`, and is a number in JSON."""

    def __format__(self, _: str) -> str:
        return f"{float(self):,.2f} s" if self < 100 else f"{float(self):,.0f} s"


def build_summary(model: StoredModel, seconds: Mapping[str, float], planned: Plan) -> Report:
    """The model's figures, and the time of each step that ran."""

    def row(step: Mapping[str, Any]) -> tuple[Any, ...]:
        took = Seconds(seconds[step["key"]]) if step["key"] in seconds else None
        return step["label"], step_result(step), Bytes(step["bytes"]), took, took is None

    steps = Table(("step", "result", "size", "time", "cached"), map(row, model.record["steps"]))
    facts = {
        **model_facts(model),
        **file_facts(model, planned),
        "time": Seconds(sum(seconds.values())),
        "steps": steps,
    }
    title = f"Built {model.reference}" if seconds else f"{model.reference} was in the store already"
    return Report(title, facts)


def file_facts(model: StoredModel, planned: Plan) -> dict[str, str]:
    """How many files of each kind were read, which were not UTF-8, and which were not read."""
    read = planned.read
    return read.found.summary(model.record["steps"][0]["warnings"]) if isinstance(read, Read) else {}


def note_files(model: StoredModel, planned: Plan) -> None:
    """Tell the observer what the command line's summary says of the files."""
    if facts := file_facts(model, planned):
        observer().noted(" ".join(f"{key[0].upper()}{key[1:]}: {fact}." for key, fact in facts.items()))


def model_facts(model: StoredModel) -> dict[str, Any]:
    return {"name": model.name, "version": model.version, **model.summary()}


def step_result(step: Mapping[str, Any]) -> str:
    figures = step["figures"].items()
    return ", ".join(f"{count:,} {name.removesuffix('s' * (count == 1))}" for name, count in figures)
