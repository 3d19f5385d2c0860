"""Choice, categories, priming, analogy, relations and classify, each against a plain loop or a peer."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import homogeneity_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

from dsmcore import DsmError, evaluate
from dsmcore_builtin.shared import clustering
from dsmcore_builtin.stages.tasks import analogy, priming
from dsmcore_builtin.stages.tasks.classify import Classify


def drawn(vectors, rows, size):
    random = np.random.default_rng(4)
    return [random.choice(list(vectors), size, replace=False).tolist() for _ in range(rows)]


# Choice


def test_choice_is_the_share_of_nearest_answers(model, vectors, cosine, file_of):
    questions = drawn(vectors, 60, 5)
    margins = [cosine(t, right) - max(cosine(t, w) for w in wrong) for t, right, *wrong in questions]
    result = evaluate(model, "choice", file_of(questions), items=True)
    assert (result.accuracy, result.chance) == (np.mean(np.array(margins) > 0), 0.25)
    assert result.item_scores.column("margin") == pytest.approx(sorted(margins), abs=1e-6)


@pytest.mark.parametrize(
    ("rule", "accuracy", "ties"), [("skip", 1 / 2, 1), ("worst", 1 / 4, 2), ("zero", 1 / 4, 2)]
)
def test_ties_and_unknown_words_earn_nothing(model_of, file_of, rule, accuracy, ties):
    model = model_of({"big": [1, 0], "large": [3, 1], "huge": [3, 1], "red": [1, 3]})
    path = file_of("big large red\nbig large huge\nvast large red\nbig vast red\n")
    result = evaluate(model, "choice", path, missing=rule)
    assert (result.accuracy, result.ties) == (accuracy, ties)


# Categories


@pytest.mark.parametrize("method", ["bisection", "k-means", "hierarchical"])
def test_purity_entropy_and_the_global_score(model_of, file_of, method):
    """Four clear groups in two families. One cat looks like a tree, and every figure follows from that."""
    centres = {"cat": [3, 0, 1, 0], "dog": [3, 0, -1, 0], "tree": [0, 3, 0, 1], "herb": [0, 3, 0, -1]}
    random, kinds = (
        np.random.default_rng(0),
        {"cat": "animal", "dog": "animal", "tree": "plant", "herb": "plant"},
    )
    vectors = {f"{c}{n}": random.normal(centres[c], 0.05) for c in centres for n in range(5)}
    vectors["cat0"] = np.array(centres["tree"])
    path = file_of([("word", "class2", "class"), *((w, kinds[w[:-1]], w[:-1]) for w in vectors)])
    result = evaluate(model_of(vectors), "categories", path, method=method, items=True)
    fine, coarse = 6 / 20 * stats.entropy([5, 1], base=4), 11 / 20 * stats.entropy([10, 1], base=2)
    assert result.levels == [
        ("class", 4, 0.95, pytest.approx(fine)),
        ("class2", 2, 0.95, pytest.approx(coarse)),
    ]
    assert result.global_score == pytest.approx(100 * (1.9 - fine - coarse))
    assert (result.item_scores[0][0], *result.item_scores[0][3:]) == ("cat0", "tree", False)


def test_a_missing_word_is_misplaced_unless_skipped(model_of, file_of):
    model = model_of({"a": [1, 0], "b": [9, 1], "c": [0, 1], "d": [1, 9]})
    path = file_of("a x\nb x\nc y\nd y\ne y\n")
    found = [evaluate(model, "categories", path, missing=rule) for rule in ("skip", "worst")]
    assert [(result.purity, result.entropy) for result in found] == [(1, 0), (0.8, 0.2)]
    with pytest.raises(DsmError, match="two classes or more"):
        evaluate(model, "categories", file_of("a x\nb x\nc x\n"))


def test_entropy_is_what_homogeneity_leaves():
    clusters, classes = np.random.default_rng(0).integers(4, size=(2, 50))
    left = (1 - homogeneity_score(classes, clusters)) * stats.entropy(np.bincount(classes), base=4)
    assert clustering.entropy(clusters, classes) == pytest.approx(left)
    tops = [max(Counter(classes[clusters == own]).values()) for own in range(4)]
    assert clustering.purity(clusters, classes) == sum(tops) / 50


@pytest.mark.parametrize("seed", range(3))
def test_bisection_finds_the_best_of_all_splits(seed):
    rows = normalize(np.random.default_rng(seed).normal(size=(10, 4)))

    def criterion(sides):
        return sum(np.linalg.norm(rows[np.array(sides) == side].sum(axis=0)) for side in (0, 1))

    best = max(map(criterion, product((0, 1), repeat=10)))
    assert criterion(clustering.cluster(rows, 2)) == pytest.approx(best)


def test_hierarchical_clusters_are_scipys(model):
    wanted = hierarchy.fcluster(hierarchy.linkage(model.vectors, "average", "cosine"), 5, "maxclust")
    assert len(set(zip(wanted, clustering.cluster(model.vectors, 5, "hierarchical"), strict=True))) == 5


# Priming


def test_priming_against_a_loop_and_scipy(model, vectors, cosine, file_of, monkeypatch):
    monkeypatch.setattr(priming, "_TARGETS_AT_ONCE", 5)
    pairs = [
        (*pair, ("synonym", "antonym")[n % 2], 500 + n**2 % 97)
        for n, pair in enumerate(drawn(vectors, 30, 2))
    ]

    def control(target, relation):
        own = [(p, t) for p, t, r, _ in pairs if r == relation]
        return np.mean([cosine(p, target) for p in {p for p, _ in own} if (p, target) not in own])

    result = evaluate(model, "priming", file_of([("prime", "target", "relation", "RT"), *pairs]), items=True)
    for row in [*result.relations.to_json(), {"relation": None, **result}]:
        own = [(cosine(p, t), control(t, r)) for p, t, r, _ in pairs if row["relation"] in (r, None)]
        related, controls = np.transpose(own)
        differences = related - controls
        wanted = (
            len(own),
            related.mean(),
            controls.mean(),
            differences.mean() / differences.std(ddof=1),
        )
        found = [row[name] for name in ("pairs", "related", "control", "effect_size")]
        assert found == pytest.approx(wanted, abs=1e-5)
    assert len(result.relations) == 2
    assert result.item_scores.column("difference") == pytest.approx(sorted(differences), abs=1e-6)
    both = related, [pair[3] for pair in pairs]
    correlations = pytest.approx((stats.spearmanr(*both)[0], stats.pearsonr(*both)[0]), abs=1e-6)
    assert (result.reaction_times[0][:2], result.reaction_times[0][2:]) == (("RT", 30), correlations)


def test_the_priming_test_takes_out_what_is_usual_for_the_prime_and_the_target(model, cosine, file_of):
    pairs = [(f"w{n}", f"w{n + 20}") for n in range(20)]
    scores = np.array([[cosine(prime, target) for prime, _ in pairs] for _, target in pairs])
    of_prime, of_target = ((scores.sum(axis) - scores.diagonal()) / 19 for axis in (0, 1))
    wanted = stats.ttest_1samp(scores.diagonal() - of_target - (of_prime - of_prime.mean()), 0)
    result = evaluate(model, "priming", file_of(pairs))
    assert (result.t, result.p) == pytest.approx(tuple(wanted), abs=1e-5)


def test_priming_needs_controls(model, file_of):
    with pytest.raises(DsmError, match="Too few usable pairs have a control"):
        evaluate(model, "priming", file_of("w1 w2 a\nw3 w4 b\nw5 w6 c\n"))


# Analogy


@pytest.mark.parametrize("method", ["add", "multiply"])
@pytest.mark.parametrize("limit", [None, 30])
def test_analogies_against_gensim_and_the_formula(
    gensim, model, vectors, file_of, monkeypatch, method, limit
):
    monkeypatch.setattr(analogy, "_SCORES_AT_ONCE", 400)
    kept, peer = list(vectors)[:limit], gensim.models.KeyedVectors(6)
    peer.add_vectors(kept, [vectors[word] for word in kept])

    def by_product(a, b, c):
        """gensim adds 1e-6 to the denominator, where the paper has 0.001."""
        sa, sb, sc = ((1 + peer.most_similar(word, topn=None)) / 2 for word in (a, b, c))
        ranked = [kept[row] for row in np.argsort(-sb * sc / (sa + 0.001))]
        return [word for word in ranked if word not in (a, b, c)]

    def by_sum(a, b, c):
        return [word for word, _ in peer.most_similar([b, c], [a])]

    asked = {
        tuple(words): (by_sum if method == "add" else by_product)(*words) for words in drawn(kept, 40, 3)
    }
    lines = [
        " ".join([*words, best[n % 4 == 0 and n >= 20]]) for n, (words, best) in enumerate(asked.items())
    ]
    path = file_of("\n".join([": easy", *lines[:20], ": hard", *lines[20:], "w1 w2 w3 gone"]))
    result = evaluate(model, "analogy", path, method=method, limit=limit, items=True)
    assert {row[1:4]: row[5] for row in result.item_scores} == {q: best[0] for q, best in asked.items()}
    assert (result.accuracy, result.used, result.total) == (35 / 40, 40, 41)
    assert result.sections.column(method) == [1, 0.75]
    assert result.item_scores.column("correct") == [False] * 5 + [True] * 35
    assert evaluate(model, "analogy", path, method=method, limit=limit, missing="worst").accuracy == 35 / 41


def test_a_tied_analogy_is_wrong(model_of, file_of):
    vectors = {"man": [1, 0, 0], "king": [1, 0, 1], "woman": [0, 1, 0], "queen": [0, 1, 1], "cow": [1, 1, 0]}
    path = file_of("man king woman queen\n")
    assert evaluate(model_of(vectors), "analogy", path).accuracy == 1
    assert evaluate(model_of(vectors | {"empress": [0, 1, 1]}), "analogy", path).accuracy == 0


@pytest.mark.parametrize("limit", [None, 6])
def test_case_does_not_count_in_analogies(gensim, model_of, file_of, limit):
    vectors = {
        "man": [1, 0, 0],
        "king": [1, 0, 1],
        "woman": [0, 1, 0],
        "Woman": [-0.3, 1, 0.7],
        "Queen": [0, 1, 1],
        "cow": [1, 1, 0],
        "queen": [0, 0.1, -1],
    }
    peer = gensim.models.KeyedVectors(3)
    path = file_of(": family\nman king woman queen\nman king woman cow\n")
    peer.add_vectors(list(vectors), list(vectors.values()))
    result = evaluate(model_of(vectors), "analogy", path, limit=limit, items=True)
    assert result.accuracy == peer.evaluate_word_analogies(path, restrict_vocab=limit or 7)[0] == 0.5
    assert result.item_scores.column("answer") == ["Queen", "Queen"]


@pytest.mark.parametrize("task", ["relations", "priming"])
def test_a_capital_makes_no_second_concept_or_prime(model, file_of, task):
    rows = [(f"w{n // 2}", f"w{n + 10}", ("coord", "random")[n % 4 == 1]) for n in range(20)]
    mixed = [(a.upper() if n % 2 else a, *rest) for n, (a, *rest) in enumerate(rows)]
    header = ("concept", "relatum", "relation") if task == "relations" else ("prime", "target", "relation")
    plain, cased = (evaluate(model, task, file_of([header, *own])) for own in (rows, mixed))
    assert (cased.score, cased.interval) == (plain.score, plain.interval)


# Relations


def test_relations_against_a_loop(model, vectors, cosine, file_of):
    kinds = ["coord", "coord", "hyper", "hyper", "random", "random"]
    listed = {concept: list(zip(words, kinds, strict=True)) for concept, *words in drawn(vectors, 20, 7)}
    path = file_of([(concept, *relatum) for concept, relata in listed.items() for relatum in relata])
    names = "coord", "hyper", "random"
    best = np.array(
        [
            [max(cosine(c, w) for w, k in relata if k == name) for name in names]
            for c, relata in listed.items()
        ]
    )
    shares = np.bincount(best.argmax(axis=1)) / len(listed)
    wanted = np.column_stack([shares, best.mean(axis=0), stats.zscore(best, axis=1).mean(axis=0)])
    result = evaluate(model, "relations", path)
    assert np.array([row[2:] for row in sorted(result.relations)]) == pytest.approx(wanted, abs=1e-5)
    assert (result.accuracy, result.nearest) == (pytest.approx(1 - shares[2]), names[shares.argmax()])
    assert evaluate(model, "relations", path, wanted=["Hyper"]).accuracy == shares[1]
    with pytest.raises(DsmError, match=r"no relation 'mero'\. It has: coord, hyper, random"):
        evaluate(model, "relations", path, wanted=["mero"])


# Classify


@pytest.fixture
def labelled(vectors):
    texts = drawn(vectors, 60, 3)
    return [(" ".join(words), "up" if sum(vectors[w][0] for w in words) > 0 else "down") for words in texts]


def test_classify_against_scikit_learn(model, vectors, labelled, file_of):
    labels = np.array([label for _, label in labelled])
    means = normalize([normalize([vectors[w] for w in text.split()]).mean(axis=0) for text, _ in labelled])
    classifier = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    predicted = cross_val_predict(
        classifier, means, labels, cv=StratifiedKFold(5, shuffle=True, random_state=3)
    )
    result = evaluate(model, "classify", file_of([("text", "label"), *labelled]), seed=3, items=True)
    assert result.accuracy == np.mean(predicted == labels) > result.bag_of_words
    leads = [int(row[3]) - int(row[4]) for row in result.item_scores]
    t = stats.ttest_1samp(leads, 0).statistic / np.sqrt(Classify.inflation)
    assert result.p == pytest.approx(2 * stats.t.sf(t, 59))


def test_the_baseline_sees_words_that_the_model_lacks(model, labelled, file_of):
    rows = [(f"{text} {'ab'[n % 2] * 3}", "ab"[n % 2]) for n, (text, _) in enumerate(labelled)]
    result = evaluate(model, "classify", file_of([("text", "label"), *rows]))
    assert result.bag_of_words == 1
    assert result.accuracy < 0.7


def test_copies_of_a_text_do_not_leak_between_folds(model, labelled, file_of):
    rows = [(text, "ab"[n % 2]) for n, (text, _) in enumerate(labelled[:20])] * 5
    assert evaluate(model, "classify", file_of([("text", "label"), *rows])).bag_of_words < 0.75


def test_a_folder_for_each_label(model, labelled, tmp_path, file_of):
    rows = sorted(labelled, key=lambda row: row[1])
    for number, (text, label) in enumerate(rows):
        (tmp_path / "texts" / label).mkdir(parents=True, exist_ok=True)
        file_of(text, f"texts/{label}/{number:02}.txt")
    table = evaluate(model, "classify", file_of([("text", "label"), *rows]))
    assert evaluate(model, "classify", tmp_path / "texts").accuracy == table.accuracy
    with pytest.raises(DsmError, match="at least two labels"):
        evaluate(model, "classify", file_of([("text", "label"), *rows[:5]]))
