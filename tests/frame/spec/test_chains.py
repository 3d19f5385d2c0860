"""Chains that make no sense, and steps that would go dense."""

import warnings

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.errors import SpecError

TEXTS = [["a", "b", "c", "a"], ["b", "d", "d"], ["c", "e"]]
CENTRED = {"type": "standardize", "center": True}
SVD = {"type": "svd", "dimensions": 2}


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ({"scalers": ["log", "ppmi"]}, "scalers.1.* 'ppmi' needs counts"),
        ({"scalers": ["ppmi", "t-score"]}, "scalers.1.* 't-score' needs counts"),
        ({"scalers": ["normalize", "dice"]}, "scalers.1.* 'dice' needs counts"),
        ({"reducer": [SVD, "pmi"]}, "reducer.1.* 'pmi' needs counts"),
        ({"scalers": ["pmi", "tfidf"]}, "scalers.1.* can be negative"),
        ({"scalers": ["t-score"], "metric": "lin"}, "metric.* no negative numbers"),
    ],
)
def test_a_senseless_chain_is_refused_before_building(spec, fault, store):
    with pytest.raises(SpecError, match=fault):
        dsmcore.build(spec, TEXTS)
    assert not list(store.glob("objects/*"))


@pytest.mark.parametrize(
    ("scalers", "message"),
    [
        (["normalize", "standardize"], "'standardize' undoes 'normalize'"),
        (["normalize", {"type": "normalize", "p": 1}], "'normalize' undoes"),
        (["entropy", "normalize"], "'normalize' undoes the normalising or weighting of rows"),
        ([{"type": "tfidf", "by": "feature"}, "standardize"], "undoes the weighting of features"),
        (["normalize", "tfidf"], "'tfidf' undoes 'normalize'"),
        (["normalize", "binary"], "'binary' undoes"),
        (["log", "entropy"], "already rescaled"),
    ],
)
def test_a_step_that_undoes_another_warns_once_in_every_build(scalers, message):
    for _ in range(2):
        with pytest.warns(DsmWarning, match=message) as warned:
            dsmcore.build({"scalers": scalers}, TEXTS)
        assert len(warned) == 1


@pytest.mark.parametrize(
    "spec",
    [
        {"scalers": [{"type": "simple-ll", "positive": True}, "log", "normalize"], "metric": "lin"},
        {"scalers": ["log", "standardize", "normalize"]},
        {"scalers": ["normalize"], "reducer": [SVD, CENTRED, "normalize"]},
        {"reducer": [{"type": "select", "dimensions": 3}, "normalize"]},
    ],
)
def test_a_sensible_chain_says_nothing(spec):
    with warnings.catch_warnings(action="error", category=DsmWarning):
        assert len(dsmcore.build(spec, TEXTS)) == 5


@pytest.mark.parametrize("scaler", [CENTRED, {"type": "center"}])
def test_going_dense_states_the_size_and_needs_consent(scaler):
    with pytest.raises(DsmError, match=r"5 by 5 cells, which take 100 bytes.* `dense: true`"):
        dsmcore.build({"scalers": [scaler]}, TEXTS)
    vectors = dsmcore.build({"scalers": [{**scaler, "dense": True}]}, TEXTS).vectors
    assert vectors.mean(axis=0) == pytest.approx(0, abs=1e-6)


def test_the_size_is_stated_with_consent_too(dsm, tmp_path):
    (tmp_path / "text.txt").write_text("a b c d e")
    (tmp_path / "spec.yaml").write_text("scalers: [{type: center, dense: true}]")
    assert (
        "5 by 5 cells, which take 100 bytes"
        in dsm("build", tmp_path / "spec.yaml", tmp_path / "text.txt").stderr
    )


def test_a_huge_matrix_is_refused_without_being_made_dense():
    pairs = [[f"a{n}", f"b{n}"] for n in range(50_000)]
    with pytest.raises(DsmError, match=r"100,000 by 100,000 cells, which take 40\.0 GB"):
        dsmcore.build({"scalers": [CENTRED]}, pairs)
