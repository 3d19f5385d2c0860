"""Whether a metric is what it declares, and gives one answer by every route."""

from collections.abc import Iterator

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore.conformance import samples
from dsmcore.conformance.checks import Checks, close, expect
from dsmcore.data.space import Space
from dsmcore.stages.metric import Metric

_DECLARE = "Declare `is_distance`, or set `self_similar` to False."


class MetricChecks(Checks[Metric]):
    def sample(self) -> Space:
        counts = samples.counts(samples.table())
        return counts.with_matrix(counts.matrix.astype(np.float32))

    def output(self, sample: Space) -> Array:
        return self.stage.scorer(sample).between(sample.matrix, sample.matrix)

    def _spaces(self) -> list[Space]:
        return [self.sample(), *([] if self.stage.needs_non_negative else [samples.signed(self.sample())])]

    def _placed_scores(self) -> Iterator[Array]:
        """For each sample, the scores between the rows that the metric can place."""
        for space in self._spaces():
            placed = self.stage.scorer(space).comparable
            yield self.output(space)[np.ix_(placed, placed)]

    def check_finite(self) -> None:
        for scores in map(self.output, self._spaces()):
            finite = np.isfinite([scores, self.stage.distance(scores), self.stage.similarity(scores)])
            expect(finite.all(), "it gives NaN or infinity. Mind zero rows, and `needs_non_negative`.")

    def check_symmetry(self) -> None:
        for scores in self._placed_scores() if self.stage.symmetric else ():
            x, y = np.unravel_index(np.abs(scores - scores.T).argmax(), scores.shape)
            both = f"{scores[x, y]:g} and {scores[y, x]:g}"
            expect(close(scores, scores.T, 1e-6), f"it declares `symmetric`, but a pair scores both {both}.")

    def check_triangle_inequality(self) -> None:
        for d in map(self.stage.distance, self._placed_scores() if self.stage.triangle_inequality else ()):
            gain = (d[:, None, :] - d[:, :, None] - d[None, :, :]).max()
            expect(gain <= 1e-6 * d.max(), f"it declares `triangle_inequality`, but a detour saves {gain:g}.")

    def check_direction(self) -> None:
        for scores in self._placed_scores():
            if self.stage.is_distance:
                slack = 1e-5 * np.abs(scores).max()
                from_zero = np.abs(scores.diagonal()).max() <= slack and scores.min() >= -slack
                expect(from_zero, "a distance is 0 from a row to itself, and never less.")
            elif self.stage.self_similar:
                is_closer = scores.diagonal().mean() > scores.mean()
                expect(is_closer, f"rows score less with themselves than with others. {_DECLARE}")

    def check_conversions(self) -> None:
        for scores in self._placed_scores():
            nearest_first = np.unique(scores)[:: 1 if self.stage.is_distance else -1]
            expect(np.diff(self.stage.distance(nearest_first)).min() >= 0, "`distance` ranks otherwise.")
            expect(np.diff(self.stage.similarity(nearest_first)).max() <= 0, "`similarity` ranks otherwise.")

    def check_sparse_equals_dense(self) -> None:
        for space in self._spaces():
            same = close(self.output(space), self.output(samples.made_dense(space)))
            expect(same, "the same vectors score otherwise when they are stored densely.")

    def check_every_route(self) -> None:
        for space in (self.sample(), samples.made_dense(self.sample())):
            scorer, rows, scores = self.stage.scorer(space), space.matrix, self.output(space)
            alone = scorer.between(rows[:2], rows[2:5])
            expect(close(scores[:2, 2:5], alone), "a pair's score depends on the other rows in the call.")
            expect(close(np.diagonal(scores, 1), scorer.paired(rows[:-1], rows[1:])), "`paired` disagrees.")
            expect(close(scores, scorer.against_all(rows), 1e-3), "`against` disagrees with `between`.")
