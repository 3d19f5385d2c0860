"""Building a model and giving it a name."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import attrs

from dsmcore._base.runtime import Observer, observer, warn
from dsmcore.errors import DsmError
from dsmcore.model import Model, load, stored_model
from dsmcore.pipeline.given_texts import ReadGivenTexts, Texts, for_texts, is_frame
from dsmcore.pipeline.memory_needs import check_before_reading
from dsmcore.pipeline.plan import Plan, plan
from dsmcore.pipeline.reading import memory_step, reading_step
from dsmcore.pipeline.record import RecordModel
from dsmcore.pipeline.resources import resources
from dsmcore.pipeline.runner import Runner
from dsmcore.pipeline.sizing import read_and_keep, read_aside
from dsmcore.pipeline.steps import CorpusStep, Step
from dsmcore.pipeline.summary import note_files
from dsmcore.spec.layering import Overrides, SpecSource, layered, override
from dsmcore.spec.nodes import from_data
from dsmcore.spec.parser import parse_spec
from dsmcore.store.names import check_name
from dsmcore.store.store import Store, StoreLike


class DataFrame(Protocol):
    """A pandas or polars data frame."""

    @property
    def columns(self) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
CorpusLike: TypeAlias = PathLike | Iterable[PathLike] | Iterable[Sequence[str]] | DataFrame | None


def build(
    spec: SpecSource = "ppmi-svd",
    corpus: CorpusLike = None,
    *,
    texts: Iterable[str | None] | None = None,
    name: str | None = None,
    store: StoreLike = None,
    overrides: Overrides = (),
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Model:
    """Build the model of a preset, spec file or mapping, reusing whatever the store already holds.

    `corpus` is paths, lists of tokens, or a pandas or polars frame with a column of text and any of metadata.
    `texts`, in its place, is a string for each document.
    `overrides` is `{"context.window": 2}` or `["context.window=2"]`.
    The model is returned, and kept in `store` as the next version of `name`.
    `memory` is a budget such as "4G", and `scheduler` the address of a Dask scheduler. Neither they nor
    `threads` enter the model's id. `observer` receives the progress and the warnings.
    """
    with resources(threads, memory, scheduler, observer):
        runner = Runner(Store(store))
        given, sizing = corpus_or_texts(corpus, texts), partial(read_and_keep, runner)
        planned = prepare(spec, given, runner.store, name=name, overrides=overrides, tokens_in=sizing)
        model = carry_out(planned, runner)
        note_files(stored_model(model), planned)
        return model


def prepare(
    source: SpecSource,
    corpus: CorpusLike,
    store: Store,
    *,
    name: str | None = None,
    overrides: Overrides = (),
    tokens_in: Callable[[CorpusStep], int] | None = None,
) -> Plan:
    """Check a spec and digest its files.

    The corpus is read only if some setting follows its size: by `tokens_in`, or else aside from the store.
    """
    faults: list[str] = []
    tree = layered(source, overrides, faults)
    paths, documents = paths_or_data(corpus)
    if isinstance(documents, Texts):
        tree = for_texts(tree)
    elif paths:
        tree = override(tree, "corpus.paths", from_data(paths))
    spec = parse_spec(tree, faults)
    if "sweep" in tree.value:
        observer().noted("A build leaves the `sweep` section aside. `dsm sweep` runs it.")
    name = name or spec.name or ("model" if isinstance(source, Mapping) else Path(source).stem)
    check_name(name)
    spec = attrs.evolve(spec, name=name)
    store.names.history(name)  # A damaged name should stop the build before the work, not after.
    planned = partial(plan, tokens_in=tokens_in or partial(read_aside, store))
    if documents is None:
        return planned(spec, reading_step(spec, store_part_to_ignore(store, spec.files.paths)))
    if isinstance(documents, Texts):
        return planned(spec, ReadGivenTexts.of(spec, documents))
    stated = "tokenizer" in tree.value and not tree.value["tokenizer"].is_null
    spec = attrs.evolve(spec, tokenizer=spec.tokenizer if stated else None)
    return planned(spec, memory_step(spec, documents))


def store_part_to_ignore(store: Store, corpus: Iterable[Path]) -> Path:
    """The store is no part of a corpus folder that holds it, but may itself hold an unpacked corpus."""
    return store.objects.folder if any(path.is_relative_to(store.sources) for path in corpus) else store.root


def carry_out(planned: Plan, runner: Runner) -> Model:
    """Run a plan, and add the model to its name's history."""
    store, spec, model = runner.store, planned.spec, RecordModel(planned, runner.store)
    assert spec.name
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


def corpus_or_texts(corpus: CorpusLike, texts: Iterable[str | None] | None) -> CorpusLike:
    """The one of these that was given, in a form that can be read more than once."""
    if texts is not None and corpus is not None:
        raise DsmError("Give either `corpus` or `texts`, not both.")
    if texts is not None:
        return Texts.of_strings(texts)
    return Texts.of_frame(corpus) if is_frame(corpus) else corpus


def paths_or_data(corpus: CorpusLike) -> tuple[list[Any], Texts | list[Any] | None]:
    """A corpus as the user gave it: its paths, and its texts or lists of tokens or None."""
    if isinstance(corpus := corpus_or_texts(corpus, None), Texts):
        return [], corpus
    if corpus is None or isinstance(corpus, str | os.PathLike):
        return [] if corpus is None else [corpus], None
    if not isinstance(corpus, Iterable):
        raise DsmError(f"`corpus` takes paths, lists of tokens or a data frame, not {type(corpus).__name__}.")
    items: list[Any] = list(corpus)
    is_path = {isinstance(item, str | os.PathLike) for item in items}
    if len(is_path) > 1:
        raise DsmError("`corpus` takes either paths or lists of tokens, not both.")
    if is_path == {True} and all(map(_is_prose, items)):
        raise DsmError(f"No file or folder matches {items[0][:60]!r}. If these are texts, pass `texts=`.")
    return (items, None) if is_path == {True} else ([], items)


def _is_prose(item: PathLike) -> bool:
    """Whether a supposed path has blanks, and neither exists nor is written like one."""
    spaced = isinstance(item, str) and " " in item and not set(item[:60]) & set("/\\*[")
    return spaced and not os.path.lexists(item)
