"""From a tree of nodes to a `Spec`, finding all its faults in one go."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from dsmcore._base.runtime import warn
from dsmcore.errors import DsmError, SpecError
from dsmcore.spec.by_suffix import BySuffix, is_by_suffix
from dsmcore.spec.conversion import convert, instance, unknown_key
from dsmcore.spec.layering import STAGE_KEYS, Overrides, SpecSource, layered
from dsmcore.spec.nodes import Node
from dsmcore.spec.spec import Files, Spec
from dsmcore.spec.stages import parse_stage, stage_class
from dsmcore.stages.base import Traits
from dsmcore.stages.learner import Learner
from dsmcore.stages.reader import AnnotatedReader, CountsReader, TextReader, VectorReader

KEYS = ["name", "extends", "corpus", *STAGE_KEYS, "seed", "sweep"]


def load_spec(source: SpecSource, overrides: Overrides = ()) -> Spec:
    """The spec of a preset, a YAML file or a mapping."""
    faults: list[str] = []
    return parse_spec(layered(source, overrides, faults), faults)


def parse_spec(tree: Node, earlier_faults: list[str]) -> Spec:
    """The spec of a layered tree, or a `SpecError` with all its faults and the earlier ones."""
    return _Parser(tree, list(earlier_faults)).spec()


def _is_untyped(stage: Node) -> bool:
    return isinstance(stage.value, dict) and "type" not in stage.value


class _Parser:
    def __init__(self, tree: Node, faults: list[str]) -> None:
        self.faults = faults
        self.faults += [
            node.fault(k, unknown_key(k, KEYS)) for k, node in tree.value.items() if k not in KEYS
        ]
        self.stated = {key: node for key, node in tree.value.items() if not node.is_null}
        self.seed = self._attempt(self._seed) or 0
        self.language: str | None = None

    def spec(self) -> Spec:
        name = self._attempt(convert, self.stated.get("name", Node(None)), str | None, "name")
        files, reader = self._corpus()
        tokenizer = self._stage("tokenizer")
        self.language = tokenizer and tokenizer.language
        terms = self._stages("term")
        vocabulary, contexts = self._stage("vocabulary"), self._stages("context") or [self._stage("context")]
        scalers, reducers = self._stages("scalers"), self._stages("reducer")
        metric, learner = self._stage("metric"), self._learner(reader, vocabulary)
        if all((reader, *scalers, *reducers, metric)) and (learner or "learner" not in self.stated):
            self._check_chain(learner or reader, scalers, reducers, metric)
        if self.faults:
            owners = {"context": contexts[:1], "learner": [learner], "reducer": reducers[:1]}
            raise SpecError(*(self._misplaced(owners) or self.faults))
        # A preset's first stages fall away when the files have been through them already.
        has_tokens = isinstance(reader, TextReader | AnnotatedReader)
        spells = isinstance(reader, TextReader) or (has_tokens and "tokenizer" in self.stated)
        for key in () if has_tokens else ("tokenizer", "term", "context"):
            if key in self.stated and not self.stated[key].place.startswith("preset "):
                warn(f"`{key}` has no effect, since the format {reader.name!r} has no text.")
        return Spec(
            name=name,
            files=files,
            reader=reader,
            tokenizer=tokenizer if spells else None,
            terms=tuple(terms) if has_tokens else (),
            vocabulary=None if isinstance(reader, VectorReader) else vocabulary,
            contexts=tuple(contexts) if has_tokens and not learner else (),
            learner=learner,
            scalers=tuple(scalers),
            reducers=tuple(reducers),
            metric=metric,
            seed=self.seed,
        )

    def _misplaced(self, owners: Mapping[str, list[Any]]) -> list[str]:
        """Faults for settings under the wrong stage: a window is the context's or else the learner's."""
        typed = {key for key in owners if key in self.stated and not _is_untyped(self.stated[key])}
        return [
            node.fault(f"{key}.{setting}", f"this spec has no {key}. Did you mean {owner}.{setting}?")
            for key in sorted(owners.keys() & self.stated.keys() - typed)
            if "learner" in self.stated
            for setting, node in self.stated[key].value.items()
            for owner in sorted(typed)
            if any(hasattr(stage, setting) for stage in owners[owner])
        ]

    def _attempt(self, parse: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        try:
            return parse(*arguments, **keywords)
        except SpecError as error:
            self.faults += error.faults
            return None

    def _seed(self) -> int:
        node = self.stated.get("seed", Node(0))
        seed: int = convert(node, int, "seed")
        if not 0 <= seed < 2**32:
            raise SpecError(node.fault("seed", f"must be from 0 to {2**32 - 1}, not {seed}."))
        return seed

    def _corpus(self) -> tuple[Any, Any]:
        node = self.stated.get("corpus", Node({}))
        node = node if isinstance(node.value, dict) else node.holding({"paths": node})
        shared = tuple(attrs.fields_dict(Files))
        files = self._attempt(instance, Files, node, "corpus", also=tuple(node.value))
        if is_by_suffix(node, "format"):
            also, spells = ("format", *shared), "tokenizer" in self.stated
            return files, self._attempt(BySuffix.parse, node, "corpus", also, spells_tokens=spells)
        reader = self._attempt(stage_class, "reader", node, "corpus", "format")
        if reader and issubclass(reader, CountsReader | VectorReader):
            unfit = ["metadata"] if issubclass(reader, CountsReader) else ["metadata", "where"]
            for key in filter(lambda key: getattr(files, key, None), unfit):
                self.faults.append(node.value[key].fault(f"corpus.{key}", f"{reader.name} has no documents."))
        return files, reader and self._attempt(instance, reader, node, "corpus", also=("format", *shared))

    def _learner(self, reader: Any, vocabulary: Any) -> Any:
        if (node := self.stated.get("learner")) is None:
            return None
        if isinstance(reader, CountsReader | VectorReader):
            self.faults.append(
                node.fault("learner", f"it needs text, and the format {reader.name!r} has none.")
            )
        if "context" in self.stated:
            advice = "Set the other to null, or extend another preset."
            self.faults.append(node.fault("learner", f"a spec has a `learner` or a `context`. {advice}"))
        for key in vocabulary.for_counting() if vocabulary else ():
            problem = "it applies to the counts of a `context`, which a `learner` does not have."
            self.faults.append(self.stated["vocabulary"].fault(f"vocabulary.{key}", problem))
        return self._stage("learner")

    def _stage(self, key: str) -> Any:
        return self._attempt(parse_stage, key, self.stated.get(key, Node({})), key, self.seed, self.language)

    def _places(self, key: str) -> list[tuple[Node, str]]:
        node = self.stated.get(key, Node([]))
        if isinstance(node.value, list):
            return [(item, f"{key}.{index}") for index, item in enumerate(node.value)]
        return [(node, key)]

    def _stages(self, key: str) -> list[Any]:
        kind = key.removesuffix("s")
        return [
            self._attempt(parse_stage, kind, *place, self.seed, self.language) for place in self._places(key)
        ]

    def _check_chain(self, source: Any, scalers: list[Any], reducers: list[Any], metric: Any) -> None:
        """Follow what is known about the matrix from stage to stage."""
        counted = isinstance(source, TextReader | AnnotatedReader | CountsReader)
        traits = Traits(counts=True, non_negative=True) if counted else Traits(dense=True)
        traits = source.traits() if isinstance(source, Learner) else traits
        checks = [stage.after for stage in (*scalers, *reducers)] + [metric.check]
        places = [*self._places("scalers"), *self._places("reducer")]
        places.append((self.stated.get("metric", Node(None)), "metric"))
        for check, (node, path) in zip(checks, places, strict=True):
            try:
                traits = check(traits)
            except DsmError as error:
                self.faults.append(node.fault(path, str(error)))
                traits = Traits(dense=traits.dense)
