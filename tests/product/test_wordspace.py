"""The answers of R's wordspace on the British National Corpus, and of scikit-learn on its goods table."""

import csv
from itertools import groupby

import numpy as np
import pytest
from sklearn.decomposition import PCA

import dsmcore
from dsmcore.model import lookup
from dsmcore.spec.stages import make_stage

COLUMNS = {name: name for name in ("euclidean", "manhattan", "maximum", "canberra")}
COLUMNS |= {"minkowski_1.5": {"type": "minkowski", "p": 1.5}}
SIMILARITIES = "cosine", "jaccard", "overlap"


def table(data, name):
    with (data / "wordspace" / name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


@pytest.fixture(scope="module")
def bnc(data, tmp_path_factory):
    """The scaled model, and the reduced one."""
    corpus = {"format": "triples", "target": "noun", "feature": "verb", "where": {"mode": "written"}}
    spec = {
        "corpus": {"paths": [data / "wordspace/DSM_VerbNounTriples_BNC.tsv.xz"], **corpus},
        "vocabulary": {"min_nonzero": 3},
        "scalers": [{"type": "simple-ll", "positive": True}, "log", "normalize"],
    }
    store = tmp_path_factory.mktemp("bnc")
    reduced = {**spec, "reducer": {"type": "svd", "dimensions": 300}, "metric": "angle"}
    return dsmcore.build(spec, store=store), dsmcore.build(reduced, store=store)


@pytest.mark.parametrize(
    "column", ["simple-ll", "t-score", "z-score", "Dice", "MI", "log-likelihood", "chi-squared"]
)
def test_scores(bnc, data, column):
    cells, name = table(data, "answers/scores.tsv"), {"MI": "pmi"}.get(column, column)
    scores = make_stage("scaler", {"type": name, "positive": column != "Dice"}).apply(bnc[0].counts)
    found = [scores[cell["noun"], cell["verb"]] for cell in cells]
    assert found == pytest.approx([float(cell[column]) for cell in cells], rel=1e-5)


def test_rg65_on_the_reduced_model(bnc, data):
    result = dsmcore.evaluate(bnc[1], "similarity", data / "wordspace/RG65.tsv", missing="worst")
    assert (result.spearman, result.pearson) == pytest.approx((0.30762, 0.37414), abs=1e-4)
    assert result.coverage == 45 / 65


def test_counts_keep_their_marginals_after_pruning(bnc, data):
    counts = bnc[0].counts
    assert (counts.shape, counts.matrix.nnz, bnc[0].vectors.nnz) == ((6087, 2139), 191_442, 153_726)
    for cell in table(data, "answers/scores.tsv"):
        noun, verb = counts.terms.position(cell["noun"]), counts.features.position(cell["verb"])
        found = (
            counts.cells[noun, verb],
            counts.rows.totals[noun],
            counts.columns.totals[verb],
            counts.sample_size,
        )
        assert found == tuple(int(cell[column]) for column in ("f", "f_noun", "f_verb", "N"))


@pytest.mark.parametrize("column", [*COLUMNS, *SIMILARITIES])
def test_pairs(bnc, data, column):
    pairs, compare = (
        table(data, "answers/pairs.tsv"),
        bnc[0].distance if column in COLUMNS else bnc[0].similarity,
    )
    found = [compare(pair["a"], pair["b"], metric=COLUMNS.get(column, column)) for pair in pairs]
    assert found == pytest.approx([float(pair[column]) for pair in pairs], rel=1e-5)


def test_angles_after_the_svd(bnc, data):
    pairs = table(data, "answers/pairs.tsv")
    found = [bnc[1].distance(pair["a"], pair["b"]) for pair in pairs]
    assert found == pytest.approx([float(pair["svd300_angle"]) for pair in pairs], abs=0.01)


def test_neighbours(bnc, data):
    for noun, rows in groupby(table(data, "answers/neighbours.tsv"), lambda row: row["noun"]):
        expected = [(row["neighbour"], pytest.approx(float(row["angle"]), abs=0.01)) for row in rows]
        assert bnc[1].neighbours(noun, len(expected)) == expected


def test_singular_values(bnc):
    expected = [26.36817, 14.02289, 8.30234, 3.40962, 1.82558]
    assert bnc[1].singular_values[[0, 1, 9, 99, 299]] == pytest.approx(expected, rel=1e-5)
    assert bnc[1].variance_explained.sum() == pytest.approx(0.833823, rel=1e-5)


def test_a_noun_is_projected_to_its_vector_given_its_total_before_pruning(bnc):
    model, book = bnc[1], bnc[1].counts.take(np.array([lookup(bnc[1]).row("book")]))
    assert model.projection(book.matrix, book.rows.totals)[0] == pytest.approx(model["book"], abs=1e-5)


def test_hieroglyphs(data):
    corpus = {"paths": [data / "wordspace/hieroglyphs.tsv"], "format": "matrix"}
    model = dsmcore.build({"corpus": corpus, "scalers": ["log"]})
    found = [model.similarity("dog", other) for other in ("knife", "pig", "cat")]
    assert found == pytest.approx([0.7697, 0.9392, 0.9611], abs=5e-5)


def test_pca_of_goods_equals_scikit_learn(data, tmp_path):
    goods, verbs = table(data, "goods.tsv"), ("own", "buy", "sell")
    path = tmp_path / "goods.tsv"
    path.write_text(
        "\n".join("\t".join(row[c] for c in ("noun", *verbs)) for row in [{c: c for c in goods[0]}, *goods])
    )
    model = dsmcore.build(
        {"corpus": {"paths": [path], "format": "matrix"}, "reducer": {"type": "pca", "dimensions": 3}}
    )
    peer = PCA()
    scores = peer.fit_transform([[float(row[verb]) for verb in verbs] for row in goods])
    assert model.vectors == pytest.approx(scores, abs=1e-5)
    assert model.loadings.terms == verbs
    assert model.loadings.matrix == pytest.approx(peer.components_.T, abs=1e-6)
    assert model.singular_values == pytest.approx(peer.singular_values_, rel=1e-6)
    assert model.variance_explained == pytest.approx(peer.explained_variance_ratio_, rel=1e-6)
    new = peer.transform([[1, -2, 3]])[0]
    assert model.project({"own": 1, "buy": -2, "sell": 3}) == pytest.approx(new, abs=1e-5)
