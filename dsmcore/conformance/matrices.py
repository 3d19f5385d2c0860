"""Checks of the stages that make a matrix: scalers, reducers and learners."""

from contextlib import suppress
from typing import TypeVar

import attrs
import numpy as np

from dsmcore._base.arrays import dense, stack_rows, values
from dsmcore.conformance import samples
from dsmcore.conformance.checks import Checks, close, expect
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.errors import DsmError
from dsmcore.stages.base import Traits
from dsmcore.stages.learner import Learner
from dsmcore.stages.reducer import Reducer, Refiner
from dsmcore.stages.scaler import Scaler

S = TypeVar("S", Scaler, Reducer)


def _is_finite(space: Space) -> bool:
    parts = [part for part in space.parts.values() if isinstance(part, np.ndarray)]
    return all(np.isfinite(array).all() for array in (values(space.cells), *parts))


class _MatrixChecks(Checks[S]):
    def sample(self) -> Space:
        return self._accepted()[0][0]

    def _accepted(self) -> list[tuple[Space, Traits]]:
        """The samples that a spec could hand to this stage, with what it says of each result."""
        counts = samples.counts(samples.table())
        signed = samples.signed(counts)
        offers = [(counts, Traits(counts=True, non_negative=True)), (signed, Traits(non_negative=False))]
        offers.append((samples.made_dense(signed), Traits(non_negative=False, dense=True)))
        accepted = []
        for space, before in offers:
            with suppress(DsmError):
                accepted.append((space, self.stage.after(before)))
        expect(accepted, "its `after` refuses counts, sparse scores and dense vectors alike.")
        return accepted

    def check_keeps_the_terms(self) -> None:
        sample = self.sample()
        result = self.output(sample)
        expect(result.terms == sample.terms, "its result has other terms, or another order.")
        labelled = result.cells.shape == result.shape
        expect(labelled, "its result does not have a label for each row and column.")

    def check_finite(self) -> None:
        results = [self.output(space) for space, _ in self._accepted()]
        for cells in samples.odd_tables() if self.sample().is_sparse else ():
            try:
                results.append(self.output(samples.counts(cells)))
            except DsmError:
                if isinstance(self.stage, Scaler):  # A reducer may find nothing to reduce, and say so.
                    raise
        for result in results:
            expect(_is_finite(result), "it gives NaN or infinity.")

    def check_declared_traits(self) -> None:
        for space, traits in self._accepted():
            result = self.output(space)
            lowest = values(result.cells).min(initial=0)
            expect(not traits.non_negative or lowest >= 0, f"it declares no negatives, but gives {lowest:g}.")
            if traits.dense:
                expect(not result.is_sparse, "it declares a dense result, but gives a sparse one.")

    def check_sparse_equals_dense(self) -> None:
        for space in (space for space, _ in self._accepted() if space.is_sparse):
            same = close(self.output(space).matrix, self.output(samples.made_dense(space)).matrix, 1e-3)
            expect(same, "the same numbers give another result when they are stored densely.")


class ScalerChecks(_MatrixChecks[Scaler]):
    def output(self, sample: Space) -> Space:
        asks_consent = "dense" in attrs.fields_dict(type(self.stage))
        return attrs.evolve(self.stage, **{"dense": True} if asks_consent else {}).apply(sample)

    def check_ignores_how_rows_are_cut(self) -> None:
        space = self.sample()
        scale, height = self.stage.fit(space), len(space.rows)
        apart = stack_rows([scale(space.block(row, row + 1)) for row in range(height)])
        fault = "a row's result depends on the other rows of its block. Learn from the whole space in `fit`."
        expect(close(scale(space.block(0, height)), apart), fault)

    def check_leaves_its_block_alone(self) -> None:
        block = self.sample().block(0, 5)
        before = dense(block.matrix).copy()
        self.stage.fit(self.sample())(block)
        expect(np.array_equal(dense(block.matrix), before), "it writes into the block that it is given.")


class ReducerChecks(_MatrixChecks[Reducer]):
    def output(self, sample: Space) -> Space:
        if isinstance(self.stage, Refiner):
            return self.stage.refine(sample, samples.counts(samples.table()))
        return self.stage.apply(sample)

    def check_steps(self) -> None:
        if isinstance(self.stage, Refiner):
            return
        stepped = self.sample()
        for step in self.stage.steps():
            stepped = step.apply(stepped)
        expect(close(self.output(self.sample()).matrix, stepped.matrix), "its `steps` and `apply` disagree.")

    def check_projection(self) -> None:
        if type(self.stage).unseen is not Reducer.unseen:  # It draws on spelling, which a new row lacks.
            return
        before = self.sample()
        after = self.output(before)
        try:
            placed = self.stage.project(before.matrix, before, after)
        except DsmError:  # It says that it cannot place a row.
            return
        expect(close(after.matrix, placed, 0.01), "a row of the matrix is not projected to its own vector.")


class LearnerChecks(Checks[Learner]):
    def sample(self) -> tuple[Corpus, Vocabulary]:
        return (corpus := samples.corpus()), samples.vocabulary(corpus)

    def output(self, sample: tuple[Corpus, Vocabulary]) -> Space:
        return self.stage.learn(*sample)

    def check_repeatable(self) -> None:
        if not self.stage.why_unrepeatable():
            super().check_repeatable()

    def check_well_formed(self) -> None:
        space, traits = self.output(sample := self.sample()), self.stage.traits()
        expect(space.terms == sample[1].rows.labels, "its rows are not `vocabulary.rows`.")
        expect(space.cells.shape == space.shape, "not every row and column has one label.")
        expect(np.isfinite(values(space.cells)).all(), "it gives NaN or infinity.")
        expect(traits.dense != space.is_sparse, "`traits` is wrong about whether its space is dense.")
        if traits.non_negative:
            expect(values(space.cells).min() >= 0, "`traits` denies its negative numbers.")
