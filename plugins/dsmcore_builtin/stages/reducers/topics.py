"""Topic models. Each is a way to share out the counts of the terms, and of the features, among topics."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import Reducer, Space, Traits, library_versions, param, random_stream
from dsmcore.toolkit import Array, Sparse, one_blas_thread, parallel, progress, row_blocks, sparse, values
from dsmcore_builtin.shared.sums import ratio, row_sums
from dsmcore_builtin.stages.reducers.axes import need_non_negative, seed_param

_NEGLIGIBLE = 1e-60  # Products of smaller numbers would soon leave the range in which arithmetic is fast.


@frozen
class TopicModel(Reducer):
    """Vectors are P(topic | term), and loadings P(topic | feature). The heaviest topic comes first."""

    topics: int = param(50, "How many topics, or latent classes.", at_least=1, at_most=2000)
    iterations: int = param(100, "How many rounds to run.", at_least=1, at_most=100_000)
    seed: int = seed_param()

    @abstractmethod
    def _shared_out(self, counts: Sparse) -> tuple[Array, Array, dict[str, Any]]:
        """Each topic's count of each term, and of each feature; and any further parts."""

    def after(self, before: Traits) -> Traits:
        need_non_negative(self.name, before)
        return Traits(dense=True, non_negative=True)

    def apply(self, space: Space) -> Space:
        need_non_negative(self.name, space)
        if not values(space.cells).any():
            raise DsmError("The matrix is all zero, so it has no topics. Add text, or drop the scalers.")
        terms, features, parts = self._shared_out(sparse(space.matrix.astype(np.float64, copy=False)))
        order = np.argsort(-terms.sum(axis=0), kind="stable")
        terms, features = terms[:, order], features[:, order]
        totals = {"term_totals": terms.sum(axis=1), "feature_totals": features.sum(axis=1)}
        loadings = {"loadings": _shares(features, 1).astype(np.float32), "features": space.features}
        return space.with_dimensions(_shares(terms, 1), **totals, **loadings, **parts)


@frozen
class Plsa(TopicModel):
    """Probabilistic LSA (Hofmann 1999): P(term, feature) = Σ P(z) P(term | z) P(feature | z), fitted by EM.

    On pairs of nouns and verbs, this is the latent-class model of Rooth et al. (1999).
    A word's vector is P(topic | word). The part `log_likelihoods` has a number for each round.
    """

    name = "plsa"

    def environment(self) -> Mapping[str, str]:
        return random_stream(lambda random: random.dirichlet(np.ones(10), 10))

    def _shared_out(self, counts: Sparse) -> tuple[Array, Array, dict[str, Any]]:
        random, transposed, likelihoods = np.random.default_rng(self.seed), counts.T.tocsr(), []
        terms, features = (
            row_sums(m)[:, None] * random.dirichlet(np.ones(self.topics), m.shape[0])
            for m in (counts, transposed)
        )
        for done in range(self.iterations):
            joint, given = (terms / terms.sum()).clip(_NEGLIGIBLE), _shares(features, 0).clip(_NEGLIGIBLE)
            terms, likelihood = _expected(counts, joint, given)
            features, _ = _expected(transposed, given, joint)
            likelihoods.append(likelihood)
            progress(done + 1, self.iterations)
        return terms, features, {"log_likelihoods": np.array(likelihoods)}


@frozen
class Lda(TopicModel):
    """Latent Dirichlet allocation (Blei, Ng and Jordan 2003), by scikit-learn's batch variational Bayes.

    The features are the documents. A word's vector is P(topic | word).
    """

    name = "lda"

    iterations: int = param(30, "How many rounds to run.", at_least=1, at_most=100_000)
    alpha: float | None = param(
        None, "The prior of a document's topics; by default 1 / topics.", above=0, at_most=1
    )
    beta: float | None = param(
        None, "The prior of a topic's words; by default 1 / topics.", above=0, at_most=1
    )

    def environment(self) -> Mapping[str, str]:
        return library_versions("scikit-learn")

    def _shared_out(self, counts: Sparse) -> tuple[Array, Array, dict[str, Any]]:
        from sklearn.decomposition import LatentDirichletAllocation

        priors = {"doc_topic_prior": self.alpha, "topic_word_prior": self.beta}
        solver = LatentDirichletAllocation(
            self.topics, max_iter=self.iterations, random_state=self.seed, **priors
        )
        with one_blas_thread():  # The order of its sums would steer the search.
            shares = solver.fit_transform(documents := counts.T.tocsr())
        seen = row_sums(counts)[:, np.newaxis] > 0
        return solver.components_.T * seen, shares * row_sums(documents)[:, np.newaxis], {}


def _shares(counts: Array, axis: int) -> Array:
    return ratio(counts, counts.sum(axis=axis, keepdims=True))


def _expected(counts: Sparse, own: Array, other: Array) -> tuple[Array, float]:
    from dsmcore_builtin.stages.reducers.topic_kernels import expected_counts

    out = np.empty_like(own)

    def block(span: tuple[int, int]) -> float:
        rows, starts = slice(*span), counts.indptr[span[0] : span[1] + 1]
        return expected_counts(starts, counts.indices, counts.data, own[rows], other, out[rows])

    return out, sum(parallel(block, row_blocks(counts, 1 << 15)))
