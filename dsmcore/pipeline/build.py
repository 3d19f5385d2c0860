"""Building a model and giving it a name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import attrs

from dsmcore._base.runtime import Observer, observer, warn
from dsmcore.errors import DsmError
from dsmcore.model import Model, load
from dsmcore.pipeline.memory_needs import check_before_reading
from dsmcore.pipeline.plan import Plan, plan
from dsmcore.pipeline.reading import memory_step, reading_step
from dsmcore.pipeline.record import RecordModel
from dsmcore.pipeline.resources import resources
from dsmcore.pipeline.runner import Runner
from dsmcore.pipeline.steps import Step
from dsmcore.spec.layering import Overrides, SpecSource, layered, override
from dsmcore.spec.nodes import from_data
from dsmcore.spec.parser import parse_spec
from dsmcore.store.names import check_name
from dsmcore.store.store import Store, StoreLike

PathLike: TypeAlias = str | os.PathLike[str]
CorpusLike: TypeAlias = PathLike | Iterable[PathLike] | Iterable[Sequence[str]] | None


def build(
    spec: SpecSource = "ppmi-svd",
    corpus: CorpusLike = None,
    *,
    name: str | None = None,
    store: StoreLike = None,
    overrides: Overrides = (),
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Model:
    """Build the model of a preset, spec file or mapping, reusing whatever the store already holds.

    `corpus` is paths, or lists of tokens. `overrides` is `{"context.window": 2}` or `["context.window=2"]`.
    The model is returned, and kept in `store` as the next version of `name`.
    `memory` is a budget such as "4G", and `scheduler` the address of a Dask scheduler. Neither they nor
    `threads` enter the model's id. `observer` receives the progress and the warnings.
    """
    with resources(threads, memory, scheduler, observer):
        runner = Runner(Store(store))
        return carry_out(prepare(spec, corpus, runner.store, name=name, overrides=overrides), runner)


def prepare(
    source: SpecSource,
    corpus: CorpusLike,
    store: Store,
    *,
    name: str | None = None,
    overrides: Overrides = (),
) -> Plan:
    """Check a spec and digest its files, without building anything."""
    faults: list[str] = []
    tree = layered(source, overrides, faults)
    paths, documents = paths_or_tokens(corpus)
    if paths:
        tree = override(tree, "corpus.paths", from_data(paths))
    spec = parse_spec(tree, faults)
    if "sweep" in tree.value:
        observer().noted("A build leaves the `sweep` section aside. `dsm sweep` runs it.")
    name = name or spec.name or ("model" if isinstance(source, Mapping) else Path(source).stem)
    check_name(name)
    spec = attrs.evolve(spec, name=name)
    if documents is None:
        return plan(spec, reading_step(spec, store_part_to_ignore(store, spec.files.paths)))
    stated = "tokenizer" in tree.value and not tree.value["tokenizer"].is_null
    spec = attrs.evolve(spec, tokenizer=spec.tokenizer if stated else None)
    return plan(spec, memory_step(spec, documents))


def store_part_to_ignore(store: Store, corpus: Iterable[Path]) -> Path:
    """The store is no part of a corpus folder that holds it, but may itself hold an unpacked corpus."""
    return store.objects.folder if any(path.is_relative_to(store.sources) for path in corpus) else store.root


def carry_out(planned: Plan, runner: Runner) -> Model:
    """Run a plan, and add the model to its name's history."""
    store, spec, model = runner.store, planned.spec, RecordModel(planned, runner.store)
    assert spec.name
    store.names.history(spec.name)  # A damaged name should stop the build before the work, not after.
    if planned.read.key not in store.objects:
        check_before_reading(planned.read)
    with runner.claiming(model):
        for step in steps_to_keep(planned, store):
            runner.ensure(step, thorough=step.key == planned.space.key)
        for record in runner.value(model)["steps"]:
            for message in () if record["key"] in runner.ran else record["warnings"]:
                warn(message)
        return load(f"{spec.name}@{store.names.add(spec.name, model.key, spec.data())}", store=store)


def steps_to_keep(planned: Plan, store: Store) -> list[Step[object]]:
    """The steps that a model can ask for, and any other that the store has. The rest run when needed."""
    wanted = {step.key for step in chain.from_iterable(planned.roles.values())}
    return [step for step in planned.space.lineage() if step.key in wanted or step.key in store.objects]


def paths_or_tokens(corpus: CorpusLike) -> tuple[list[Any], list[Any] | None]:
    """A corpus as the user gave it: its paths, and its lists of tokens or None."""
    if corpus is None or isinstance(corpus, str | os.PathLike):
        return [] if corpus is None else [corpus], None
    items = list(corpus)
    is_path = {isinstance(item, str | os.PathLike) for item in items}
    if len(is_path) > 1:
        raise DsmError("`corpus` takes either paths or lists of tokens, not both.")
    return (items, None) if is_path == {True} else ([], items)
