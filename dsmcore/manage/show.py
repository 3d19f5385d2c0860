"""What a model is, and how it was made."""

from collections.abc import Mapping
from typing import Any

from dsmcore.errors import StoreError
from dsmcore.manage.columns import columns_table
from dsmcore.model import ModelLike, stored_model
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.changes import stage_release
from dsmcore.pipeline.record import stored_steps
from dsmcore.pipeline.summary import Bytes, Seconds, model_facts, step_result
from dsmcore.results import Report, Result, Table, escaped, framed, framed_html, shown
from dsmcore.spec.writing import SpecData
from dsmcore.store.store import StoreLike

_FIRST_FEW = 5


class Description(Report):
    """What a model is, and how it was made. Figures that only some models have are items: `["tokens"]`."""

    name: str
    """Its name in the store."""
    version: int
    """Its place in that name's history."""
    id: str
    """The digest of all that decides its numbers."""
    terms: int
    """How many terms have a vector."""
    metric: str
    """The name of the metric that compares them."""
    tags: list[str] | None
    """The tags of this version."""
    created: str
    """When it was built, in ISO 8601."""
    threads: int
    """How many threads built it."""
    software: list[str]
    """The versions of Python and of the libraries."""
    metadata: Table | None
    """The columns of its documents' metadata with their values, if the store has any."""
    steps: Table
    """Each step, with its stages, result, size and time."""
    inputs: Table
    """The files that it was built from, with their digests."""
    spec: Result
    """Its spec, with every choice spelled out."""


def show(model: ModelLike, *, store: StoreLike = None, inputs: bool = False) -> Description:
    """Describe a model: its figures, metadata, steps, software and spec. `inputs` lists every input file."""
    found = stored_model(model, store)
    steps, record = stored_steps(found), found.record
    tags = found.store.resolve(found.reference)[1]["tags"]
    parts = {
        **model_facts(found),
        "tags": tags or None,
        "created": found.created,
        "threads": record["threads"],
        "software": [f"{name} {version}" for name, version in record["versions"].items()],
        "metadata": _metadata(found),
        "steps": Table(
            ("step", "stages", "result", "size", "time", "stored"),
            (_step_row(found, step) for step in steps),
            "Steps",
            [f"Warning: {message}" for step in steps for message in step["warnings"]]
            + [f"Not repeatable: {step['unrepeatable']}" for step in steps if "unrepeatable" in step],
        ),
        "inputs": _inputs(record["inputs"], None if inputs else _FIRST_FEW),
        "spec": _Yaml(found.spec),
    }
    return Description(found.reference, parts)


def _metadata(model: StoredModel) -> Table | None:
    try:
        metadata = model.corpus.metadata if model.has("corpus") else {}
    except StoreError:  # The record of a damaged model is still worth showing.
        return None
    return columns_table(metadata) if metadata else None


def _step_row(model: StoredModel, step: Mapping[str, Any]) -> tuple[Any, ...]:
    took = None if step["seconds"] is None else Seconds(step["seconds"])
    stages, stored = list(map(stage_release, step["stages"])), step["key"] in model.store.objects
    return step["label"], stages, step_result(step), Bytes(step["bytes"]), took, stored


def _inputs(files: list[dict[str, Any]], most: int | None) -> Table:
    brief = most is not None
    rows = [
        (f["name"], f["use"], Bytes(f["bytes"]), f["sha256"][: 16 if brief else None]) for f in files[:most]
    ]
    total = f"{len(files):,} file{'s' * (len(files) != 1)}, {Bytes(sum(file['bytes'] for file in files))}"
    notes = ["--inputs lists them all, with their whole digests."] if len(rows) < len(files) else []
    return Table(
        ("file", "use", "size", "sha256"), rows, f"Inputs: {total if files else 'given in memory'}", notes
    )


class _Yaml(Result):
    def __init__(self, spec: SpecData) -> None:
        self.spec = spec

    def __rich__(self) -> Any:
        from rich.text import Text

        return framed("Spec", [Text(shown(self.spec.to_yaml().rstrip()), overflow="fold")], ())

    def _repr_html_(self) -> str:
        return framed_html("Spec", f"<pre>{escaped(self.spec.to_yaml())}</pre>", ())

    def to_json(self) -> Any:
        return self.spec
