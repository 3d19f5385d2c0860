"""The steps that run a spec's stages, from the corpus as it was read to the finished space."""

from collections.abc import Sequence
from typing import Any, cast

from attrs import evolve, frozen

from dsmcore._base.runtime import warn
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Counts, Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.pipeline.annotation_needs import check_corpus
from dsmcore.pipeline.steps import CorpusStep, Recipe, SpaceStep, Step, ValueOf
from dsmcore.stages.context import Context
from dsmcore.stages.learner import Learner
from dsmcore.stages.reducer import Reducer, Refiner
from dsmcore.stages.scaler import Pass, Scaler
from dsmcore.stages.selector import Selector
from dsmcore.stages.term import Term

_WHEN_EMPTY = "Check its settings. If it weighs by documents and there is only one, set `corpus.document`."


@frozen(eq=False)
class MakeTerms(CorpusStep):
    """Turns tokens into terms, such as stems or phrases."""

    terms: Sequence[Term]
    corpus: Step[Corpus]
    label = "terms"

    def run(self, value_of: ValueOf) -> Corpus:
        corpus = value_of(self.corpus)
        for term in self.terms:
            check_corpus([term], corpus)
            corpus = term.apply(corpus)
        return evolve(corpus, provenance={})  # Provenance describes a corpus as it was read.

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(*self.terms)


@frozen(eq=False)
class Select(Step[Vocabulary]):
    """Chooses the terms to keep. A corpus that the `contexts` cannot use is refused before that work."""

    selector: Selector
    contexts: Sequence[Context]
    corpus: Step[Corpus]
    label = "vocabulary"
    kind = "vocabulary"

    def run(self, value_of: ValueOf) -> Vocabulary:
        corpus = value_of(self.corpus)
        check_corpus([*self.contexts, self.selector], corpus)
        return self.selector.select(corpus)

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(self.selector)


@frozen(eq=False)
class Narrow(SpaceStep):
    """Chooses the terms and features to keep from counts that were read ready-made."""

    selector: Selector
    counts: Step[Space]
    label = "vocabulary"

    def run(self, value_of: ValueOf) -> Counts:
        counts = value_of(self.counts)
        assert isinstance(counts, Counts)  # A spec that reads vectors has no selector.
        return self.selector.prune(self.selector.narrow(counts))

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(self.selector)


@frozen(eq=False)
class Count(SpaceStep):
    """Counts the terms with the features of one context."""

    context: Context
    selector: Selector
    corpus: Step[Corpus]
    vocabulary: Step[Vocabulary]

    @property
    def label(self) -> str:
        return f"count {self.context.name}"

    def run(self, value_of: ValueOf) -> Counts:
        from dsmcore.pipeline.counting import count  # Loads numba.

        return count(self.context, self.selector, value_of(self.corpus), value_of(self.vocabulary))

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        """The selector is in the vocabulary's key. The weight waits for the join, so it recounts nothing."""
        return recipe.stages(evolve(self.context, weight=1.0))


@frozen(eq=False)
class Learn(SpaceStep):
    """Learns vectors straight from the corpus, in place of counting."""

    learner: Learner
    corpus: Step[Corpus]
    vocabulary: Step[Vocabulary]

    @property
    def label(self) -> str:
        return f"learn {self.learner.name}"

    def run(self, value_of: ValueOf) -> Space:
        corpus, vocabulary = value_of(self.corpus), value_of(self.vocabulary)
        check_corpus([self.learner], corpus)
        return self.learner.learn(corpus, vocabulary)

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(self.learner)

    def why_unrepeatable(self) -> str | None:
        return self.learner.why_unrepeatable()


@frozen(eq=False)
class Join(SpaceStep):
    """Sets the matrices of several contexts side by side, each with its weight."""

    weights: Sequence[float]
    spaces: Sequence[Step[Space]]
    label = "join"

    @property
    def inputs(self) -> Sequence[Step[Space]]:
        return self.spaces

    def run(self, value_of: ValueOf) -> Space:
        from dsmcore.data.counting.join import join_spaces

        return join_spaces([value_of(space) for space in self.spaces], self.weights)

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return {"weights": [float(weight) for weight in self.weights]}


@frozen(eq=False)
class Transform(SpaceStep):
    """Applies scalers and reducers in turn. Scalers share a pass over the matrix where they can."""

    stages: Sequence[Scaler | Reducer]
    space: Step[Space]

    @property
    def label(self) -> str:
        return ", ".join(stage.name for stage in self.stages)

    def run(self, value_of: ValueOf) -> Space:
        space = value_of(self.space)
        for each in _passes(self.stages):
            space = _scaled(each, space) if isinstance(each, list) else each.apply(space)
        return space

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(*self.stages)


@frozen(eq=False)
class Refine(SpaceStep):
    """Improves the vectors by the counts of all contexts."""

    refiner: Refiner
    space: Step[Space]
    counts: Sequence[Step[Space]]

    @property
    def label(self) -> str:
        return self.refiner.name

    @property
    def inputs(self) -> Sequence[Step[Space]]:
        return [self.space, *self.counts]

    def run(self, value_of: ValueOf) -> Space:
        from dsmcore.data.counting.join import join_counts

        space, parts = value_of(self.space), [cast(Counts, value_of(step)) for step in self.counts]
        return self.refiner.refine(space, parts[0] if len(parts) == 1 else join_counts(parts))

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(self.refiner)


def _passes(stages: Sequence[Scaler | Reducer]) -> list[list[Scaler] | Scaler | Reducer]:
    """Scalers that work by blocks of rows, in lists that share a pass. Any other stage stands alone."""
    passes: list[list[Scaler] | Scaler | Reducer] = []
    for stage in stages:
        if not isinstance(stage, Scaler) or type(stage).apply is not Scaler.apply:
            passes.append(stage)
        elif passes and isinstance(last := passes[-1], list) and stage.fits_by_axes:
            last.append(stage)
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
