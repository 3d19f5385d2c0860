"""Where two models' specs, inputs and software differ."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from dsmcore.keeping.description import stage_release
from dsmcore.model import Model, ModelLike, load
from dsmcore.pipeline.record import stored_steps
from dsmcore.pipeline.summary import SHORT_ID
from dsmcore.results import Table
from dsmcore.store.files import DamageError
from dsmcore.store.store import StoreLike

Records = Sequence[Mapping[str, Any]]


class Change(NamedTuple):
    """None stands for what one side lacks."""

    part: str
    key: str
    a: Any
    b: Any

    def __str__(self) -> str:
        if self.part == "input" and self.key != _ORDER:
            return f"{self.key} {'is new' if self.a is None else 'is gone' if self.b is None else 'changed'}"
        return f"{self.key}: {_text(self.a)} -> {_text(self.b)}"


_ORDER = "order of files"


def diff(a: ModelLike, b: ModelLike, *, store: StoreLike = None) -> Table:
    """A row for each difference in two models' specs, input files, stage versions and software."""
    first, second = load(a, store), load(b, store)
    changes = [*_model_changes(first, second), *_unhashed_changes(first, second)]
    same = f"Both are the model {first.id[:SHORT_ID]}." + " These differences do not enter its id." * bool(
        changes
    )
    rows = [(part, key, *map(_cell, values)) for part, key, *values in changes]
    title = "  ".join(f"{k}: {m.reference} ({m.id[:SHORT_ID]})" for k, m in (("a", first), ("b", second)))
    return Table(Change._fields, rows, title, [same] if first.id == second.id else [])


def changes_between(a: Model, b: Model) -> str:
    try:
        return in_brief(_model_changes(a, b))
    except DamageError:
        return "unknown: a model is damaged"


def in_brief(changes: Iterable[Change]) -> str:
    rest = iter(changes)
    first, more = "; ".join(map(str, islice(rest, 3))), sum(1 for _ in rest)
    return f"{first}; and {more:,} more" if more else first


def _model_changes(a: Model, b: Model) -> Iterator[Change]:
    def hashed(model: Model) -> dict[str, Any]:
        return {**model.spec, "name": None, "corpus": {**model.spec["corpus"], "paths": None}}

    def in_memory(model: Model) -> dict[str, str]:
        read = model.record["steps"][0]["settings"]
        return {f"{what} in memory": read[what][:16] for what in ("tokens", "matrix") if what in read}

    yield from data_changes("spec", hashed(a), hashed(b))
    yield from input_changes(a.record["inputs"], b.record["inputs"])
    yield from data_changes("input", in_memory(a), in_memory(b))
    yield from release_changes(stored_steps(a), stored_steps(b))


def _unhashed_changes(a: Model, b: Model) -> Iterator[Change]:
    places = [model.spec["corpus"].get("paths") for model in (a, b)]
    yield from data_changes("place", places[0], places[1], "corpus.paths")
    yield from data_changes("software", a.record["versions"], b.record["versions"])


def data_changes(part: str, a: Any, b: Any, path: str = "") -> Iterator[Change]:
    """Changes under the keys that `--set` takes. A stage of another type is one change."""
    if a == b:
        return
    if isinstance(a, dict) and isinstance(b, dict) and a.get("type") == b.get("type"):
        for key in {**a, **b}:
            yield from data_changes(part, a.get(key), b.get(key), f"{path}.{key}".lstrip("."))
    elif list in (type(a), type(b)) and all(isinstance(item, dict) for item in (*_items(a), *_items(b))):
        for index, pair in enumerate(zip_longest(_items(a), _items(b))):
            yield from data_changes(part, pair[0], pair[1], f"{path}.{index}")
    else:
        yield Change(part, path, a, b)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def input_changes(a: Records, b: Records) -> Iterator[Change]:
    def digests(files: Records) -> dict[str, str]:
        return {f["name"] + f" ({f['use']})" * (f["use"] != "corpus"): f["sha256"][:16] for f in files}

    old, new = digests(a), digests(b)
    yield from (
        Change("input", n, old.get(n), new.get(n)) for n in {**old, **new} if old.get(n) != new.get(n)
    )
    shared = zip(filter(new.__contains__, old), filter(old.__contains__, new), strict=True)
    yield from islice((Change("input", _ORDER, one, other) for one, other in shared if one != other), 1)


def release_changes(a: Records, b: Records) -> Iterator[Change]:
    """The stages that both lists of steps have, in different versions."""
    old, new = (
        {
            f"{stage['kind']} {stage['name']}": stage_release(stage)
            for step in steps
            for stage in step["stages"]
        }
        for steps in (a, b)
    )
    return (Change("stage", key, old[key], new[key]) for key in old if new.get(key, old[key]) != old[key])


def _cell(value: Any) -> Any:
    """Settings are shown as a spec would have them, not rounded as results are."""
    return None if value is None else _text(value)


def _text(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1 and value.keys() <= {"type", "sha256"}:
        return str(next(iter(value.values())))[:16]
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_text, value[:10])) + ", ..." * (len(value) > 10) + "]"
    return value if isinstance(value, str) else json.dumps(value)
