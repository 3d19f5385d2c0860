"""The way of the data: which steps a spec takes, and in what order."""

from collections.abc import Callable, Mapping, Sequence

from attrs import evolve, frozen

from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.errors import DsmError
from dsmcore.pipeline.annotation_needs import check_spec
from dsmcore.pipeline.reading import Read
from dsmcore.pipeline.stage_steps import Count, Join, Learn, MakeTerms, Narrow, Refine, Select, Transform
from dsmcore.pipeline.steps import CorpusStep, SpaceStep, Step
from dsmcore.spec.spec import Spec
from dsmcore.stages.reducer import Reducer, Refiner
from dsmcore.stages.scaler import Scaler, apart_and_together


@frozen
class Plan:
    """The steps of a spec, under the names of what they give. A model of ready numbers has no corpus."""

    spec: Spec
    read: CorpusStep | SpaceStep
    corpus: Step[Corpus] | None
    vocabulary: Step[Vocabulary] | None
    counts: Sequence[Step[Space]]
    scaled: Step[Space]
    space: Step[Space]

    @property
    def roles(self) -> Mapping[str, Sequence[Step[object]]]:
        """The steps whose results a model can ask for."""
        text = {"corpus": self.corpus, "vocabulary": self.vocabulary}
        return {
            **{role: [step] for role, step in text.items() if step},
            **({"counts": self.counts} if self.counts else {}),
            "scaled": [self.scaled],
            "space": [self.space],
        }


def plan(
    spec: Spec,
    read: CorpusStep | SpaceStep,
    *,
    own_reader: bool = True,
    tokens_in: Callable[[CorpusStep], int] | None = None,
) -> Plan:
    """The steps that lead from `read` to the spec's space.

    Settings that follow the corpus's size get their values from `tokens_in`, which may read the corpus.
    Without `own_reader`, the corpus may have annotations that the spec could not supply.
    """
    counts: Sequence[SpaceStep]
    matrices: Sequence[SpaceStep]
    if isinstance(read, Read):
        spec = evolve(spec, reader=read.spec.reader, tokenizer=read.spec.tokenizer)
    if isinstance(read, SpaceStep):
        spec, corpus, vocabulary = spec.for_size(None), None, None
        counts = [Narrow(spec.vocabulary, read)] if spec.vocabulary else []
        matrices = counts or [read]
    else:
        if own_reader:
            check_spec(spec, read.found.readers if isinstance(read, Read) else [spec.reader])
        if tokens_in and spec.for_size(None) != spec:
            spec = spec.for_size(tokens_in(read))
        assert spec.vocabulary
        corpus = MakeTerms(spec.terms, read) if spec.terms else read
        vocabulary = Select(spec.vocabulary, spec.contexts, corpus)
        counts = [Count(context, spec.vocabulary, corpus, vocabulary) for context in spec.contexts]
        matrices = [Learn(spec.learner, corpus, vocabulary)] if spec.learner else counts
    scaled = _scaled(spec, matrices)
    return Plan(spec, read, corpus, vocabulary, counts, scaled, _reduced(spec, scaled, counts))


def _scaled(spec: Spec, matrices: Sequence[SpaceStep]) -> SpaceStep:
    """Several contexts are scaled apart, joined, and then scaled together."""
    weights = [context.weight for context in spec.contexts]
    if weights in ([], [1]):
        return _transformed(spec.scalers, matrices[0])
    apart, together = apart_and_together(spec.scalers)
    return _transformed(together, Join(weights, [_transformed(apart, matrix) for matrix in matrices]))


def _reduced(spec: Spec, space: SpaceStep, counts: Sequence[SpaceStep]) -> SpaceStep:
    """A costly reducer ends a step. Cheap stages share one, as storing a result costs more than they do."""
    waiting: list[Scaler | Reducer] = []
    for reducer in spec.reducers:
        for stage in reducer.steps() if isinstance(reducer, Reducer) else [reducer]:
            if isinstance(stage, Refiner):
                if not counts:
                    raise DsmError(f"The reducer {stage.name!r} needs counts, and this spec has none.")
                space, waiting = Refine(stage, _transformed(waiting, space), counts), []
                continue
            waiting.append(stage)
            if isinstance(stage, Reducer) and stage.costly:
                space, waiting = Transform(waiting, space), []
    return _transformed(waiting, space)


def _transformed(stages: Sequence[Scaler | Reducer], space: SpaceStep) -> SpaceStep:
    return Transform(stages, space) if stages else space
