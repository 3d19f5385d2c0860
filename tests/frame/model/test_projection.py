"""New rows and new features go where the model's own went."""

import numpy as np
import pytest

import dsmcore
from dsmcore._base.arrays import dense
from dsmcore.errors import DsmError
from dsmcore.model import lookup, stored_model
from dsmcore.model.folding import scaled_feature

_rng = np.random.default_rng(0)
DOCUMENTS = [[f"w{n % 40}" for n in _rng.zipf(1.3, 50)] for _ in range(30)]
SVD = {"type": "svd", "dimensions": 5, "power": 0.5}
SELECT = {"type": "select", "by": "variance", "dimensions": 20}
SPECS = {
    "counts": {},
    "scalers": {"scalers": [{"type": "ppmi", "alpha": 0.75}, "log", "standardize", "normalize"]},
    "scalers after the SVD": {"scalers": ["ppmi"], "reducer": [SVD, "normalize", "center"]},
    "contexts": {
        "context": [{"window": 1}, {"weight": 0.5}],
        "scalers": ["ppmi", "normalize"],
        "reducer": SVD,
    },
    "reducers": {"reducer": [SELECT, "normalize", {"type": "pca", "dimensions": 9}, SVD]},
    "random indexing": {
        "scalers": ["entropy"],
        "reducer": [{"type": "random-indexing", "dimensions": 30}, SVD],
    },
}


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_own_counts_give_own_vectors(spec):
    model = dsmcore.build(spec, DOCUMENTS)
    assert dense(model.projection(model.counts.matrix)) == pytest.approx(dense(model.vectors), abs=1e-4)
    row = {feature: model.counts["w3", feature] for feature in model.counts.features}
    assert model.project({**row, "unicorn": 5}) == pytest.approx(model["w3"], abs=1e-4)


def test_a_decomposition_that_the_store_has_lost_is_made_again():
    model = dsmcore.build({"reducer": SVD}, DOCUMENTS)
    stored_model(model).store.objects.remove(
        next(step["key"] for step in stored_model(model).record["steps"] if step["label"] == "svd")
    )
    assert model.projection(model.counts.matrix) == pytest.approx(model.vectors, abs=1e-4)


def test_loadings_of_chained_reducers_are_over_the_original_features():
    model = dsmcore.build({"reducer": [{"type": "svd", "dimensions": 9}, {**SVD, "power": 1}]}, DOCUMENTS)
    assert model.loadings.terms == model.counts.features
    assert model.counts.matrix @ model.loadings.matrix == pytest.approx(model.vectors, abs=1e-3)


def test_what_cannot_be_projected():
    model = dsmcore.build({"reducer": {"type": "isomap", "dimensions": 2}}, DOCUMENTS)
    for counts, problem in [
        ({"w1": 1}, "not linear"),
        ({"w1": -1}, "from zero up"),
        ({"w1x": 1}, "mean 'w1'"),
    ]:
        with pytest.raises(DsmError, match=problem):
            model.project(counts)
    with pytest.raises(DsmError, match="need 40 columns"):
        model.projection(np.ones((1, 3)))
    with pytest.raises(DsmError, match="has no loadings"):
        _ = model.loadings


@pytest.mark.parametrize("scaler", ["entropy", "tfidf", "log", {"type": "entropy", "weighting": "inverse"}])
def test_a_document_is_folded_in_to_its_own_vector(scaler):
    model = dsmcore.build({"context": "document", "scalers": [scaler], "reducer": SVD}, DOCUMENTS)
    words, times = np.unique(DOCUMENTS[7], return_counts=True)
    query = dict(zip(map(lookup(model).row, words), times, strict=True))
    rows, weights = scaled_feature(stored_model(model), query)
    assert weights == pytest.approx(dense(model.scaled.matrix)[rows, 7], rel=1e-5)
    by_word = {model.terms[row]: count for row, count in query.items()}
    assert model.project_feature(by_word) == pytest.approx(model.feature_vectors().matrix[7], abs=1e-4)
