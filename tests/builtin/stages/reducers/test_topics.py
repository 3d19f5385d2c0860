import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

import dsmcore

TOPICS = [[f"{letter}{n}" for n in range(8)] for letter in "abc"]


def planted(reducer, **settings):
    random = np.random.default_rng(0)
    mixtures = [np.roll([0.8, 0.2, 0], n) if n % 2 else np.eye(3)[n % 3] for n in range(60)]
    documents = [[str(random.choice(TOPICS[z])) for z in random.choice(3, 80, p=p)] for p in mixtures]
    return dsmcore.build(reducer, documents, overrides={"reducer": {"topics": 3, **settings}})


@pytest.mark.parametrize("preset", ["plsa", "lda"])
def test_planted_topics_are_recovered(preset):
    model = planted(preset)
    assert sorted(map(sorted, model.topics(n=8).column("words"))) == TOPICS
    first, second, *_ = model.document_topics("2")  # Four fifths b, one fifth c.
    assert (sorted(first[2]), sorted(second[2])) == (TOPICS[1], TOPICS[2])
    assert first[1] == pytest.approx(0.8, abs=0.12)
    assert sorted(model.neighbours("a0", 7).column("term")) == TOPICS[0][1:]
    np.testing.assert_allclose(model.vectors.sum(axis=1), 1, rtol=1e-5)
    assert model.distance("a0", "b0") == pytest.approx(jensenshannon(model["a0"], model["b0"], 2), abs=1e-5)


def test_the_likelihood_of_plsa_never_falls_and_is_that_of_its_parameters():
    likelihoods = planted("plsa", iterations=41).space.parts["log_likelihoods"]
    assert (np.diff(likelihoods) > -1e-7).all() and likelihoods[-1] > likelihoods[0] + 1000
    model = planted("plsa", iterations=40)
    terms = model.vectors * np.asarray(model.space.parts["term_totals"])[:, None]
    features = model.loadings.matrix * np.asarray(model.space.parts["feature_totals"])[:, None]
    joint, counts = terms / terms.sum() @ (features / features.sum(axis=0)).T, model.counts.matrix.toarray()
    assert (counts[counts > 0] * np.log(joint[counts > 0])).sum() == pytest.approx(likelihoods[-1], rel=1e-5)


def test_latent_classes_of_verbs_and_nouns(data):
    corpus = {"format": "triples", "target": "noun", "feature": "verb", "count": "f", "where": {"rel": "obj"}}
    spec = {"extends": "plsa", "corpus": corpus, "reducer": {"topics": 35, "iterations": 50}}
    model = dsmcore.build(spec, data / "wordspace/DSM_VerbNounTriples_BNC.tsv.xz")
    assert (np.diff(model.space.parts["log_likelihoods"]) > 0).all()
    [(number, *_)] = model.document_topics("shut", n=1)
    assert "door" in model.topics(number)[0][2]
    assert model.distance("beer", "wine") < model.distance("beer", "question")
