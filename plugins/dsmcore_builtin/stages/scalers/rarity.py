"""Weighting by how common a word is."""

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Scaler, Scaling, Space, Traits, param
from dsmcore.toolkit import values, with_values
from dsmcore_builtin.stages.scalers.axes import by_column, or_one


@frozen
class Rarity(Scaler):
    """Divides each column by its feature's frequency to a power, so that specific features count for more.

    Features that are not words have their total count for a frequency.
    """

    name = "rarity"
    fits_by_axes = True

    power: float = param(0.1, "0 changes nothing, and below 0 common features gain.", at_least=-1, at_most=1)

    def fit(self, space: Space) -> Scaling:
        columns = space.columns
        frequencies = columns.commonness
        if frequencies is None:
            raise DsmError("'rarity' needs the frequencies of features. Put it before any reducer.")
        weights = or_one(frequencies).astype(np.float64) ** -self.power
        return lambda block: with_values(
            block.matrix, values(block.matrix) * by_column(block.matrix, weights)
        )

    def after(self, before: Traits) -> Traits:
        return Traits(non_negative=before.non_negative, dense=before.dense, weighted="feature")
