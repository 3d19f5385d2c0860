"""The tensor reducer and the two-sided SVD, against dense arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.sparse import csr_array

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.spec.stages import make_stage
from dsmcore.stages import Axis, Space
from dsmcore_builtin.shared.linalg.tensor import factorised

LINKS = "nsubj", "has-obj", "obl:in/has-amod", "X (such-as)"
PARTNERS = "bite", "well-known", "has", "re-elect", "dog"
FEATURES = [f"{partner}-{link}" for link in LINKS for partner in PARTNERS]
seeds = st.integers(0, 999)


def tensor_of(seed):
    random = np.random.default_rng(seed)
    return random.random((9, 4, 5)) * (random.random((9, 4, 5)) < 0.4) * (random.random((4, 5)) < 0.8)


def space_of(tensor):
    """Features that no word has are left out, as in counts."""
    flat = tensor.reshape(len(tensor), -1)
    seen = np.flatnonzero(flat.any(axis=0))
    return Space(csr_array(flat[:, seen]), Axis.numbered(len(flat)), Axis(FEATURES).take(seen)), seen


def reduced(space, **settings):
    return make_stage("reducer", {"type": "cp", "dimensions": 3, "iterations": 20, **settings}).apply(space)


def factors_of(tensor, rounds):
    space, seen = space_of(tensor)
    found = factorised(space.matrix.astype(np.float32), seen // 5, seen % 5, 3, rounds)
    padded = (np.pad(f, [(0, n - len(f)), (0, 0)]) for f, n in zip(found, (4, 5), strict=True))
    return np.einsum("ld,pd->lpd", *padded).reshape(20, -1).astype(float)


def error_of(tensor, axes):
    return sum(nnls(axes, row.ravel())[1] ** 2 for row in tensor)


@given(seeds)
def test_vectors_are_the_best_non_negative_weights_over_the_whole_tensor(seed):
    space, seen = space_of(tensor := tensor_of(seed))
    found, axes = reduced(space), factors_of(tensor, 20)
    order = [
        np.abs(axes[seen] - loading[:, None]).sum(axis=0).argmin() for loading in found.parts["loadings"].T
    ]
    assert found.parts["loadings"] == pytest.approx(axes[seen][:, order], abs=1e-3)
    assert np.linalg.norm(axes[:, order], axis=0) == pytest.approx(1, abs=1e-5)
    assert found.matrix == pytest.approx(
        np.array([nnls(axes[:, order], r.ravel())[0] for r in tensor]), abs=5e-3
    )
    assert (np.diff(np.linalg.norm(found.matrix, axis=0)) <= 1e-6).all()


@given(seeds)
def test_the_error_falls_with_each_round_and_stays_above_the_svds(seed):
    errors = [error_of(tensor := tensor_of(seed), factors_of(tensor, rounds)) for rounds in (1, 2, 3, 8)]
    assert (np.diff(errors) <= 1e-4).all()
    assert errors[-1] >= (np.linalg.svd(tensor.reshape(9, -1))[1][3:] ** 2).sum() - 1e-4


@given(seeds, st.integers(-6, 6))
def test_the_scale_and_the_order_of_the_words_change_nothing_else(seed, power):
    tensor, order = tensor_of(seed), np.random.default_rng(seed).permutation(9)
    found, again = (reduced(space_of(own)[0]).matrix for own in (tensor, tensor[order] * 2.0**power))
    assert again / 2.0**power == pytest.approx(found[order], abs=1e-3)


def test_a_tensor_of_that_rank_is_restored():
    random = np.random.default_rng(1)
    words, links, partners = (random.random((n, 3)) * 0.3 + np.eye(3)[np.arange(n) % 3] for n in (9, 4, 5))
    tensor = np.einsum("wd,ld,pd->wlp", words, links, partners)
    found = reduced(space_of(tensor)[0], iterations=300)
    assert found.matrix @ found.parts["loadings"].T == pytest.approx(tensor.reshape(9, -1), abs=1e-3)
    assert np.corrcoef(found.matrix.T, words.T)[:3, 3:].max(axis=0) == pytest.approx(1, abs=1e-3)


def test_a_link_and_a_partner_that_never_met_get_a_share_which_no_matrix_could_give():
    tensor = np.ones((3, 4, 5))
    tensor[:, 0, 0] = 0
    space, seen = space_of(tensor)
    links, partners = factorised(space.matrix, seen // 5, seen % 5, 1, 20)
    assert links[0, 0] * partners[0, 0] > 0.5 * links[1, 0] * partners[1, 0]


def test_features_without_links_are_mentioned():
    with pytest.warns(DsmWarning, match="structured: true"):
        reduced(Space(csr_array(np.eye(3) + 1), Axis.numbered(3), Axis(["a", "well-known", "c"])))


def test_smoothed_hearst_counts_propose_a_hypernym_that_no_sentence_gave():
    kinds = {
        "animals": ["dogs", "cats", "cows"],
        "pets": ["dogs", "cats"],
        "metals": ["irons", "tins", "leads"],
    }
    texts = [f"We like {broad} such as {narrow}." for broad in kinds for narrow in kinds[broad]]
    small = ["vocabulary.min_count=1", "reducer.dimensions=2"]
    model = dsmcore.build("hearst-svd", [t.replace(".", " .").split() for t in texts], overrides=small)
    assert model.counts["cow", "anim"] == 1 and model.counts["cow", "pet"] == 0
    assert model.neighbours("cows", n=2).column("term") == ["anim", "pet"]
    u, s, v = np.linalg.svd(model.scaled.matrix.toarray())
    cells = (u[:, :2] * s[:2]) @ v[:2]
    for narrow in ("cow", "dog", "tin", "anim"):
        for column, broad in enumerate(model.scaled.features):
            assert model.similarity(narrow, broad) == pytest.approx(
                cells[model.terms.index(narrow), column], abs=1e-5
            )
    assert model.similarity("animals", "cows") == 0
    with pytest.raises(DsmError, match="all zero"):
        model.neighbours("like")
    with pytest.raises(DsmError, match="needs the vectors of the reducer `two-sided-svd`"):
        dsmcore.build({"context": {"window": 1}}, [list("abcab")]).neighbours("a", metric="smoothed")
