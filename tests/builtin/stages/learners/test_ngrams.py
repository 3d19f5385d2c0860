import json
import math
from collections import Counter
from itertools import product

import arpa
import numpy as np
import pytest
from nltk import everygrams, lm

import dsmcore
from support.texts import learned, zipfian

LUCY = "I have a dog whose name is Lucy I have two cats they like playing with Lucy"
TEXT, HELD_OUT = zipfian(60), zipfian(8, words=14, seed=1)


def ngram(text=TEXT, vocabulary=None, **settings):
    return learned(text, {"type": "ngram", **settings}, vocabulary=vocabulary)


def chances(model, words):
    return model.probability(" ".join(words)).words.column("probability")


class Plain:
    """Chen and Goodman's interpolated Kneser-Ney, and add-k, over dictionaries."""

    def __init__(self, sentences, order, smoothing, least):
        seen = Counter(word for sentence in sentences for word in sentence)
        self.outcomes = [word for word in seen if seen[word] >= least] + ["<unk>", "</s>"]
        self.order, self.smoothing = order, smoothing
        self.counts = Counter(g for s in sentences for g in everygrams(self.padded(s), max_len=order))

    def padded(self, words):
        return ["<s>", *(word if word in self.outcomes else "<unk>" for word in words), "</s>"]

    def count(self, gram):
        if self.smoothing != "kneser-ney" or len(gram) == self.order or gram[0] == "<s>":
            return self.counts[gram]
        return sum((before, *gram) in self.counts for before in ["<s>", *self.outcomes])

    def chance(self, word, history):
        counts = {each: self.count((*history, each)) for each in self.outcomes}
        total = sum(counts.values())
        if self.smoothing == "add-k":
            return (counts[word] + 0.3) / (total + 0.3 * len(self.outcomes))
        lower = self.chance(word, history[1:]) if history else 1 / len(self.outcomes)
        discount = 0.75 * (self.smoothing == "kneser-ney")
        spared = discount * sum(map(bool, counts.values()))
        return (max(counts[word] - discount, 0) + spared * lower) / total if total else lower

    def sentence(self, words):
        padded = self.padded(words)
        return [
            self.chance(w, tuple(padded[max(0, i - self.order + 1) : i])) for i, w in enumerate(padded) if i
        ]


def test_the_textbook_example():
    def model(order):
        return ngram([LUCY], order=order, smoothing="none", marks=False)

    assert model(1).probability("Lucy").probability == pytest.approx(2 / 17)
    assert model(2).next_words("I") == [("have", 1)]
    assert dict(model(2).next_words("have")) == {"a": 0.5, "two": 0.5}
    assert dict(model(3).next_words("I have"))["a"] == 0.5


@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k", "none"])
@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
def test_against_a_plain_loop_and_sums_to_one(order, smoothing):
    model = ngram(vocabulary={"min_count": 10}, order=order, smoothing=smoothing, k=0.3)
    plain = Plain(TEXT, order, smoothing, 10)
    for words in HELD_OUT + TEXT[:3]:
        assert chances(model, words) == pytest.approx(plain.sentence(words))
        for end, start in product(range(len(words) + 1), (True, False)):
            following = model.next_words(" ".join(words[:end]), n=99, start=start)
            assert sum(following.column("probability")) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "peer", "error"),
    [
        ({"smoothing": "none"}, lambda: lm.MLE(3), 0),
        ({"smoothing": "add-k", "k": 0.2}, lambda: lm.Lidstone(0.2, 3), 0),
        # NLTK keeps nothing back for an unknown word, which moves a probability by less than this.
        ({}, lambda: lm.KneserNeyInterpolated(3, 0.75), 1e-3),
    ],
)
def test_against_nltk(settings, peer, error):
    words, theirs = [word for sentence in zipfian(300) for word in sentence], peer()
    theirs.fit([everygrams(words, max_len=3)], words)
    expected = [theirs.score(words[i], words[i - 2 : i]) for i in range(2, 200)]
    assert chances(ngram([words], marks=False, **settings), words[:200])[2:] == pytest.approx(
        expected, abs=error + 1e-12
    )


@pytest.mark.parametrize(
    ("order", "smoothing"), [(1, "kneser-ney"), (3, "kneser-ney"), (5, "kneser-ney"), (3, "add-k")]
)
def test_an_arpa_reader_gives_the_same_probabilities(order, smoothing, tmp_path):
    model = ngram(vocabulary={"min_count": 10}, order=order, smoothing=smoothing)
    model.export(tmp_path / "m.arpa")
    [theirs] = arpa.loadf(tmp_path / "m.arpa")
    for words in HELD_OUT:
        padded = ["<s>", *words, "</s>"]
        found = [theirs.p(tuple(padded[max(0, end - order) : end])) for end in range(2, len(padded) + 1)]
        assert found == pytest.approx(chances(model, words), rel=1e-5)


@pytest.fixture
def held_out(tmp_path):
    (tmp_path / "held.txt").write_text("\n".join(map(" ".join, HELD_OUT)))
    return tmp_path / "held.txt"


def test_perplexity_under_each_rule(held_out, dsm):
    model, plain = ngram(), Plain(TEXT, 3, "kneser-ney", 1)
    scored = [pair for s in HELD_OUT for pair in zip(plain.padded(s)[1:], plain.sentence(s), strict=True)]
    assert (unknown := sum(word == "<unk>" for word, _ in scored))
    for rule in "score", "skip":
        logs = [math.log(p) for word, p in scored if rule == "score" or word != "<unk>"]
        found = json.loads(dsm("perplexity", model.name, held_out, "--missing", rule, "--json").stdout)
        assert found["perplexity"] == pytest.approx(math.exp(-np.mean(logs)))
        assert (found["scored"], found["missing_words"], found["missing"]) == (len(logs), unknown, rule)
    assert ngram(smoothing="none").perplexity(held_out).perplexity == math.inf


def test_the_tuned_k_beats_its_neighbours(held_out):
    tuned = ngram(order=2).tune_k(held_out)
    lower, own, higher = (
        ngram(order=2, smoothing="add-k", k=tuned.k * factor).perplexity(held_out).perplexity
        for factor in (0.8, 1, 1.25)
    )
    assert tuned.perplexity == pytest.approx(own) and own < min(lower, higher)


@pytest.mark.parametrize(
    ("name", "corpus", "text"),
    [
        ("a.txt", {"document": "line"}, "a b\nb a\n"),
        ("a.csv", {"format": "csv"}, "id,text\n1,a b\n2,b a\n"),
        ("a.vrt", {"format": "vertical", "columns": ["form"]}, "<s>\na\nb\n</s>\n<s>\nb\na\n</s>\n"),
    ],
)
def test_held_out_text_is_read_as_the_corpus_was(name, corpus, text, tmp_path):
    (tmp_path / name).write_text(text)
    model = dsmcore.build(
        {"corpus": corpus, "learner": {"type": "ngram", "smoothing": "none"}}, tmp_path / name
    )
    assert model.perplexity(tmp_path / name).perplexity == pytest.approx(2 ** (1 / 3))  # One choice of two.


def test_draws_are_seeded_and_follow_the_model():
    model = ngram(["a b"] * 3 + ["a c d"], smoothing="none")
    drawn = model.generate(n=400, seed=5)
    assert drawn == model.generate(n=400, seed=5) != model.generate(n=400, seed=6)
    counts = Counter(drawn.column("sentence"))
    assert counts.keys() == {"a b", "a c d"} and counts["a b"] == pytest.approx(300, abs=30)
    assert model.generate("a c", n=1) == [("a c d",)]


def test_a_full_stop_or_the_mark_starts_a_sentence(tmp_path):
    (tmp_path / "a.txt").write_text("We won the war. We like the war films.")
    model = dsmcore.build({"learner": {"type": "ngram", "smoothing": "none"}}, tmp_path / "a.txt")
    assert dict(model.next_words("the war")) == {"</s>": 0.5, "films": 0.5}
    assert model.next_words("the war.") == model.next_words("<s>") == model.next_words() == [("we", 1)]


def test_a_model_of_token_lists_takes_a_line_for_a_sentence():
    model = dsmcore.build("ngram", [["a", "b"]] * 5)
    assert model.probability("A b\na b").words.column("term") == ["a", "b", "</s>"] * 2


@pytest.mark.parametrize(
    ("term", "terms"),
    [
        ({"type": "phrases", "list": ["united states"]}, "the experimental united_states experiment"),
        ("stem", "the experiment unit state experi"),
        (["stem", {"type": "phrases", "list": ["united states"]}], "the experiment unit_state experi"),
    ],
)
def test_a_query_has_the_terms_that_the_corpus_had(term, terms, tmp_path):
    (tmp_path / "a.txt").write_text((sentence := "The experimental United States experiment. ") * 2)
    model = dsmcore.build("ngram", tmp_path / "a.txt", overrides={"term": term, "learner.smoothing": "none"})
    assert model.probability(sentence).words == [(word, 1) for word in (*terms.split(), "</s>")]


def test_plain_text_is_spelled_as_an_annotated_corpus_was(tmp_path):
    (tmp_path / "a.vrt").write_text("<s>\nDogs\tN\tdog\nbark\tV\tbark\n.\tP\t.\n</s>\n" * 2)
    corpus = {"format": "vertical", "columns": ["form", "pos", "lemma"]}
    model = dsmcore.build({"extends": "ngram", "corpus": corpus, "term": "lemma-pos"}, tmp_path / "a.vrt")
    assert model.probability("Dog_N bark_v .").words.column("term") == ["dog_N", "bark_V", "</s>"]


def test_a_history_of_characters(tmp_path):
    (tmp_path / "a.txt").write_text("The the that.")
    term, learner = {"type": "characters", "size": 1}, {"type": "ngram", "smoothing": "none"}
    model = dsmcore.build({"extends": "ngram", "term": term, "learner": learner}, tmp_path / "a.txt")
    assert model.next_words("th", n=1) == [("e", pytest.approx(2 / 3))]
