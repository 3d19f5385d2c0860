"""Each reducer against a peer or a plain formula, and the inputs that it refuses."""

import numpy as np
import pytest
from attrs import evolve
from scipy.spatial.distance import pdist
from scipy.stats import chi2_contingency, entropy
from sklearn.decomposition import NMF, PCA, FastICA, KernelPCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import Isomap

from dsmcore.data.space import Axis
from dsmcore.errors import DsmError, DsmWarning
from dsmcore.spec.stages import make_stage
from support.spaces import counts, reduced, space_of


def with_our_signs(vectors):
    return vectors * np.sign(vectors[abs(vectors).argmax(axis=0), range(vectors.shape[1])])


MERITS = {
    "frequency": lambda m: m.sum(axis=0),
    "nonzero": lambda m: (m != 0).sum(axis=0),
    "variance": lambda m: m.var(axis=0),
    "entropy": entropy,
    "chi-squared": lambda m: ((m - chi2_contingency(m)[3]) ** 2 / chi2_contingency(m)[3]).sum(axis=0),
}


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("keep", ["highest", "lowest"])
@pytest.mark.parametrize("by", MERITS)
def test_select(by, keep, sparse):
    rows = counts(20, 15)
    merits = MERITS[by](rows) * (-1 if keep == "highest" else 1)
    best = sorted(sorted(range(15), key=merits.__getitem__)[:5])
    space = reduced({"type": "select", "by": by, "keep": keep, "dimensions": 5}, rows, sparse)
    assert space.features == [f"f{column}" for column in best]
    assert space.is_sparse == sparse
    assert (space.matrix == rows[:, best]).all()


def test_select_by_frequency_goes_by_the_totals_before_scaling():
    space = evolve(space_of([[9, 1]]), columns=Axis(["rare", "common"], np.array([2, 50])))
    assert make_stage("reducer", {"type": "select", "dimensions": 1}).apply(space).features == ["common"]


def test_select_after_an_svd_keeps_the_matching_singular_values():
    stage = make_stage("reducer", {"type": "select", "by": "variance", "keep": "lowest", "dimensions": 1})
    space = stage.apply(reduced({"type": "svd", "dimensions": 3}, np.diag([5, 3, 2])))
    assert space.parts["singular_values"] == pytest.approx([2])
    assert space.parts["loadings"][:, 0] == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("sparse", [False, True])
def test_singular_values_fall_with_matching_columns(sparse):
    space = reduced({"type": "svd", "dimensions": 2}, np.diag([2, 5, 1, 3]), sparse)
    assert space.parts["singular_values"] == pytest.approx([5, 3])
    assert space.matrix == pytest.approx(np.array([[0, 0], [5, 0], [0, 0], [0, 3]]))
    assert space.parts["variance_explained"] == pytest.approx([25 / 39, 9 / 39])


def test_svd_skips_the_first_dimensions():
    space = reduced({"type": "svd", "dimensions": 2, "skip": 1, "power": 2}, np.diag([5, 3, 2, 1]))
    assert space.matrix == pytest.approx(np.array([[0, 0], [9, 0], [0, 4], [0, 0]]))
    with pytest.raises(DsmError, match=r"`skip: 4` leaves no dimension.* is 4"):
        reduced({"type": "svd", "skip": 4}, np.diag([5, 3, 2, 1]))


@pytest.mark.parametrize("name", ["svd", "ica", "kernel-pca", "isomap"])
@pytest.mark.parametrize("shape", [(10, 8), (8, 10)])
@pytest.mark.filterwarnings("ignore::dsmcore.errors.DsmWarning")
def test_one_sign_rule(name, shape):
    vectors = reduced({"type": name, "dimensions": 4}, counts(*shape)).matrix
    assert (vectors == with_our_signs(vectors)).all()


@pytest.mark.parametrize("shape", [(10, 8), (8, 10)])
def test_pca_of_a_sparse_matrix_equals_scikit_learn_with_its_signs(shape):
    ours = reduced({"type": "pca", "dimensions": 4}, counts(*shape), sparse=True)
    assert ours.matrix == pytest.approx(PCA(4).fit_transform(counts(*shape)), abs=1e-5)


def test_specs_of_a_sweep_share_one_decomposition():
    stated = [{"dimensions": 2}, {"dimensions": 4, "skip": 1}, {"type": "pca", "dimensions": 9}]
    stages = [make_stage("reducer", {"type": "svd", **each}) for each in stated]
    small, large, other = (stage.shared_with(stages).steps()[0] for stage in stages)
    assert small == large
    assert (small.rank, other.rank) == (5, 9)


def test_ica_finds_the_sources_of_a_mixture():
    sources = np.random.default_rng(0).exponential(size=(2000, 3))
    rows = sources @ counts(3, 8)
    space = reduced({"type": "ica", "dimensions": 3}, rows)
    assert (np.corrcoef(sources.T, space.matrix.T)[:3, 3:].max(axis=1) > 0.99).all()
    assert np.cov(space.matrix.T, bias=True) == pytest.approx(np.eye(3), abs=1e-4)
    assert space.matrix @ space.parts["loadings"].T + rows.mean(axis=0) == pytest.approx(rows, abs=1e-3)
    shares = (space.parts["loadings"] ** 2).sum(axis=0) / rows.var(axis=0).sum()
    assert space.parts["variance_explained"] == pytest.approx(sorted(shares, reverse=True), rel=1e-4)


def test_nmf_finds_two_topics_the_heavier_first():
    topics = np.array([[0, 0, 0.6, 0.8], [0.8, 0.6, 0, 0]])
    weights = np.array([[10, 0], [0, 2], [5, 1], [20, 0]])
    space = reduced({"type": "nmf", "dimensions": 2}, weights @ topics, sparse=True)
    assert space.parts["loadings"] == pytest.approx(topics.T, abs=1e-2)
    assert space.matrix == pytest.approx(weights, abs=5e-2)


@pytest.mark.parametrize("name", ["ica", "nmf"])
def test_a_search_that_is_cut_short_says_so(name):
    with pytest.warns(DsmWarning, match="Raise its `iterations`"):
        reduced({"type": name, "dimensions": 5, "iterations": 2}, counts(40, 20))


@pytest.mark.filterwarnings("error")
def test_ica_converges_where_whole_steps_circle():
    rows = np.random.default_rng(0).poisson(2, (500, 40))
    found = reduced({"type": "ica", "dimensions": 20}, rows).matrix.astype(np.float64)
    with pytest.warns(ConvergenceWarning):
        FastICA(20, max_iter=500, random_state=0).fit(rows)
    # At a solution, no rotation of two components changes the contrast.
    moments = np.tanh(found).T @ found / len(found)
    moments *= np.sign(moments.diagonal() - (1 - np.tanh(found) ** 2).mean(axis=0))[:, None]
    assert moments == pytest.approx(moments.T, abs=2e-3)


def test_nmf_runs_until_it_has_converged():
    rows = np.random.default_rng(0).poisson(2, (40, 20)).astype(np.float64)
    peer = NMF(5, init="nndsvda", max_iter=100_000, random_state=0)
    expected = peer.fit_transform(rows) @ peer.components_
    space = reduced({"type": "nmf", "dimensions": 5}, rows)
    assert peer.n_iter_ > 500
    assert space.matrix @ space.parts["loadings"].T == pytest.approx(expected, abs=1e-4)


def test_nmf_of_more_dimensions_than_the_rank():
    rows = np.diag([0, 0, 0.125])
    space = reduced({"type": "nmf", "dimensions": 3}, rows)
    assert space.matrix @ space.parts["loadings"].T == pytest.approx(rows, abs=1e-4)


def test_index_vectors_go_by_label_and_seed():
    stage = make_stage("reducer", {"type": "random-indexing", "dimensions": 50, "nonzeros": 4})
    space = space_of(np.eye(6), sparse=True)
    vectors = stage.apply(space).matrix
    assert (np.sort(abs(vectors))[:, -5:] == [0, 0.5, 0.5, 0.5, 0.5]).all()
    assert (stage.apply(space.take(np.array([4]), np.array([2, 4]))).matrix == vectors[4]).all()
    assert (evolve(stage, seed=1).apply(space).matrix != vectors).any()


@pytest.mark.parametrize("kernel", ["rbf", "polynomial", "cosine", "linear"])
def test_kernel_pca_equals_scikit_learn(kernel):
    rows = counts(40, 6)
    peer = KernelPCA(3, kernel=kernel.removesuffix("nomial"), gamma=0.02).fit_transform(rows)
    ours = reduced({"type": "kernel-pca", "dimensions": 3, "kernel": kernel, "gamma": 0.02}, rows, True)
    assert ours.matrix == pytest.approx(with_our_signs(peer), abs=1e-4)


def test_kernel_pca_of_many_terms_and_its_default_width():
    rows = np.random.default_rng(0).standard_normal((2100, 3)) * [3, 2, 1]
    peer = KernelPCA(2, kernel="rbf", gamma=1 / (2 * rows.var(axis=0).sum()), random_state=0)
    ours = reduced({"type": "kernel-pca", "dimensions": 2}, rows)
    assert ours.matrix == pytest.approx(with_our_signs(peer.fit_transform(rows)), abs=1e-4)


def test_isomap_unrolls_a_spiral_as_scikit_learn_does():
    turn = np.linspace(1, 3, 100) ** 2
    rows = np.float32([turn * np.cos(turn), turn * np.sin(turn)]).T.astype(np.float64)
    ours = reduced({"type": "isomap", "dimensions": 1, "neighbours": 4}, rows).matrix
    assert (np.diff(ours[:, 0]) > 0).all()
    peer = Isomap(n_neighbors=4, n_components=1).fit_transform(rows)
    assert ours == pytest.approx(with_our_signs(peer), abs=1e-4)


def test_isomap_warns_of_a_graph_in_pieces():
    with pytest.warns(DsmWarning, match="falls into pieces"):
        ours = reduced({"type": "isomap", "dimensions": 1, "neighbours": 1}, [[0], [1], [50], [51], [52.5]])
    assert len(set(np.sign(ours.matrix[:2, 0]))) == 1


def test_isomap_takes_as_many_neighbours_as_connect_the_graph():
    rows = np.random.default_rng(0).standard_normal((50, 2)).astype(np.float32).astype(np.float64)
    rows[25:] += 64  # The 25th neighbour is the first in the other group.
    peer = Isomap(n_neighbors=25, n_components=2).fit_transform(rows)
    ours = reduced({"type": "isomap", "dimensions": 2}, rows).matrix
    assert ours == pytest.approx(with_our_signs(peer), abs=1e-3)


def test_isomap_refuses_groups_that_nothing_links():
    rows = np.r_[np.arange(1001), 10_000 + np.arange(1001)][:, None]
    with pytest.raises(DsmError, match="not even 1,000 neighbours"):
        reduced({"type": "isomap", "dimensions": 1}, rows)


def test_correspondence_analysis_keeps_chi_squared_distances():
    rows = counts(12, 6)
    space = reduced({"type": "correspondence-analysis", "dimensions": 5}, rows, sparse=True)
    profiles, masses = rows / rows.sum(axis=1, keepdims=True), rows.sum(axis=0) / rows.sum()
    assert pdist(space.matrix) == pytest.approx(pdist(profiles / np.sqrt(masses)), rel=1e-4)
    inertia = chi2_contingency(rows).statistic / rows.sum()
    assert space.parts["variance_explained"] == pytest.approx(space.parts["singular_values"] ** 2 / inertia)


@pytest.mark.parametrize(
    ("stage", "shape", "message"),
    [
        ("kernel-pca", (10_001, 1), "at most 10,000 terms.*10,001"),
        ("isomap", (10_001, 1), "at most 10,000 terms.*10,001"),
        ({"type": "nmf", "dimensions": 1000}, (1000, 1100), r"too large for 'nmf'.*2e\+09"),
        ({"type": "ica", "dimensions": 3000}, (3000, 3000), r"too large for 'ica'.*2e\+10"),
    ],
)
def test_limits(stage, shape, message):
    with pytest.raises(DsmError, match=message):
        reduced(stage, np.eye(*shape, dtype=np.float32), sparse=True)


@pytest.mark.parametrize("stage", ["nmf", "correspondence-analysis", {"type": "select", "by": "entropy"}])
def test_negative_numbers_are_refused(stage):
    with pytest.raises(DsmError, match="no negative numbers"):
        reduced(stage, [[1, -1], [2, 3]])


@pytest.mark.parametrize("name", ["svd", "pca", "ica", "nmf", "kernel-pca", "correspondence-analysis"])
def test_a_matrix_of_zeros_is_refused(name):
    with pytest.raises(DsmError, match="Add text"):
        reduced(name, np.zeros((4, 3)), sparse=True)
