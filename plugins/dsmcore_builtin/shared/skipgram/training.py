"""The course of training: sweeps over the counts, each in rounds whose blocks run side by side.

The blocks of a round share no word and no feature (Gemulla et al. 2011), and each has its own random numbers.
So no thread sees another's work before the round ends, and the number of threads cannot matter.
"""

import math
from functools import partial

import numpy as np
from attrs import frozen

from dsmcore.stages import Counts
from dsmcore.toolkit import Array, parallel, progress
from dsmcore_builtin.shared.linalg.panels import new_panel
from dsmcore_builtin.shared.skipgram.descent import LANES, NOISE, SHARED, SIZE, descend
from dsmcore_builtin.shared.skipgram.drawing import PARTS, Urn, dealt, noise_among, phases
from dsmcore_builtin.shared.sums import row_sums

_SWEEP, _FEWEST_SWEEPS = 1 << 25, 4  # The pairs that are in memory at once, at about 8 bytes each.
_MOST_PAIRS_A_CELL = 100  # Ready-made counts of billions would otherwise train for days.
_VISITS = 2  # To each block in a sweep. A common word that stays long in one block fits only its features.
_BIAS = 2.0  # Two extra dimensions start as biases, so that frequency need not bend the others.


def table_for(rows: int, dimensions: int) -> Array:
    """Zeros for so many vectors, with room after their dimensions for the biases."""
    return new_panel(rows, -(-(dimensions + 2) // LANES) * LANES)


@frozen(eq=False)
class Training:
    """Changes `words` and `features`, two tables with `dimensions` filled in, to predict the `counts`."""

    words: Array
    features: Array
    dimensions: int
    counts: Counts
    negatives: int
    seed: int

    def run(self, epochs: float, rate: float) -> None:
        """Learn from each pair so many times, at a rate that falls evenly from `rate` to zero."""
        cells, noise = self.counts.cells, self._noise()
        self._set_biases(noise)
        totals = row_sums(cells)
        pairs = epochs * min(totals.sum() / self.counts.denominator, _MOST_PAIRS_A_CELL * cells.nnz)
        sweeps = max(_FEWEST_SWEEPS, math.ceil(pairs / _SWEEP))
        spacing, chance = float(totals.sum() * sweeps / pairs), np.random.default_rng(self.seed)
        rounds = sweeps * _VISITS * PARTS
        rates = rate * (1 - (np.arange(rounds) + 0.5) / rounds)
        for sweep, own in enumerate(phases(len(totals), sweeps, chance)):
            self._sweep(Urn(cells, totals, spacing, own), noise, rates.reshape(sweeps, -1)[sweep], chance)
            progress(sweep + 1, sweeps)

    def _noise(self) -> Array:
        """Each feature's chance of being drawn as noise, which goes by its frequency to the power 0.75."""
        weights = np.asarray(self.counts.columns.commonness, np.float64) ** 0.75
        return np.asarray(weights / weights.sum())

    def _set_biases(self, noise: Array) -> None:
        """Give unrelated pairs the odds of a seen pair against noise."""
        seen = np.asarray(self.counts.columns.totals, np.float64)
        odds = np.divide(seen / seen.sum(), self.negatives * noise, np.ones(len(seen)), where=seen > 0)
        self.words[:, self.dimensions] = self.features[:, self.dimensions + 1] = _BIAS
        self.features[:, self.dimensions] = np.log(odds) / _BIAS

    def _sweep(self, urn: Urn, noise: Array, rates: Array, chance: np.random.Generator) -> None:
        """Deal new parts, draw the pairs of all blocks, and run a round at each of `rates`."""
        of_word, of_feature = dealt(len(self.words), chance), dealt(len(self.features), chance)
        chances = chance.spawn(PARTS)

        def draw(part: int) -> list[Array]:
            return urn.blocks(np.flatnonzero(of_word == part), of_feature, chances[part])

        def learn(turn: int, part: int) -> None:
            other = (part + turn) % PARTS
            bundles = np.array_split(blocks[part][other], _VISITS)[turn // PARTS]
            self._learn(bundles, members[other], noise[members[other]], rates[turn], chances[part])

        blocks = list(parallel(draw, range(PARTS)))
        members = [np.flatnonzero(of_feature == part) for part in range(PARTS)]
        for turn in range(len(rates)):
            list(parallel(partial(learn, turn), range(PARTS)))

    def _learn(
        self, bundles: Array, features: Array, noise: Array, rate: float, chance: np.random.Generator
    ) -> None:
        """Descend on one block's bundles, against noise from the block's own `features`."""
        if not (len(bundles) and noise.any()):
            return
        filled = np.pad(bundles, ((0, -len(bundles) % 4), (0, 0)), "edge")
        filled[len(bundles) :, [SIZE, NOISE]] = 0
        drawn = noise_among(features, noise, len(filled) + SHARED, chance)
        weight = self.negatives / SHARED * noise.sum() * PARTS
        room = new_panel(4, self.words.shape[1]), np.empty((SHARED, 4), np.float32)
        descend(self.words, self.features, filled, drawn, rate, weight, *room)
