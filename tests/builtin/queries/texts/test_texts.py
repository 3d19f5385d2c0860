"""Phrases, new texts, documents and senses."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.linalg import circulant
from scipy.spatial.distance import cosine

import dsmcore
from dsmcore.interop.matrices import from_matrix
from dsmcore.model import lookup
from dsmcore_builtin.shared.terms.texts import split_texts
from support.stories import build, from_texts

TEXTS = {
    "cars.txt": "car engine wheel car road",
    "autos.txt": "automobile engine wheel road road",
    "fruit.txt": "apple pear tree apple juice",
    "trees.txt": "tree leaf pear",
    "zero.txt": "",
}


def test_compositions_against_their_formulas(reduced):
    x, y = reduced["public"].astype(float), reduced["debt"].astype(float)
    shares = reduced.space.rows.frequencies / reduced.space.rows.frequencies.sum()
    a, b = (0.001 / (0.001 + shares[lookup(reduced).row(word)]) for word in ("public", "debt"))
    wanted = {"sum": x + y, "centroid": (a * x + b * y) / (a + b), "product": x * y}
    for method, vector in (wanted | {"convolution": circulant(x) @ y}).items():
        assert reduced.text_vector("Public debt!", method=method) == pytest.approx(vector, abs=1e-4)
        nearest = min(set(reduced) - {"public", "debt"}, key=lambda term: cosine(reduced[term], vector))
        assert reduced.phrase("public debt", method=method)[0][0] == nearest
        alike = reduced.text_similarity("public debt", "loans", method=method)
        assert alike == pytest.approx(1 - cosine(vector, reduced["loans"]), abs=1e-5)


def test_unknown_words_are_named(either):
    assert either.phrase("public xyzzy debt").notes == ["Left out, as unknown: xyzzy."]
    with pytest.raises(dsmcore.DsmError, match="none of the words"):
        either.phrase("xyzzy")


def test_texts_are_split_together_as_they_are_alone(sparse):
    texts = ["The Navy, too.", "", "?", "war"]
    assert split_texts(sparse, texts, sparse.terms) == [["the", "navy", "too"], [], [], ["war"]]


@pytest.mark.parametrize(
    ("term", "wanted"),
    [
        ("stem", ["appl", "tree"]),
        ({"type": "characters", "size": [6]}, ["<apple", "apple>", "<tree>"]),
        (["stem", {"type": "phrases", "list": ["apple tree"]}], ["appl_tree"]),
    ],
)
def test_a_text_is_read_into_the_models_terms(tmp_path, term, wanted):
    model = from_texts(tmp_path, TEXTS | {"garden.txt": "apple tree"}, term=term)
    assert model.text_vector("Apple tree", method="sum") == pytest.approx(sum(map(model.__getitem__, wanted)))
    assert model.search("Apple tree")[0][0] == "garden.txt"


def test_an_annotated_corpus_lends_its_lemmas_to_a_query(tmp_path):
    model = build(tmp_path, term="lemma-pos", context="surface")
    assert model.text_vector("Men bit", method="sum") == pytest.approx(model["man_N"] + model["bite_V"])


def tfidf(text):
    frequencies = Counter(word for text in TEXTS.values() for word in dict.fromkeys(text.split()))
    counts = Counter(text.split())
    return np.array([np.log1p(counts[w]) * np.log((len(TEXTS) + 1) / df) for w, df in frequencies.items()])


def test_search_by_tfidf_against_a_loop(tmp_path):
    model = from_texts(tmp_path, TEXTS, vocabulary={"min_count": 2})
    found = model.search("Car, road and leaf")
    wanted = {
        n: 1 - cosine(tfidf("car road leaf"), tfidf(TEXTS[n])) for n in set(TEXTS) - {"fruit.txt", "zero.txt"}
    }
    assert {row[0]: row[1] for row in found} == pytest.approx(wanted, abs=1e-6)
    assert found.column("document") == sorted(wanted, key=wanted.get, reverse=True)
    alike = pytest.approx(1 - cosine(tfidf(TEXTS["cars.txt"]), tfidf(TEXTS["autos.txt"])), abs=1e-6)
    assert model.similar_documents("CARS", n=1) == [("autos.txt", alike, ["road", "engine", "wheel"])]
    for name, message in ("zero", "has no words"), ("txt", "Choose one"), ("cats.txt", "Did you mean 'cars"):
        with pytest.raises(dsmcore.DsmError, match=message):
            model.similar_documents(name)


def test_lsa_and_expansion_find_a_document_without_the_word(tmp_path):
    reducer = {"type": "svd", "dimensions": 2, "power": 0.5}
    model = from_texts(tmp_path, TEXTS, context="document", scalers=["log"], reducer=reducer)
    assert model.search("automobile", space="tfidf").column("document") == ["autos.txt"]
    assert model.search("automobile", space="tfidf", expand=3).column("document") == ["autos.txt", "cars.txt"]
    words = list(dict.fromkeys(" ".join(TEXTS.values()).split()))
    logs = np.log1p([[text.split().count(word) for text in TEXTS.values()] for word in words])
    u = np.linalg.svd(logs)[0][:, :2]
    wanted = {n: 1 - cosine(tfidf("automobile pear") @ u, tfidf(t) @ u) for n, t in TEXTS.items() if t}
    assert {row[0]: row[1] for row in model.search("automobile pear")} == pytest.approx(wanted, abs=1e-5)


def test_a_passage_holds_the_query(reduced):
    assert all("telegraph" in row[2].lower() for row in reduced.search("telegraph"))
    assert len(reduced.search("telegraph")) > 1


def test_an_idiom_is_less_compositional(tmp_path):
    lines = ["sun hot fire"] * 9 + ["bark dog tail"] * 9 + ["bun hot dog mustard", "bark hot cat fire"]
    model = from_texts(tmp_path, {f"{n}.txt": line for n, line in enumerate(lines)})
    idiom, own = model.compositionality("Hot dog"), np.isin(list(model.space.features), ["bun", "mustard"])
    assert idiom.occurrences == 1
    assert idiom.compositionality == pytest.approx(
        1 - cosine(own * 1.0, model["hot"] + model["dog"]), abs=1e-6
    )
    assert idiom.compositionality < model.compositionality("hot cat").compositionality
    with pytest.raises(dsmcore.DsmError, match="does not occur"):
        model.compositionality("dog hot")


def test_in_a_dense_model_a_phrase_is_the_mean_of_its_uses(tmp_path):
    lines = (
        ["sun hot fire"] * 3 + ["bark dog tail"] * 3 + ["bun hot dog mustard dog", "bark hot cat fire sun"]
    )
    texts = {f"{n}.txt": line for n, line in enumerate(lines)}
    model = from_texts(tmp_path, texts, reducer={"type": "svd", "dimensions": 4})
    tokens = " ".join(lines).split()

    def use(words, places, without):
        near = [(w, sum(21 - abs(n - p) for p in places)) for n, w in enumerate(words) if w not in without]
        found = sum(unit(model[w]) * weight / (3e-4 + tokens.count(w) / len(tokens)) for w, weight in near)
        return unit(found)

    def unit(vector):
        return vector / np.linalg.norm(vector)

    usual = np.mean([use(s.split(), [n], {w}) for s in lines for n, w in enumerate(s.split())], axis=0)
    own = use(lines[-2].split(), [1, 2], {"hot", "dog"}) - usual
    found = model.compositionality("hot dog").compositionality
    assert found == pytest.approx(1 - cosine(own, model["hot"] + model["dog"]), abs=1e-5)
    assert found < model.compositionality("hot cat").compositionality


def test_phrases_that_are_terms_or_hold_one(tmp_path):
    texts = {"a.txt": "eat a hot dog stand now", "b.txt": "a dog is hot now, eat a hot dog"}
    model = from_texts(tmp_path, texts, term={"type": "phrases", "list": ["hot dog"]})
    found = model.compositionality("hot dog")
    assert found.occurrences == 2
    assert found.compositionality == pytest.approx(1 - cosine(model["hot_dog"], model["hot"] + model["dog"]))
    own = np.isin(list(model.space.features), ["eat", "a", "now"]) * 1.0
    wanted = 1 - cosine(own, model["hot_dog"] + model["stand"])
    assert model.compositionality("hot dog stand").compositionality == pytest.approx(wanted, abs=1e-6)


TOPICS = {
    "river": ["water", "fish", "boat", "shore", "mud", "reed"],
    "money": ["loan", "cash", "debt", "rate", "coin", "fund"],
}


def planted():
    chance = random.Random(0)
    for sense in ["money"] * 30 + ["river"] * 10:
        yield sense, " ".join([*chance.sample(TOPICS[sense], 2), "bank", *chance.sample(TOPICS[sense], 2)])


@pytest.mark.parametrize("reducer", [None, {"type": "svd", "dimensions": 4}])
def test_senses_find_planted_topics(tmp_path, reducer):
    texts = {f"{sense}{n}.txt": text for n, (sense, text) in enumerate(planted())}
    found = from_texts(tmp_path, texts, scalers=["ppmi"], reducer=reducer).senses("Bank", k=2)
    assert [(share, set(words)) for _, share, words in found.senses] == [
        (0.75, set(TOPICS["money"])),
        (0.25, set(TOPICS["river"])),
    ]
    assert [line.document[:5] for line in (*found.sense_1, *found.sense_2)] == ["money"] * 3 + ["river"] * 3


def test_purity_beside_the_most_frequent_sense(tmp_path):
    model = from_matrix(np.repeat(np.eye(2), 6, axis=0), [*TOPICS["river"], *TOPICS["money"]])
    rows = [f"{sense},bank,{text}" for sense, text in planted()] + ["money,bank,boat on the water"] * 10
    (file := tmp_path / "senses.csv").write_text("\n".join(["Sense,Word,Text", *rows]))
    assert model.sense_purity(file)[0][:5] == ("bank", 50, 2, 0.8, 0.8)
    file.write_text("\n".join(["Sense,Word,Text", *rows[:40]]))
    assert model.sense_purity(file)[0][:5] == ("bank", 40, 2, 1.0, 0.75)


def test_senses_beat_random_clusters_on_semcor(demo, data):
    _, sentences, _, purity, baseline, chance = demo.sense_purity(data / "wordspace/SemCorWSD.tsv")[-1]
    assert (sentences, baseline) == (647, pytest.approx(345 / 647))
    assert purity > chance + 0.04
