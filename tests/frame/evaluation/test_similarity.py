"""Rated pairs, and with them what every task shares: coverage, rules, intervals, comparisons and output."""

import csv
import io
import json

import numpy as np
import pytest
from scipy import sparse, stats

from dsmcore import DsmError, evaluate
from dsmcore.evaluation.item_set import ItemSet
from dsmcore.interop.matrices import from_matrix
from dsmcore.spec.stages import make_stage

UNKNOWN = [("w1", "gone", 2.5), ("Gone", "w2", 7.5), ("w3", "gone", 1.5)]


def test_correlations_are_scipys(model, ratings, cosine, file_of):
    result = evaluate(model, "similarity", file_of(ratings))
    both = [row[2] for row in ratings], [cosine(a, b) for a, b, _ in ratings]
    assert result.spearman == result.score == pytest.approx(stats.spearmanr(*both)[0])
    assert result.pearson == pytest.approx(stats.pearsonr(*both)[0], abs=1e-6)


def test_a_distance_correlates_positively(model, ratings, vectors, file_of):
    distances = [np.abs(vectors[a] - vectors[b]).sum() for a, b, _ in ratings]
    result = evaluate(model, "similarity", file_of(ratings), metric="manhattan")
    assert result.spearman == pytest.approx(-stats.spearmanr([row[2] for row in ratings], distances)[0])


def test_sparse_vectors_score_as_dense_ones(model, ratings, file_of):
    thin = from_matrix(sparse.csr_array(model.vectors), model.terms, name="thin")
    dense, found = (evaluate(own, "similarity", file_of(ratings)) for own in (model, thin))
    assert found.pearson == pytest.approx(dense.pearson, abs=1e-6)


@pytest.mark.parametrize("rule", ["skip", "worst", "zero"])
def test_missing_word_rules(model, ratings, cosine, file_of, rule):
    rows, scores = ratings + UNKNOWN, [cosine(a, b) for a, b, _ in ratings]
    scores += {"skip": [], "worst": [min(scores) - 0.1 * np.ptp(scores)] * 3, "zero": [0] * 3}[rule]
    human = [row[2] for row in rows][: len(scores)]
    result = evaluate(model, "similarity", file_of(rows), missing=rule)
    assert result.spearman == pytest.approx(stats.spearmanr(human, scores)[0])
    assert result.pearson == pytest.approx(stats.pearsonr(human, scores)[0], abs=1e-6)
    assert (result.missing, result.used, result.total, result.coverage) == (rule, len(scores), 83, 80 / 83)


@pytest.mark.parametrize("rule", ["skip", "zero"])
def test_gensim_agrees(gensim, model, vectors, ratings, file_of, rule):
    peer = gensim.models.KeyedVectors(6)
    peer.add_vectors(list(vectors), list(vectors.values()))
    path = file_of([(a.upper(), b, rating) for a, b, rating in ratings + UNKNOWN])
    pearson, spearman, unknown = peer.evaluate_word_pairs(path, dummy4unknown=rule == "zero")
    result = evaluate(model, "similarity", path, missing=rule)
    assert (result.pearson, result.spearman) == pytest.approx((pearson[0], spearman[0]), abs=1e-6)
    assert 100 * (1 - result.coverage) == pytest.approx(unknown)


def test_a_missing_word_counts_once_and_capitals_are_found(model, file_of):
    rows = [("W1", "w2", 1), ("w3", "W4", 2), ("w5", "w6", 3), *UNKNOWN]
    result = evaluate(model, "similarity", file_of(rows))
    assert (result.used, result.total, result.missing_words, result.unknown_words) == (3, 6, 1, ["gone"])


def test_a_zero_vector_is_missing(model_of, vectors, ratings, file_of):
    result = evaluate(model_of(vectors | {"w0": np.zeros(6)}), "similarity", file_of(ratings))
    assert (result.used, result.unknown_words) == (76, ["w0"])


@pytest.mark.parametrize(
    ("terms", "word", "term"),
    [
        (["dog", "Dog"], "Dog", "Dog"),
        (["Hund", "x"], "hund", "Hund"),
        (["dog", "x"], "Dog-n", "dog"),
        (["dog", "x"], "dog_N", "dog"),
        (["run_V", "run_N"], "run", "run_V"),
        (["run_V", "run_N"], "run-n", "run_N"),
        (["run/VERB", "run/NOUN"], "Run_N", "run/NOUN"),
        (["run_V", "walk_V"], "run-n", None),
        (["cafe\u0301", "x"], "café", "cafe\u0301"),
        (["vitamin", "x"], "vitamin-a", None),
        (["ice_cream", "x"], "Ice cream", "ice_cream"),
    ],
)
def test_words_are_matched_across_case_and_suffix(model_of, file_of, terms, word, term):
    vectors = dict(
        zip([*terms, "a_N", "b_N", "c_N"], np.random.default_rng(0).normal(size=(5, 3)), strict=True)
    )
    if not any("_V" in own or "/" in own for own in terms):
        vectors = {name.removesuffix("_N"): vector for name, vector in vectors.items()}
    model, first = model_of(vectors), list(vectors)[2]
    path = file_of([("a", "b", 1), ("a", "c", 2), (word, "a", 3)])
    scores = {row[0]: row[3] for row in evaluate(model, "similarity", path, items=True).item_scores}
    assert scores.get(word) == (term and pytest.approx(model.similarity(term, first)))


def test_the_interval_is_near_a_bootstraps_where_words_have_no_effect(model, ratings, cosine, file_of):
    path, both = file_of(ratings), ([row[2] for row in ratings], [cosine(a, b) for a, b, _ in ratings])
    peer = stats.bootstrap(
        both, lambda x, y: stats.spearmanr(x, y)[0], paired=True, method="percentile", n_resamples=1000, rng=5
    )
    assert evaluate(model, "similarity", path).interval == pytest.approx(peer.confidence_interval, abs=0.03)
    assert evaluate(model, "similarity", path, resamples=0).interval is None


def test_items_come_worst_first(model, ratings, cosine, file_of):
    gaps = stats.rankdata([cosine(a, b) for a, b, _ in ratings]) - stats.rankdata([r[2] for r in ratings])
    items = evaluate(model, "similarity", file_of(ratings), items=True).item_scores
    assert items[0][:3] == ratings[abs(gaps).argmax()]
    assert np.abs(items.column("rank_gap")).tolist() == sorted(abs(gaps), reverse=True)


def test_models_are_compared_on_the_items_that_all_know(model, model_of, vectors, ratings, file_of):
    random = np.random.default_rng(3)
    noise = model_of({word: random.normal(size=6) for word in list(vectors)[5:]}, "noise")
    shared = [row for row in ratings if row[0] in noise and row[1] in noise]
    result = evaluate([model, noise], "similarity", file_of(ratings))
    alone = [evaluate(own, "similarity", file_of(shared, "shared.txt")).spearman for own in (model, noise)]
    assert result.scores.column("spearman") == alone
    assert result.scores.column("used") == [len(shared)] * 2
    assert result.scores.column("coverage") == [1, len(shared) / 80]
    *_, difference, low, high, p = result.comparisons[0]
    assert 0 < low < difference == alone[0] - alone[1] < high
    assert p < 0.01


def test_the_comparison_is_paired(model, model_of, vectors, ratings, file_of):
    twin = model_of({word: 2 * vector for word, vector in vectors.items()}, "twin")
    assert evaluate([model, twin], "similarity", file_of(ratings)).comparisons[0][3:] == (0, None, None, 1)


def test_a_list_of_one_model_gives_what_a_list_of_several_does(model, ratings, file_of):
    one, two = (evaluate([model] * count, "similarity", file_of(ratings)) for count in (1, 2))
    assert type(one) is type(two)
    assert one.scores[0][2:] == two.scores[0][2:]


def test_halves_share_no_word(ratings, file_of):
    item_set = ItemSet.of(
        make_stage("task", "similarity"), file_of(ratings + [(b, a, 1) for a, b, _ in ratings])
    )
    halves = [item_set.half(half, 0).items for half in ("tuning", "held-out")]
    tuning, held_out = ({word for item in half for word in item[:2]} for half in halves)
    assert not tuning & held_out
    assert list(map(len, halves)) == [
        sum({*i[:2]} <= own for i in item_set.items) for own in (tuning, held_out)
    ]
    assert min(map(len, halves)) > 40
    assert item_set.half("tuning", 0).items != item_set.half("tuning", 1).items


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("w1 w2 1\nx y 2\nw1 z 3\n", {}, "Too few usable items .* 1 of 3.*Missing: x, y, z"),
        ("x y 2\nw1 z 3\n", {"missing": "worst"}, "Too few usable items"),
        ("w1 w2 1\nw1 w3 1\n", {}, "the same rating"),
        ("w1 w2 1\nw1 w3 2\nw1 w4 high\n", {}, "line 3: .*'high'"),
        ("w1 w2 1\nw1 w3\nw1 w4 2\n", {}, "line 2: expected 3 cells"),
        ("a,b,x,y\nw1,w2,1,2\nw1,w3,2,1\n", {}, "x, y all hold numbers.*`rating`"),
        ("", {}, "empty"),
        ("w1 w2 1\nw1 w3 2\n", {"missing": "drop"}, "skip, worst or zero"),
        ("w1 w2 1\nw1 w3 2\n", {"ratng": "x"}, "Did you mean 'rating'"),
    ],
)
def test_plain_messages(model, file_of, text, options, message):
    with pytest.raises(DsmError, match=message):
        evaluate(model, "similarity", file_of(text), **options)


def test_table_json_and_csv_agree(dsm, model, model_of, vectors, ratings, file_of):
    path = file_of(ratings + UNKNOWN)
    command, wanted = ("evaluate", "model", "similarity", path), evaluate(model, "similarity", path)
    assert f"{wanted.spearman:.4f}" in dsm(*command).stdout
    parsed = json.loads(dsm(*command, "--json").stdout)
    assert (parsed["spearman"], parsed["interval"]) == (wanted.spearman, list(wanted.interval))
    (row,) = csv.DictReader(io.StringIO(dsm(*command, "--csv").stdout))
    assert (float(row["spearman"]), row["used"], row["missing"]) == (wanted.spearman, "80", "skip")
    assert len(dsm(*command, "--csv", "--items").stdout.splitlines()) == 81
    model_of(vectors, "other", metric="euclidean")
    both = "evaluate", "model,other", "similarity", path, "--set", "rating=3"
    _, second = csv.DictReader(io.StringIO(dsm(*both, "--csv").stdout))
    (test,) = json.loads(dsm(*both, "--json").stdout)["comparisons"]
    assert float(second["difference"]) == -test["difference"] > -1


def test_a_mistake_on_the_command_line(dsm, model, file_of):
    for task, message in (("simlarity", "Did you mean 'similarity'"), ("similarity", "Too few usable")):
        result = dsm("evaluate", "model", task, file_of("x y 1\nx z 2\n"))
        assert result.exit_code and not result.stdout
        assert message in " ".join(result.stderr.split())
