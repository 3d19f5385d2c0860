"""Scalers that change each number by itself. Zero stays zero, so a sparse matrix stays sparse."""

from abc import abstractmethod

import numpy as np
from attrs import evolve, frozen

from dsmcore.stages import Floats, RowScaler, Space, Traits, param
from dsmcore.toolkit import Matrix, values, warn, with_values


class _CellScaler(RowScaler):
    @abstractmethod
    def change(self, x: Floats) -> Floats: ...

    def scale(self, block: Space) -> Matrix:
        return with_values(block.matrix, self.change(values(block.matrix)))

    def after(self, before: Traits) -> Traits:
        return Traits(non_negative=before.non_negative, dense=before.dense)


class Log(_CellScaler):
    """Dampens large numbers by their logarithm: ln(1 + |x|), with the sign of x."""

    name = "log"

    def change(self, x: Floats) -> Floats:
        return np.copysign(np.log1p(np.abs(x)), x)


class Sqrt(_CellScaler):
    """Dampens large numbers by their square root: √|x|, with the sign of x."""

    name = "sqrt"

    def change(self, x: Floats) -> Floats:
        return np.copysign(np.sqrt(np.abs(x)), x)


class Sigmoid(_CellScaler):
    """tanh x, the sigmoid that leaves zero at zero, as in R's wordspace."""

    name = "sigmoid"

    def change(self, x: Floats) -> Floats:
        return np.tanh(x)


@frozen
class Binary(_CellScaler):
    """1 where x is above the threshold, and 0 elsewhere."""

    name = "binary"

    threshold: float = param(0.0, "The largest number that becomes 0.", at_least=0)

    def change(self, x: Floats) -> Floats:
        return (x > self.threshold).astype(np.float64)

    def after(self, before: Traits) -> Traits:
        if not self.threshold and (before.unit_rows or before.weighted):
            warn("'binary' undoes the normalising or weighting before it. Put 'binary' first.")
        return evolve(super().after(before), non_negative=True)
