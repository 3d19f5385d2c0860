"""Running a sweep."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dsmcore._base.memory.scratch import working
from dsmcore._base.runtime import Observer, warn
from dsmcore.errors import DsmError, SpecError
from dsmcore.evaluation.sweeps.builder import Builder
from dsmcore.evaluation.sweeps.grid import Grid
from dsmcore.evaluation.sweeps.ranking import Entry, Sweep
from dsmcore.evaluation.sweeps.scores import Scorebook, digest
from dsmcore.evaluation.sweeps.settings import Setting, planned_settings
from dsmcore.evaluation.sweeps.trials import try_all
from dsmcore.io.inputs import sparing_inputs
from dsmcore.pipeline.build import CorpusLike, corpus_or_texts
from dsmcore.pipeline.given_texts import Texts, for_texts
from dsmcore.pipeline.memory_needs import check_before_reading
from dsmcore.pipeline.record import RecordModel
from dsmcore.pipeline.resources import resources
from dsmcore.spec.layering import Overrides, SpecSource, layered
from dsmcore.spec.nodes import Node, from_data
from dsmcore.store.store import Store, StoreLike


@sparing_inputs
def sweep(
    spec: SpecSource,
    corpus: CorpusLike = None,
    *,
    texts: Iterable[str | None] | None = None,
    evaluate: Mapping[str, Any] | None = None,
    sample: int | None = None,
    store: StoreLike = None,
    overrides: Overrides = (),
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Sweep:
    """Score every setting in the `sweep` section of a spec. Scores from an earlier run are reused.

    `evaluate` and `sample` take the place of those keys in the section. The rest is as for `build`.
    The result has the ranking, each parameter's effect, and the winner's spec.
    """
    with resources(threads, memory, scheduler, observer):
        opened, tree = Store(store), _tree(spec, overrides, {"evaluate": evaluate, "sample": sample})
        corpus = corpus_or_texts(corpus, texts)
        tree = for_texts(tree) if isinstance(corpus, Texts) else tree
        grid, name = Grid.of(tree), None if isinstance(spec, Mapping) else Path(spec).stem
        choices = grid.choices()
        book = Scorebook(opened.root / "sweeps" / "scores", grid.item_sets(), grid.missing, grid.seed)
        return _run(planned_settings(tree, choices, corpus, opened, name), book, opened)


def _tree(spec: SpecSource, overrides: Overrides, options: Mapping[str, Any]) -> Node:
    faults: list[str] = []
    tree = layered(spec, overrides, faults)
    if faults:
        raise SpecError(*faults)
    section = tree.value.get("sweep", Node(None))
    if not isinstance(section.value, dict):
        return tree
    given = {key: from_data(value) for key, value in options.items() if value is not None}
    return tree.holding({**tree.value, "sweep": section.holding(section.value | given)})


def _run(settings: Sequence[Setting], book: Scorebook, store: Store) -> Sweep:
    plans = {setting: setting.plan for setting in settings if setting.plan}
    ids = {setting: RecordModel(plan, store).key for setting, plan in plans.items()}
    pending = {setting: plan for setting, plan in plans.items() if not book.get(ids[setting])}
    if pending:
        if (read := next(iter(pending.values())).read).key not in store.objects:
            check_before_reading(read)
        for setting in settings:
            if setting.failure:
                warn(f"{setting} failed: {setting.failure}")
        key = digest([book.folder.name, *ids.values()])
        with _scratch(store, key) as scratch, working(scratch.root / "arrays", "the sweep"):
            try_all(pending, Builder(store, scratch, list(pending.values())), book)
    scored = {setting: scores for setting in plans if (scores := book.get(ids[setting]))}
    if not scored:
        raise DsmError(f"Every setting failed. The first, {settings[0]}: {settings[0].failure}")
    entries = [Entry(s.values, ids[s], plans[s].spec.data(), scores) for s, scores in scored.items()]
    return Sweep(entries, [s for s in settings if s not in scored], book, len(plans) - len(pending))


@contextmanager
def _scratch(store: Store, key: str) -> Iterator[Store]:
    """A store for one sweep's shared results. It outlives a kill or Ctrl-C, for the next run to use."""
    from filelock import FileLock

    store.create()
    scratch = Store(store.root / "sweeps" / "work" / key)
    with FileLock(scratch.root.with_suffix(".lock")):
        scratch.create()
        yield scratch
        shutil.rmtree(scratch.root, ignore_errors=True)
