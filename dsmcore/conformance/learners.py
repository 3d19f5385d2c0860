"""What the store and the queries rely on in a learner."""

import numpy as np

from dsmcore._base.arrays import values
from dsmcore.conformance import samples
from dsmcore.conformance.checks import Checks, expect
from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.learner import Learner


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
        expect(
            not traits.non_negative or values(space.cells).min() >= 0, "`traits` denies its negative numbers."
        )
