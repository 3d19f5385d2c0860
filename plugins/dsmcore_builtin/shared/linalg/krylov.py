"""The state of a block Lanczos iteration, and the steps that change it."""

import numpy as np
from scipy.linalg import eigh

from dsmcore.toolkit import zeros
from dsmcore_builtin.shared.linalg import tall
from dsmcore_builtin.shared.linalg.panels import WIDTH, new_panel
from dsmcore_builtin.shared.linalg.products import Operator
from dsmcore_builtin.shared.linalg.types import Doubles, Singles

# A direction that keeps less than this share of a squared length is rounding error in float32.
NOISE = 1e-12
LEADING = 2 * WIDTH  # The first vectors of a basis hold the dominant directions, where errors grow fastest.


class Krylov:
    """An orthonormal basis, `A.T @ A` projected on it, and the panel that extends it next."""

    def __init__(self, operator: Operator, capacity: int, random: np.random.Generator) -> None:
        rows, length = operator.shape
        self._operator, self._random = operator, random
        self._vectors = zeros((length, capacity), np.float32)
        self._projection = np.zeros((capacity, capacity))  # Only the upper triangle is kept.
        self._panel, self._halfway = new_panel(length), new_panel(rows)
        self._remainder = np.zeros((WIDTH, WIDTH))  # The last image's part outside the basis is panel @ this.
        self._coupled = 0  # In exact arithmetic, the next image is orthogonal to all vectors before this.
        self.size = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        """Go on from random mixes of A's rows.

        Normalising these sets the dominant directions apart in columns of their own. In a plainly random
        panel their rounding errors would reach every column, and drown the small singular values.
        """
        self._random.random(dtype=np.float32, out=self._halfway)
        self._halfway -= 0.5
        self._operator.backward(self._halfway, self._panel)
        self._orthonormalise()

    def grow(self) -> None:
        """Add the panel to the basis, and make the next one from its image."""
        new = slice(self.size, self.size + WIDTH)
        near = slice(self._coupled, new.stop)
        tall.copy(self._panel, self._vectors[:, new])
        self._coupled, self.size = new.start, new.stop
        self._operator.round_trip(self._panel, self._halfway)
        self._projection[near, new] = self._project_out(self._vectors[:, near])
        self._remainder = self._orthonormalise_roughly() if self._operator.rough else self._orthonormalise()

    def ritz(self) -> tuple[Doubles, Doubles, Doubles]:
        """Estimated eigenvalues, falling; their vectors as mixes of the basis; their residuals' lengths."""
        values, mixes = eigh(self._projection[: self.size, : self.size], lower=False, driver="evd")
        values, mixes = values[::-1], mixes[:, ::-1]
        return values, mixes, np.linalg.norm(self._remainder @ mixes[-WIDTH:], axis=0)

    def shrink(self, values: Doubles, mixes: Doubles) -> None:
        """Keep only these Ritz pairs."""
        tall.multiply(self._vectors[:, : self.size], mixes, self._vectors[:, : len(values)])
        self._coupled, self.size = 0, len(values)
        self._projection[:] = 0
        np.fill_diagonal(self._projection[: self.size, : self.size], values)

    def mix(self, mixes: Doubles) -> Singles:
        """The vectors that `mixes` stand for."""
        out = zeros((len(self._vectors), mixes.shape[1]), np.float32)
        tall.multiply(self._vectors[:, : self.size], mixes, out)
        return out

    def _project_out(self, vectors: Singles) -> Doubles:
        overlap = tall.inner(vectors, self._panel)
        tall.subtract(vectors, overlap, self._panel)
        return overlap

    def _orthonormalise_roughly(self) -> Doubles:
        """Do the work of `_orthonormalise` to the few digits that a rough operator keeps.

        Errors along most of the basis grow so slowly that it is enough to remove them at every other step.
        """
        self._project_out(self._vectors[:, : self.size if self.size // WIDTH % 2 else LEADING])
        squares, directions = eigh(tall.gram(self._panel))
        if squares[0] <= 1e-3 * squares[-1]:  # Normalising would magnify the errors.
            return self._orthonormalise()
        return self._normalise(squares, directions)

    def _orthonormalise(self) -> Doubles:
        """Make the panel orthonormal, and orthogonal to the basis.

        Returns R such that the old panel's part outside the basis is `panel @ R`.
        """
        factor = self._normalise(*eigh(tall.gram(self._panel)))
        while True:
            self._project_out(self._vectors[:, : self.size])
            squares, directions = eigh(tall.gram(self._panel))
            if squares[0] > 0.5:  # Too little cancelled to magnify the rounding errors.
                break
            factor = self._normalise(squares, directions, former=1.0) @ factor
        if np.abs(squares - 1).max() > 1e-6:  # The nearest orthonormal panel, so that the columns do not mix.
            tall.multiply(self._panel, directions / np.sqrt(squares) @ directions.T, self._panel)
        return np.asarray(directions * np.sqrt(squares) @ directions.T @ factor)

    def _normalise(self, squares: Doubles, directions: Doubles, former: float = 0.0) -> Doubles:
        """Turn the panel to its principal directions, at unit length, and return the way back.

        Random directions replace any that it has lost (a breakdown).
        """
        lost = squares <= NOISE * max(squares[-1], former)
        tall.multiply(self._panel, directions / np.sqrt(np.where(lost, np.inf, squares)), self._panel)
        length = len(self._panel)
        for column in np.flatnonzero(lost):
            self._panel[:, column] = self._random.standard_normal(length, np.float32) / length**0.5
        return np.asarray(directions * np.sqrt(np.where(lost, 0, squares))).T
