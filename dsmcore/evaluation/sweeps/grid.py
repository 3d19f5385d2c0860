"""The `sweep` section of a spec: the values to try, and what to score them on."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen

from dsmcore.errors import SpecError
from dsmcore.evaluation.item_set import ItemSet
from dsmcore.spec.conversion import convert, unknown_key
from dsmcore.spec.layering import STAGE_KEYS
from dsmcore.spec.nodes import Bare, Node
from dsmcore.spec.stages import parse_stage
from dsmcore.stages.lexicon import MissingRule

MOST_SETTINGS = 10_000
_OWN_KEYS = "evaluate", "missing", "sample"
_SWEPT_KEYS = "corpus", *STAGE_KEYS, "seed"
_DECIDE_WORDS = "corpus", "tokenizer", "term", "vocabulary"


@frozen
class Grid:
    """The combinations that a sweep tries. `axes` has the values under each path of keys."""

    axes: Mapping[str, Sequence[Node]]
    section: Node
    seed: int

    @classmethod
    def of(cls, tree: Node) -> "Grid":
        section = tree.value.get("sweep", Node(None))
        entries = section.value if isinstance(section.value, dict) else {}
        axes: dict[str, Sequence[Node]] = {}
        for path, node in _flattened({k: v for k, v in entries.items() if k not in _OWN_KEYS}):
            if (key := path.partition(".")[0]) not in _SWEPT_KEYS:
                raise SpecError(node.fault(f"sweep.{path}", unknown_key(key, [*_SWEPT_KEYS, *_OWN_KEYS])))
            if path in axes or not (isinstance(node.value, list) and node.value):
                raise SpecError(node.fault(f"sweep.{path}", "give one list of values to try, as in [2, 5]."))
            axes[path] = node.value
        if not axes:
            example = "as in `sweep: {context.window: [2, 5]}`"
            raise SpecError(section.fault("sweep", f"the spec must list the values to try, {example}."))
        seed = convert(tree.value.get("seed", Node(None)), int | None, "seed")
        return cls(axes, section, abs(seed or 0))

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    @property
    def missing(self) -> MissingRule:
        """The rule for items with an unknown word.

        By default, settings with different words face the same items, or dropping hard words would pay.
        """
        differ = any(path.partition(".")[0] in _DECIDE_WORDS for path in self.axes)
        rule: MissingRule | None = self._stated("missing", MissingRule | None)
        return rule or ("worst" if differ else "skip")

    def choices(self) -> list[dict[str, Node]]:
        """Every combination, or a seeded sample of them, in the grid's order."""
        sample = self._stated("sample", int | None)
        count = self.size if sample is None else min(sample, self.size)
        if not 1 <= count <= MOST_SETTINGS:
            problem = f"a sweep runs 1 to {MOST_SETTINGS:,} settings, not {count:,}. Choose a `sample`."
            raise SpecError(self.section.fault("sweep", problem))
        draw, numbers = random.Random(self.seed), set(range(count) if count == self.size else ())
        while len(numbers) < count:
            numbers.add(draw.randrange(self.size))
        return [self._choice(number) for number in sorted(numbers)]

    def item_sets(self) -> list[ItemSet]:
        """Read the test sets under `evaluate`. A task has its data, or `data` beside its parameters."""
        stated, item_sets = self.section.value.get("evaluate", Node(None)), list[ItemSet]()
        for name, node in stated.value.items() if isinstance(stated.value, dict) else ():
            path = f"sweep.evaluate.{name}"
            entry = dict(node.value) if isinstance(node.value, dict) else {"data": node}
            data = entry.pop("data", node.holding(None))
            task = parse_stage("task", node.holding({**entry, "type": node.holding(name)}), path, self.seed)
            for source in data.value if isinstance(data.value, list) else [data]:
                name_or_path = source.value
                if not isinstance(name_or_path, Path):
                    name_or_path = convert(source, str, f"{path}.data")
                item_sets.append(ItemSet.of(task, name_or_path, source.folder))
        if not item_sets:
            example = "as in `evaluate: {similarity: [ratings.txt, simlex]}`"
            raise SpecError(stated.fault("sweep.evaluate", f"say what to score the settings on, {example}."))
        return item_sets

    def _choice(self, number: int) -> dict[str, Node]:
        places = {}
        for path, values in reversed(list(self.axes.items())):
            number, places[path] = divmod(number, len(values))
        return {path: values[places[path]] for path, values in self.axes.items()}

    def _stated(self, key: str, annotation: Any) -> Any:
        return convert(self.section.value.get(key, Node(None)), annotation, f"sweep.{key}")


def _flattened(entries: Mapping[str, Node], above: str = "") -> Iterator[tuple[str, Node]]:
    for key, node in entries.items():
        if isinstance(node.value, dict):
            yield from _flattened(node.value, f"{above}{key}.")
        else:
            yield above + key, node


def label(node: Node) -> int | float | str:
    """A value as a table shows it: a number, or the text that a spec would have."""
    value = node.value
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {label(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(str(label(item)) for item in value) + "]"
    if node.is_null or isinstance(value, bool):
        return "null" if node.is_null else str(value).lower()
    for number in (int, float) if isinstance(value, Bare) else ():
        with suppress(ValueError):
            return number(value)
    return value if isinstance(value, int | float) else str(value)
