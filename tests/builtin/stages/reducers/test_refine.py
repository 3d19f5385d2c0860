"""Refinement on skip-gram's objective, against the plain formulas."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, log_expit

import dsmcore
from dsmcore._base.runtime import Observer, running
from dsmcore.errors import DsmError
from dsmcore.io.demo import demo_folder
from dsmcore.stages import Axis, Counts, Labels, Space
from dsmcore.toolkit import stored_model
from dsmcore_builtin.shared.skipgram import drawing
from dsmcore_builtin.shared.skipgram.descent import FEATURES, NOISE, SHARED, SIZE, WORD, descend
from dsmcore_builtin.shared.skipgram.drawing import PARTS, Urn, dealt, noise_among, phases
from dsmcore_builtin.shared.skipgram.training import Training, table_for
from dsmcore_builtin.stages.reducers.refine import Refine


def counts_of(cells):
    rows, columns = (Labels(f"w{n}" for n in range(size)) for size in cells.shape)
    return Counts.of(csr_array(cells), rows, columns)


def cosines(x, y):
    return (x * y).sum(axis=1) / np.linalg.norm(x, axis=1) / np.linalg.norm(y, axis=1)


@pytest.fixture(scope="module")
def speeches():
    return list(map(str, sorted((demo_folder() / "speeches").iterdir())[::40]))


def test_a_step_follows_the_gradient_of_the_loss():
    chance, rate, weight = np.random.default_rng(0), 5e-4, 0.3
    start = [chance.normal(0, 0.5, (rows, 32)).astype(np.float32) for rows in (3, 12)]
    # A word comes twice, a feature is both seen and noise, and the last bundle has only noise.
    rows = [0, 4, 3, 1, 2, 2, 3], [1, 2, 2, 4, 5, 5, 5], [0, 1, 0, 6, 6, 6, 6], [2, 0, 1, 7, 7, 7, 7]
    bundles = np.array(rows, "i4")
    noise = np.array([8, 9, 10, 11, 0, 8, 6, 10, 0, 0, 0, 0], "i4")

    def loss(words, features):
        return -sum(
            log_expit(features[seen[:size]] @ words[word]).sum()
            + weight * times * log_expit(-features[noise[:SHARED]] @ words[word]).sum()
            for word, size, times, *seen in bundles
        )

    def slope(table, place):
        tables = [each.astype(np.float64) for each in start]
        tables[table][place] += 1e-6
        return (loss(*tables) - loss(*(each.astype(np.float64) for each in start))) / 1e-6

    moved = [each.copy() for each in start]
    descend(*moved, bundles, noise, rate, weight, np.zeros((4, 32), "f4"), np.zeros((SHARED, 4), "f4"))
    for table in 0, 1:
        slopes = np.reshape([slope(table, place) for place in np.ndindex(start[table].shape)], (-1, 32))
        assert (start[table] - moved[table]) / rate == pytest.approx(slopes, abs=0.02)
        assert np.abs(slopes).max() > 1


def test_each_cell_is_drawn_as_often_as_its_count_asks():
    chance = np.random.default_rng(0)
    cells = chance.poisson(chance.exponential(4, (50, 70)) ** 2) * (np.arange(50) > 0)[:, None]
    drawn, part_of = np.zeros(cells.shape), dealt(70, chance)
    for own in phases(50, 5, chance):
        urn, noise = Urn(csr_array(cells), cells.sum(axis=1), 12.5, own), np.zeros((50, PARTS))
        before = drawn.sum(axis=1)
        for part, bundles in enumerate(urn.blocks(np.arange(50), part_of, chance)):
            assert (part_of[bundles[:, FEATURES:]] == part).all()
            np.add.at(noise[:, part], bundles[:, WORD], bundles[:, NOISE])
            for bundle in bundles:
                np.add.at(drawn[bundle[WORD]], bundle[FEATURES:][: bundle[SIZE]], 1)
        assert (noise.sum(axis=1) == drawn.sum(axis=1) - before).all()
        assert np.ptp(noise, axis=1).max() == 1
    assert np.abs(drawn - cells * 5 / 12.5).max() < 1
    assert np.ptp(np.bincount(part_of, minlength=PARTS)) == 1


def test_pages_are_released_by_cells_and_the_draws_stay(monkeypatch):
    cells, releases = csr_array(np.random.default_rng(0).poisson(3, (50, 70)) + 1), []

    def drawn():
        chance = np.random.default_rng(1)
        urn = Urn(cells, cells.sum(axis=1), 12.5, chance.random(50))
        return np.concatenate(urn.blocks(np.arange(50), dealt(70, chance), chance))

    at_once = drawn()
    monkeypatch.setattr(drawing, "_SPAN", 5 * 70)
    monkeypatch.setattr(drawing, "release_mapped_pages", lambda: releases.append(None))
    assert np.array_equal(drawn(), at_once) and len(releases) == 10


def test_noise_follows_its_weights():
    weights = np.array([5.0, 0, 1, 2.5])
    drawn = noise_among(np.array([3, 4, 7, 9]), weights, 1000, np.random.default_rng(0))
    assert len(drawn) == 1000
    assert np.bincount(drawn)[[3, 4, 7, 9]] == pytest.approx(1000 * weights / weights.sum(), abs=1)


@pytest.mark.parametrize(("width", "epochs"), [(640, 4), (5, 100)])
def test_training_reaches_the_known_optimum(width, epochs):
    """With room to fit every cell, w·f is the log of a pair's odds against noise (Levy and Goldberg 2014)."""
    chance = np.random.default_rng(0)
    cells = np.rint(20 * np.exp(chance.normal(0, 0.5, (48, 3)) @ chance.normal(0, 0.8, (3, width))))
    words, features = table_for(48, 14), table_for(width, 14)
    words[:, :14] = chance.normal(0, 0.3, (48, 14))
    Training(words, features, 14, counts_of(cells), 2, 0).run(epochs, 0.02)
    noise = cells.sum(axis=0) ** 0.75
    odds = cells / cells.sum(axis=1, keepdims=True) / (2 * noise / noise.sum())
    assert (
        np.abs(expit(words @ features.T) - odds / (1 + odds)).mean() < 0.015 < np.std(odds / (1 + odds)) / 5
    )


def test_the_bytes_depend_on_the_seed_and_not_on_the_threads():
    chance = np.random.default_rng(0)
    counts = counts_of(chance.poisson(1.0, (200, 150)) * (np.arange(200) > 0)[:, None])
    vectors = chance.normal(size=(200, 20)).astype(np.float32) * (np.arange(200) > 0)[:, None]
    space, steps = Space(vectors, counts.rows, Axis.numbered(20)), []

    class Watching(Observer):
        def advanced(self, done, total):
            steps.append(done / total)

    def refined(threads, seed=0):
        with running(threads=threads, observer=Watching()):
            return Refine(seed=seed).refine(space, counts).matrix

    assert refined(1).tobytes() == refined(3).tobytes() != refined(1, seed=1).tobytes()
    assert steps[:4] == [0.25, 0.5, 0.75, 1]
    assert not refined(1)[0].any()  # A word with no counts and no vector is given none.


def test_the_preset_reuses_the_defaults_svd_and_keeps_its_words_near_their_places(speeches):
    plain, refined = (
        dsmcore.build({"extends": preset, "corpus": {"paths": speeches}}, name=preset)
        for preset in ("ppmi-svd", "ppmi-svd-refined")
    )
    before, after = (
        {step["label"]: step["key"] for step in stored_model(model).record["steps"]}
        for model in (plain, refined)
    )
    assert before["svd"] == after["svd"]
    assert 0.8 < np.median(cosines(refined.vectors, plain.vectors)) < 0.999
    with pytest.raises(DsmError, match="'refine' trains each vector"):
        refined.project({"war": 3})


def test_several_contexts_and_selected_columns_are_refined(speeches):
    spec = {
        "corpus": {"paths": speeches},
        "vocabulary": {"min_count": 10},
        "context": [{"type": "surface", "window": 2}, {"type": "textual", "unit": "sentence"}],
        "scalers": ["ppmi"],
        "reducer": [{"type": "select", "dimensions": 300}, {"type": "svd", "dimensions": 20}, "refine"],
    }
    refined, plain = dsmcore.build(spec), dsmcore.build(spec | {"reducer": spec["reducer"][:2]})
    assert refined.space.terms == plain.space.terms
    assert 0.5 < np.median(cosines(refined.vectors, plain.vectors - plain.vectors.mean(axis=0))) < 0.999


def test_sparse_vectors_are_refused(speeches):
    with pytest.raises(DsmError, match="Put it after a reducer"):
        dsmcore.build({"extends": "ppmi-svd", "corpus": {"paths": speeches}, "reducer": "refine"})
