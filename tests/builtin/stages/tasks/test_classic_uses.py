"""Entailment, compounds, fit and attachment, against plain loops, scipy and the queries that they score."""

import math
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.spec.stages import make_stage

WORDS = [f"w{n}" for n in range(40)]
PAIRS = [(WORDS[a], WORDS[(a + step) % 40]) for a in range(40) for step in (1, 7)]


@pytest.fixture
def corpus():
    random = np.random.default_rng(3)
    return [list(random.choice(WORDS, 60, p=random.dirichlet(np.ones(40) / 3))) for _ in range(40)]


@pytest.fixture
def frequency(corpus):
    return lambda word: sum(text.count(word) for text in corpus)


@pytest.fixture
def counted(corpus):
    return dsmcore.build({"context": {"window": 1, "structured": True}, "scalers": ["ppmi"]}, corpus)


def noisy(values):
    return (np.array(values) + np.random.default_rng(4).normal(0, np.std(values), len(values))).tolist()


def test_graded_entailment_and_its_baselines(counted, frequency, file_of):
    scores = [counted[a][counted[b] > 0].sum() / counted[a].sum() for a, b in PAIRS]
    human = noisy(scores)
    path = file_of([(*pair, rating) for pair, rating in zip(PAIRS, human, strict=True)])
    found = dsmcore.evaluate(counted, "entailment", path, metric="weeds")
    assert found.spearman == pytest.approx(spearmanr(human, scores)[0], abs=1e-3)
    ratios = [(frequency(b) + 1) / (frequency(a) + 1) for a, b in PAIRS]
    assert found.frequency_ratio == pytest.approx(spearmanr(human, ratios)[0])
    assert not found.notes
    by_cosine = dsmcore.evaluate(counted, "entailment", path)
    assert found.cosine == by_cosine.spearman == dsmcore.evaluate(counted, "similarity", path).spearman
    assert "cannot tell which word is the broader" in by_cosine.notes[0]


def test_the_lead_over_a_baseline_is_the_paired_test_of_two_models(counted, corpus, file_of):
    path = file_of([(*pair, n * 7 % 11) for n, pair in enumerate(PAIRS)])
    other = dsmcore.build({**counted.spec, "corpus": {}, "metric": "invcl"}, corpus, name="other")
    both = dsmcore.evaluate([other, counted], "entailment", path)
    assert both.baselines[0][2] == "cosine"
    assert both.baselines[0][3:] == pytest.approx(both.comparisons[0][3:])
    assert both.baselines[0][4] < both.baselines[0][3] < both.baselines[0][5]


@pytest.mark.parametrize("metric", ["invcl", "dice", "euclidean"])
def test_labels_give_average_precision(counted, file_of, metric):
    true = [n % 3 == 0 for n in range(len(PAIRS))]
    path = file_of([(*pair, "hyper" if yes else "coord") for pair, yes in zip(PAIRS, true, strict=True)])
    found = dsmcore.evaluate(counted, "entailment", path, metric=metric, items=True)
    scores = [counted.similarity(a, b, metric=metric) for a, b in PAIRS]
    assert found.average_precision == pytest.approx(average_precision_score(true, scores))
    assert found.chance == np.mean(true)
    assert 0 <= found.low < found.score < found.high <= 1
    graded = file_of([(*pair, n) for n, pair in enumerate(PAIRS)], "graded.txt")
    table = dsmcore.evaluate(counted, "entailment", graded, path, metric=metric).scores
    assert table.column("average_precision") == [None, found.score]


def test_vectors_without_frequencies_have_no_such_baseline(model, ratings, file_of):
    assert dsmcore.evaluate(model, "entailment", file_of(ratings)).baselines.column("baseline") == ["cosine"]


@pytest.mark.parametrize("reducer", [[], {"type": "svd", "dimensions": 8}])
def test_compounds_are_scored_as_the_query_scores_them(corpus, frequency, file_of, reducer):
    model = dsmcore.build({"context": {"window": 2}, "scalers": ["ppmi"], "reducer": reducer}, corpus)
    times = {pair: sum(list(pairwise(t)).count(pair) for t in corpus) for pair in PAIRS}
    seen = [pair for pair in PAIRS if times[pair]]
    scores = [model.compositionality(" ".join(pair)).compositionality for pair in seen]
    rated = dict.fromkeys([*PAIRS, ("w1", "absent")], 1) | dict(
        zip(seen, human := noisy(scores), strict=True)
    )
    found = dsmcore.evaluate(model, "compounds", file_of([(" ".join(p), r) for p, r in rated.items()]))
    assert (found.used, found.total) == (len(seen), 81)
    assert found.spearman == pytest.approx(spearmanr(human, scores)[0])
    assert found.frequency == pytest.approx(spearmanr(human, [times[pair] for pair in seen])[0])
    pmi = [times[a, b] / frequency(a) / frequency(b) for a, b in seen]
    assert found.pmi == pytest.approx(spearmanr(human, pmi)[0], abs=2e-3)
    assert "w1 absent" in found.unknown_words


@pytest.mark.parametrize("metric", ["cosine", "manhattan"])
def test_fit_is_scored_as_the_query_scores_it(counted, frequency, file_of, metric):
    items = [(head, "lr"[n % 2], filler) for n, (head, filler) in enumerate(PAIRS)]
    _, scores, counts = zip(*(counted.slot_fit(*item, metric=metric).fit[0] for item in items), strict=True)
    human = noisy(scores)
    rows = [(*item, rating) for item, rating in zip(items, human, strict=True)]
    path = file_of(
        [("verb", "slot", "noun", "rating"), *rows, ("absent", "l", "w1", 1), ("w1", "l", "unheard", 2)]
    )
    found = dsmcore.evaluate(counted, "fit", path, metric=metric)
    assert found.spearman == pytest.approx(spearmanr(human, scores)[0])
    assert found.frequency == pytest.approx(spearmanr(human, [frequency(item[2]) for item in items])[0])
    assert found.co_occurrence == pytest.approx(spearmanr(human, counts)[0])
    assert (found.used, sorted(found.unknown_words)) == (80, ["absent-l", "unheard"])
    assert dsmcore.evaluate(counted, "fit", path, metric=metric, missing="worst").used == 82


def test_a_slot_has_other_names_and_may_come_from_the_files_name(file_of, counted):
    counts = "bread eat-obj 9\nrice eat-obj 8\nrice cook-obj 2\nsand cook-obj 1\nsand throw-obj 7\n"
    model = dsmcore.build({"corpus": {"paths": [str(file_of(counts, "counts.txt"))], "format": "triples"}})
    rows = [("eat", "bread", 9), ("eat", "rice", 8), ("eat", "sand", 1), ("throw", "rice", 2)]
    assert dsmcore.evaluate(model, "fit", file_of(rows, "dobj_annotation.txt")).spearman > 0.7
    with pytest.raises(DsmError, match="which slot"):
        dsmcore.evaluate(model, "fit", file_of(rows))
    assert dsmcore.evaluate(model, "fit", file_of(rows), slot="OBJ").used == 4
    headed = file_of([("verb", "object", "rating"), *rows], "subject_ratings.txt")
    assert dsmcore.evaluate(model, "fit", headed).used == 4
    with pytest.raises(DsmError, match="no feature such as 'eat-obj'"):
        dsmcore.evaluate(counted, "fit", file_of(rows), slot="obj")


def odds_by_a_loop(item, training, weight):
    same = [example for example in training if example[2] == item[2]]
    usual = (sum(example[4] == "V" for example in same) + 0.5) / (len(same) + 1)
    found = prior = math.log(usual / (1 - usual))
    for places in (some for size in (1, 2, 3) for some in combinations((0, 1, 3), size)):
        votes = {"V": usual, "N": 1 - usual}
        for example in same:
            votes[example[4]] += math.prod(weight(place, item[place], example[place]) for place in places)
        found += math.log(votes["V"] / votes["N"]) - prior
    return found


def test_attachment_against_a_loop(model, cosine, vectors, file_of):
    random = np.random.default_rng(5)

    def example():
        verb, noun, other = random.choice([*WORDS, "unheard"], 3).tolist()
        side = "V" if vectors.get(verb, [0])[0] + random.normal(0, 0.3) > 0 else "N"
        return verb, noun, str(random.choice(["in", "with"])), other, side

    training, items = [example() for _ in range(50)], [example() for _ in range(40)]
    items.append(("w1", "w2", "despite", "w3", "N"))
    known = {place: {example[place] for example in training} - {"unheard"} for place in (0, 1, 3)}

    @cache
    def similar(place, word, other):
        if word == other or "unheard" in (word, other):
            return word == other
        return 1 / (1 + sum(cosine(word, rival) >= cosine(word, other) for rival in known[place] - {word}))

    file_of(training, "training.txt")
    found = dsmcore.evaluate(model, "attachment", file_of(items), missing="zero", items=True)
    wanted = {" ".join(item[:4]): odds_by_a_loop(item, training, similar) for item in items}
    assert {row[0]: row[2] for row in found.item_scores} == pytest.approx(wanted, abs=1e-4)

    def accuracy(weight):
        return np.mean([(odds_by_a_loop(item, training, weight) > 0) == (item[4] == "V") for item in items])

    assert found.accuracy == accuracy(similar)
    assert found.unsmoothed == accuracy(lambda _, word, other: word == other)
    assert found.preposition_alone == accuracy(lambda *_: 0)
    complete = [item for item in items if "unheard" not in item]
    assert found.coverage == len(complete) / len(items) < 1
    assert found.unknown_words == ["unheard"]
    worst = dsmcore.evaluate(model, "attachment", file_of(items), missing="worst").accuracy
    skip = dsmcore.evaluate(model, "attachment", file_of(items)).accuracy
    assert worst == pytest.approx(skip * found.coverage)


def test_attachment_needs_other_examples_to_count(model, file_of):
    rows = [("w1", "w2", "in", "w3", "V"), ("w4", "w5", "in", "w6", "N")]
    with pytest.raises(DsmError, match="Name one with the parameter `training`"):
        dsmcore.evaluate(model, "attachment", file_of(rows))
    with pytest.raises(DsmError, match=r"50% of the phrases .* are training examples"):
        dsmcore.evaluate(model, "attachment", file_of(rows), training=file_of([(7, *rows[0])], "seen.txt"))
    assert dsmcore.evaluate(model, "attachment", file_of(rows[:1]), training=file_of(rows[1:], "s.txt")).used


def test_a_compound_with_no_rating_is_named(file_of):
    path = file_of("compound,CompType\ncar park,4.2\nsmall fry,\nred tape,1\n")
    with pytest.warns(DsmWarning, match=r"no rating: line 3 \(small fry\)"):
        assert len(make_stage("task", "compounds").read(path)) == 2


@pytest.mark.parametrize("term", ["lemma", "lemma-pos"])
def test_a_model_of_a_treebank_answers_for_plain_words(data, file_of, term):
    treebank = data / "conllu/en_ewt-ud-dev.conllu"
    model = dsmcore.build("distributional-memory", treebank, overrides={"term": term, "scalers": ["ppmi"]})
    assert dsmcore.evaluate(model, "fit", data / "eval/fit/dobj_annotation.txt", resamples=0).used > 100
    compounds = file_of("customer service,5\ngreat service,4\ngood food,3\nlast year,1\n")
    assert dsmcore.evaluate(model, "compounds", compounds).used == 4


def test_an_axis_refuses_a_metric_under_which_a_word_is_not_like_itself(counted):
    with pytest.raises(DsmError, match="Give `--metric cosine`"):
        counted.axis("w1", low="w1", high="w2", metric="invcl")
