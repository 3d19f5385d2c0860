"""Where two models' specs, inputs and software differ."""

from collections.abc import Iterator
from typing import Any

from dsmcore.model import ModelLike, stored_model
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.changes import (
    Change,
    as_in_spec,
    data_changes,
    in_brief,
    input_changes,
    release_changes,
)
from dsmcore.pipeline.record import stored_steps
from dsmcore.pipeline.summary import SHORT_ID
from dsmcore.results import Table
from dsmcore.store.files import DamageError
from dsmcore.store.store import StoreLike


def diff(a: ModelLike, b: ModelLike, *, store: StoreLike = None) -> Table:
    """Return a row for each difference in two models' specs, input files, stage versions and software."""
    first, second = stored_model(a, store), stored_model(b, store)
    changes = [*_model_changes(first, second), *_unhashed_changes(first, second)]
    same = f"Both are the model {first.id[:SHORT_ID]}."
    if changes:
        same += " These differences do not enter its id."
    rows = [(part, key, *map(_cell, values)) for part, key, *values in changes]
    title = "  ".join(f"{k}: {m.reference} ({m.id[:SHORT_ID]})" for k, m in (("a", first), ("b", second)))
    return Table(Change._fields, rows, title, [same] if first.id == second.id else [])


def changes_between(a: StoredModel, b: StoredModel) -> str:
    try:
        return in_brief(_model_changes(a, b))
    except DamageError:
        return "unknown: a model is damaged"


def _model_changes(a: StoredModel, b: StoredModel) -> Iterator[Change]:
    def hashed(model: StoredModel) -> dict[str, Any]:
        return {**model.spec, "name": None, "corpus": {**model.spec["corpus"], "paths": None}}

    def in_memory(model: StoredModel) -> dict[str, str]:
        read = model.record["steps"][0]["settings"]
        return {
            f"{what} in memory": read[what][:16] for what in ("tokens", "texts", "matrix") if what in read
        }

    yield from data_changes("spec", hashed(a), hashed(b))
    yield from input_changes(a.record["inputs"], b.record["inputs"])
    yield from data_changes("input", in_memory(a), in_memory(b))
    yield from release_changes(stored_steps(a), stored_steps(b))


def _unhashed_changes(a: StoredModel, b: StoredModel) -> Iterator[Change]:
    places = [model.spec["corpus"].get("paths") for model in (a, b)]
    yield from data_changes("place", places[0], places[1], "corpus.paths")
    yield from data_changes("software", a.record["versions"], b.record["versions"])


def _cell(value: Any) -> Any:
    """Settings are shown as a spec would have them, not rounded as results are."""
    return None if value is None else as_in_spec(value)
