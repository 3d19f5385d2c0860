"""To and from the objects of gensim, pandas, numpy, scipy and scikit-learn."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import dsmcore
from dsmcore.errors import DsmError, DsmWarning

COUNTS = np.array([[4, 0, 1], [0, 3, 2]])
PETS = {"dog": [1, 0], "cat": [0.8, 0.2], "car": [0, 1], "bus": [0.2, 0.8]}


def test_to_gensim_and_back(gensim, model, tmp_path):
    theirs = model.to_gensim()
    assert theirs.similarity("dog", "cat") == pytest.approx(model.similarity("dog", "cat"), abs=1e-6)
    theirs.save_word2vec_format(str(tmp_path / "v.txt"))
    for keyed in (theirs, gensim.models.KeyedVectors.load_word2vec_format(str(tmp_path / "v.txt"))):
        again = dsmcore.from_gensim(keyed)
        assert (again.terms, again.vectors.tobytes()) == (model.terms, model.vectors.tobytes())
    theirs.vectors[:] = 0
    assert model.vectors.any()


def test_from_a_whole_gensim_model(gensim):
    trained = gensim.models.Word2Vec([["a", "b", "a"]], vector_size=3, min_count=1, workers=1, epochs=1)
    assert np.array_equal(dsmcore.from_gensim(trained)["b"], trained.wv["b"])
    with pytest.raises(DsmError, match="not dict"):
        dsmcore.from_gensim({})


def test_to_pandas_and_back(model):
    frame = model.to_pandas()
    assert np.array_equal(frame.loc["café"], model["café"])
    assert dsmcore.from_matrix(frame).to_pandas().equals(frame)


@pytest.mark.parametrize(
    "kind", [np.array, np.ndarray.tolist, pd.DataFrame, sparse.coo_matrix, sparse.csc_array]
)
def test_from_any_labelled_matrix(kind):
    model = dsmcore.from_matrix(kind(COUNTS), ["a", "b"], "xyz")
    assert model.to_pandas(dense=True).to_dict("list") == {"x": [4, 0], "y": [0, 3], "z": [1, 2]}
    assert model.similarity("a", "b") == pytest.approx(2 / (17 * 13) ** 0.5)


def test_numbers_and_labels_enter_the_id_and_the_memory_layout_does_not():
    given = [(COUNTS, "ab"), (np.asfortranarray(COUNTS), "ab"), (COUNTS, "ba"), (COUNTS + 1, "ab")]
    assert [dsmcore.from_matrix(*arguments).version for arguments in given] == [1, 1, 2, 3]


def test_counts_from_a_matrix_can_be_scaled():
    model = dsmcore.from_matrix(COUNTS, "ab", "xyz", counts=True, spec={"scalers": ["ppmi"]})
    assert model.counts["b", "z"] == 2
    np.testing.assert_allclose(model["b"], [0, 1, np.log2(2 * 10 / (5 * 3))], rtol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((COUNTS,), "Give the `terms`"),
        ((COUNTS, "abc"), "3 terms for 2 rows"),
        ((COUNTS, "aa"), "'a' comes 2 times"),
        (([1, 2], "ab"), "rows and columns"),
        (([[1], [1, 2]], "ab"), "differ in length"),
        (([[1], [np.nan]], "ab"), "'b' has the value nan"),
        ((sparse.csr_array([[0, 0], [0, np.inf]]), "ab"), "'b' has the value inf"),
    ],
)
def test_a_faulty_matrix_is_explained(arguments, message):
    with pytest.raises(DsmError, match=message):
        dsmcore.from_matrix(*arguments)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_documents_become_centroids(kind):
    model = dsmcore.from_matrix(kind([[1.0, 0], [0, 1]]), ["dog", "car"])
    with pytest.warns(DsmWarning, match="1 of 3 documents"):
        rows = dsmcore.DocumentVectorizer(model).fit_transform(["dog car zebra", ["dog"], "zebra"])
    assert sparse.issparse(rows) == model.space.is_sparse
    np.testing.assert_allclose(sparse.csr_array(rows).toarray(), [[0.5, 0.5], [1, 0], [0, 0]])


def test_the_vectorizer_works_in_a_searched_and_pickled_pipeline():
    dsmcore.from_matrix(list(PETS.values()), PETS, name="pets")
    documents = pd.Series(["dog cat", "cat", "the dog", "dog", "car", "bus car", "a bus", "bus"])
    pipeline = make_pipeline(dsmcore.DocumentVectorizer("pets"), LogisticRegression())
    search = GridSearchCV(pipeline, {"logisticregression__C": [1, 10]}, cv=2).fit(documents, list("aaaavvvv"))
    dsmcore.from_matrix(list(PETS.values())[::-1], PETS, name="pets")  # A fitted pipeline keeps its version.
    assert pickle.loads(pickle.dumps(search)).predict(["my cat", "my car"]).tolist() == ["a", "v"]  # noqa: S301
    with pytest.raises(DsmError, match="list or a single column"):
        search.predict("my cat")


def test_the_documented_examples_run(gensim):
    page = (Path(__file__).parents[3] / "docs" / "exchange.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    assert dsmcore.list_models().column("name") == ["back", "model", "toy"]
