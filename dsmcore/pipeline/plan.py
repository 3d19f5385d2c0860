"""The way of the data: which steps a spec takes, and what each does."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from attrs import evolve, frozen

from dsmcore._base.runtime import warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Counts, Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.pipeline.annotation_needs import check_corpus, check_spec
from dsmcore.pipeline.steps import Step, stage_step
from dsmcore.spec.spec import Spec
from dsmcore.stages.base import Stage
from dsmcore.stages.context import Context
from dsmcore.stages.learner import Learner
from dsmcore.stages.reducer import Reducer
from dsmcore.stages.scaler import Pass, Scaler, apart_and_together
from dsmcore.stages.selector import Selector

_WHEN_EMPTY = "Check its settings. If it weighs by documents and there is only one, set `corpus.document`."


@frozen
class Plan:
    """`roles` names the steps that a model can ask for: corpus, vocabulary, counts, scaled and space."""

    spec: Spec
    roles: Mapping[str, Sequence[Step]]

    @property
    def space(self) -> Step:
        return self.roles["space"][0]


def plan(spec: Spec, read: Step, *, own_reader: bool = True) -> Plan:
    """Without `own_reader`, the corpus may have annotations that the spec could not supply."""
    roles: dict[str, Sequence[Step]] = {}
    selector = spec.vocabulary
    if selector is None:
        matrices = [read]
    elif read.kind == "space":
        narrow = partial(_narrow, selector)
        matrices = roles["counts"] = [stage_step("vocabulary", "space", [selector], (read,), narrow)]
    else:
        if own_reader:
            check_spec(spec)
        corpus = _chain("terms", "corpus", spec.terms, read)
        select = partial(_select, selector, spec.contexts)
        vocabulary = stage_step("vocabulary", "vocabulary", [selector], (corpus,), select)
        matrices = [_counting(context, selector, corpus, vocabulary) for context in spec.contexts]
        roles |= {"corpus": [corpus], "vocabulary": [vocabulary]} | ({"counts": matrices} if matrices else {})
        matrices = [_learning(spec.learner, corpus, vocabulary)] if spec.learner else matrices
    scaled = _scaling(matrices, [context.weight for context in spec.contexts] or [1], spec.scalers)
    space = reduce(lambda step, stages: _chain("", "space", stages, step), _groups(spec.reducers), scaled)
    return Plan(spec, {**roles, "scaled": [scaled], "space": [space]})


def _chain(label: str, kind: str, stages: Sequence[Any], start: Step) -> Step:
    """One step that applies the stages in turn."""

    def run(value: Any) -> Any:
        for group in _passes(stages):
            check_corpus(group, value)
            value = _scaled(group, value) if _by_blocks(group[0]) else group[0].apply(value)
        if isinstance(value, Corpus):
            return evolve(value, provenance={})  # It is no longer as read.
        return value

    label = label or ", ".join(stage.name for stage in stages)
    return stage_step(label, kind, list(stages), (start,), run) if stages else start


def _by_blocks(stage: Stage) -> bool:
    return isinstance(stage, Scaler) and type(stage).apply is Scaler.apply


def _passes(stages: Sequence[Any]) -> list[list[Any]]:
    passes: list[list[Any]] = []
    for stage in stages:
        if passes and _by_blocks(passes[-1][0]) and _by_blocks(stage) and stage.fits_by_axes:
            passes[-1].append(stage)
        else:
            passes.append([stage])
    return passes


def _scaled(scalers: Sequence[Scaler], space: Space) -> Space:
    shared = Pass(scalers, space)
    result = shared.result()
    for scaler, filled in zip(scalers, shared.filled, strict=True):
        if not filled:
            warn(f"Every cell is zero after {scaler.name!r}. {_WHEN_EMPTY}")
    return result


def _groups(reducers: Sequence[Reducer | Scaler]) -> Iterator[list[Stage]]:
    """Cheap stages share a step, since storing each result would cost more than making it."""
    group: list[Stage] = []
    for reducer in reducers:
        for stage in reducer.steps() if isinstance(reducer, Reducer) else [reducer]:
            group.append(stage)
            if isinstance(stage, Reducer) and stage.costly:
                yield group
                group = []
    yield group


def _counting(context: Context, selector: Selector, corpus: Step, vocabulary: Step) -> Step:
    unweighted = evolve(context, weight=1.0)  # The weight comes in after scaling, so it recounts nothing.
    count = partial(_count, context, selector)
    return stage_step(f"count {context.name}", "space", [unweighted], (corpus, vocabulary), count)


def _learning(learner: Learner, corpus: Step, vocabulary: Step) -> Step:
    def learn(text: Corpus, words: Vocabulary) -> Space:
        check_corpus([learner], text)
        return learner.learn(text, words)

    step = stage_step(f"learn {learner.name}", "space", [learner], (corpus, vocabulary), learn)
    return evolve(step, why_unrepeatable=learner.why_unrepeatable)


def _scaling(matrices: Sequence[Step], weights: list[float], scalers: Sequence[Scaler]) -> Step:
    if weights == [1]:
        return _chain("", "space", scalers, matrices[0])
    apart, together = apart_and_together(scalers)

    def join(*spaces: Space) -> Space:
        from dsmcore.data.counting.join import join_spaces

        return join_spaces(spaces, weights)

    parts = tuple(_chain("", "space", apart, matrix) for matrix in matrices)
    joined = Step("join", "space", {"weights": [float(weight) for weight in weights]}, parts, join)
    return _chain("", "space", together, joined)


def _select(selector: Selector, contexts: Sequence[Context], corpus: Corpus) -> Vocabulary:
    check_corpus([*contexts, selector], corpus)
    return selector.select(corpus)


def _count(context: Context, selector: Selector, corpus: Corpus, vocabulary: Vocabulary) -> Counts:
    from dsmcore.pipeline.counting import count  # Loads numba.

    return count(context, selector, corpus, vocabulary)


def _narrow(selector: Selector, counts: Counts) -> Counts:
    return selector.prune(selector.narrow(counts))
