import csv

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

import dsmcore
from dsmcore_builtin.shared.linalg.regression import KernelRegression

RANDOM = np.random.default_rng(0)
VECTORS, NOISE = RANDOM.normal(size=(400, 6)), RANDOM.normal(size=400)
TRUTH = 5 + 3 * VECTORS[:, 0] / np.linalg.norm(VECTORS, axis=1)


@pytest.fixture
def model():
    return dsmcore.from_matrix(VECTORS, [f"w{n}" for n in range(400)])


@pytest.fixture
def ratings(tmp_path):
    rows = [f"W{n},{TRUTH[n]:.4f},{'NA' if n < 10 else f'{NOISE[n]:.4f}'}" for n in range(300)]
    (tmp_path / "r.csv").write_text("\n".join(["word,joy,noise", *rows, "zebra,1.5,1.5"]))
    return tmp_path / "r.csv"


def test_a_planted_scale_is_extended_and_noise_earns_nothing(model, ratings, tmp_path):
    joy, noise = model.norms(ratings, output=tmp_path / "out.csv").scales
    assert joy[:2] == ("joy", 300) and joy[2] > 0.99
    assert noise[:2] == ("noise", 290) and noise[2] < 0.15
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [float(row["joy"]) for row in rows[300:]] == pytest.approx(TRUTH[300:], abs=0.2)
    assert [bool(row["joy_rated"]) for row in rows] == [True] * 300 + [False] * 100


def test_a_fold_is_fitted_as_scikit_learn_fits_the_other_words():
    fold, units = np.arange(400) % 4 == 0, VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
    values = np.column_stack([TRUTH, NOISE])[~fold]
    theirs = KernelRidge(0.5, kernel="rbf", gamma=1).fit(units[~fold], values - values.mean(axis=0))
    expected = theirs.predict(units[fold]) + values.mean(axis=0)
    whole = KernelRegression(VECTORS, np.column_stack([TRUTH, NOISE]))
    np.testing.assert_allclose(whole.held_out(fold), expected, atol=1e-4)
    np.testing.assert_allclose(
        KernelRegression(VECTORS[~fold], values).estimates(VECTORS[fold]), expected, atol=1e-4
    )


def test_too_many_ratings_are_sampled_and_still_judged_unseen(model, ratings, monkeypatch):
    monkeypatch.setattr("dsmcore_builtin.queries.words.norms._MOST", 100)
    joy, noise = (report := model.norms(ratings)).scales
    assert joy[2] > 0.95 and noise[2] < 0.15 and "at most 100 words" in str(report)


def test_a_german_spreadsheet_gives_the_same(model, ratings, tmp_path):
    saved = "\ufeffBewertungen\r\n\r\n" + ratings.read_text().replace(",", ";").replace(".", ",").replace(
        "\n", "\r\n"
    )
    (tmp_path / "de.csv").write_bytes(saved.encode())
    assert model.norms(tmp_path / "de.csv", scale="Joy").scales[0][1:] == model.norms(ratings).scales[0][1:]


@pytest.mark.parametrize(
    ("options", "problem"),
    [(["--seed", 2**32], "below"), (["--scale", "fear"], "no column"), (["-o"], "replace")],
)
def test_refusals(model, ratings, dsm, options, problem):
    assert problem in dsm("norms", model.name, ratings, *options, *[ratings] * (len(options) == 1)).stderr


def test_warriners_norms_on_the_demo(demo, data):
    scales = demo.norms(data / "eval/norms/warriner.csv.xz", folds=2).scales
    assert scales.column("scale") == ["valence", "arousal", "dominance"] and scales[0][2] > 0.4
