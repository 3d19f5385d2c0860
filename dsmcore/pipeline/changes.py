"""What differs between two builds: settings, input files and the versions of stages."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple


def stage_release(stage: Mapping[str, Any]) -> str:
    """A stage's name and version, with whatever else enters its key: its plugin, or a language model."""
    plugin = stage.get("plugin", {})
    extras = [plugin["release"]] if plugin else []
    extras += [f"source {plugin['source'][:8]}"] if "source" in plugin else []
    extras += [f"{name} {value}" for name, value in stage.get("environment", {}).items()]
    return f"{stage['name']}@{stage['version']}" + (f" ({', '.join(extras)})" if extras else "")


Records = Sequence[Mapping[str, Any]]


class Change(NamedTuple):
    """One difference between `a` and `b`. None stands for what one side lacks."""

    part: str
    key: str
    a: Any
    b: Any

    def __str__(self) -> str:
        if self.part == "input" and self.key != _ORDER:
            return f"{self.key} {'is new' if self.a is None else 'is gone' if self.b is None else 'changed'}"
        return f"{self.key}: {as_in_spec(self.a)} -> {as_in_spec(self.b)}"


_ORDER = "order of files"


def in_brief(changes: Iterable[Change]) -> str:
    rest = iter(changes)
    first, more = "; ".join(map(str, islice(rest, 3))), sum(1 for _ in rest)
    return f"{first}; and {more:,} more" if more else first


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


def as_in_spec(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1 and value.keys() <= {"type", "sha256"}:
        return str(next(iter(value.values())))[:16]
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_in_spec(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_in_spec, value[:10])) + ", ..." * (len(value) > 10) + "]"
    return value if isinstance(value, str) else json.dumps(value)
