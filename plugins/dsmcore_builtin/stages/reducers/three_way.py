"""Word by link by word, reduced as a tensor."""

import re

import numpy as np
from attrs import frozen

from dsmcore.stages import Labels, Layer, Reducer, Space, Traits, param
from dsmcore.toolkit import Array, Matrix, one_blas_thread, warn
from dsmcore_builtin.shared.linalg.tensor import factorised, fitted
from dsmcore_builtin.stages.reducers.axes import (
    attainable,
    axes_of,
    dimensions_param,
    loadings_of,
    need_non_negative,
)

# A word, and a pattern's role or a path of dependencies. Either may hold hyphens of its own.
_LINKED = re.compile(r"(.+?)-([XY] \(.*|(?:has-)?[^-]+(?:/has-[^-]+)*)")


@frozen
class Cp(Reducer):
    """Non-negative CP factorisation of the tensor of word by link by word (Van de Cruys 2009).

    It reads a feature such as `bite-nsubj` as a partner and a link. The cell of a word, a link and a partner
    is then about Σ word[d] × link[d] × partner[d] over the dimensions d, by least squares. Vectors are the
    words' factors, with the heaviest dimension first. A feature's loading is link[d] × partner[d].
    """

    name = "cp"

    dimensions: int = dimensions_param(100, at_most=1000)
    iterations: int = param(100, "How many rounds to run.", at_least=1, at_most=10_000)

    def apply(self, space: Space) -> Space:
        need_non_negative(self.name, space)
        matrix, (partners, links) = space.matrix.astype(np.float32), _split(space.features)
        with one_blas_thread():  # The order of the sums would steer the search.
            found = factorised(matrix, links, partners, self.dimensions, self.iterations)
            axes = found.links[links] * found.partners[partners]
            vectors = fitted(matrix @ axes, found.overlaps)
        lengths = np.linalg.norm(vectors, axis=0)
        kept = np.argsort(-lengths, kind="stable")[: attainable(self.dimensions, int(np.sum(lengths > 0)))]
        overlaps = found.overlaps[np.ix_(kept, kept)]
        return space.with_dimensions(vectors[:, kept], overlaps=overlaps, **loadings_of(space, axes[:, kept]))

    def project(self, rows: Matrix, before: Space, after: Space) -> Matrix:
        return fitted(rows.astype(np.float32) @ axes_of(after), np.asarray(after.parts["overlaps"]))

    def after(self, before: Traits) -> Traits:
        need_non_negative(self.name, before)
        return Traits(dense=True, non_negative=True)


def _split(features: Labels) -> tuple[Array, Array]:
    """A number for each feature's partner, and one for its link."""
    found = list(map(_LINKED.fullmatch, features))
    if 2 * found.count(None) > len(found):
        warn("The features have no links, so 'cp' factorises a matrix. Give the context `structured: true`.")
        found = [None] * len(found)
    partners = [parts[1] if parts else feature for parts, feature in zip(found, features, strict=True)]
    return Layer.of(partners).ids, Layer.of([parts[2] if parts else "" for parts in found]).ids
