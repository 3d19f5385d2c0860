"""From the grid's combinations to plans that share all the steps they can."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from attrs import define, evolve

from dsmcore._base.runtime import OnceEach, observer, running
from dsmcore.errors import DsmError
from dsmcore.evaluation.sweeps.grid import label
from dsmcore.pipeline.build import CorpusLike, prepare
from dsmcore.pipeline.plan import Plan, plan
from dsmcore.pipeline.sizing import read_aside
from dsmcore.spec.layering import override
from dsmcore.spec.nodes import Node
from dsmcore.spec.parser import parse_spec
from dsmcore.stages.reducer import Reducer
from dsmcore.store.store import Store


@define(eq=False)
class Setting:
    """One combination. `failure` says why it has no plan, or why its plan gave no score."""

    values: Mapping[str, int | float | str]
    plan: Plan | None = None
    failure: str | None = None

    def __str__(self) -> str:
        return ", ".join(f"{path}={value}" for path, value in self.values.items())


def planned_settings(
    tree: Node, choices: Sequence[Mapping[str, Node]], corpus: CorpusLike, store: Store, name: str | None
) -> list[Setting]:
    planner = _Planner(list(corpus) if isinstance(corpus, Iterator) else corpus, store, name)
    settings = [Setting({path: label(node) for path, node in choice.items()}) for choice in choices]
    with running(observer=OnceEach(observer())):
        for setting, choice in zip(settings, choices, strict=True):
            try:
                setting.plan = planner.plan(_with(tree, choice))
            except DsmError as error:
                setting.failure = str(error)
    for place in range(max((len(s.plan.spec.reducers) for s in settings if s.plan), default=0)):
        _share_reducer(settings, place)
    return settings


def _with(tree: Node, choice: Mapping[str, Node]) -> Node:
    """The spec with the chosen values. A whole stage goes in first, or it would wipe out its parameters."""
    for path in sorted(choice, key=lambda path: (path.count("."), not path.endswith(".type"))):
        tree = override(tree, path, choice[path])
    return tree


class _Planner:
    """Plans settings, and hashes the corpus only once for each way of reading it."""

    def __init__(self, corpus: CorpusLike, store: Store, name: str | None) -> None:
        self.corpus, self.store, self.name = corpus, store, name
        self._first: dict[str, Plan] = {}
        self._tokens_in = cache(partial(read_aside, store))

    def plan(self, tree: Node) -> Plan:
        spec = parse_spec(tree, [])
        reading = repr((spec.files, spec.reader, spec.tokenizer))
        if reading not in self._first:
            single = {key: node for key, node in tree.value.items() if key != "sweep"}
            self._first[reading] = prepare(
                single, self.corpus, self.store, name=spec.name or self.name, tokens_in=self._tokens_in
            )
        first = self._first[reading]
        spec = evolve(spec, name=first.spec.name, files=first.spec.files, tokenizer=first.spec.tokenizer)
        return plan(spec, first.read, tokens_in=self._tokens_in)


def _share_reducer(settings: Sequence[Setting], place: int) -> None:
    """Let the reducers that get the same matrix agree on a costly step that serves them all."""
    groups = defaultdict(list)
    for setting in settings:
        own = setting.plan
        if own and place < len(own.spec.reducers) and isinstance(stage := own.spec.reducers[place], Reducer):
            groups[own.scaled.key, repr(own.spec.reducers[:place])].append((setting, own, stage))
    for group in groups.values():
        others = [stage for _, _, stage in group]
        for setting, own, stage in group:
            reducers = *own.spec.reducers[:place], stage.shared_with(others), *own.spec.reducers[place + 1 :]
            setting.plan = plan(evolve(own.spec, reducers=reducers), own.read)
