"""What a token counts as."""

import math
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.data.corpus import Corpus
from dsmcore.model import lookup
from dsmcore.spec.stages import make_stage
from support.viewing import TREEBANK, labels, terms, units


@pytest.fixture
def parsed(write):
    def build(term):
        corpus = {"format": "conllu", "attributes": ["Sense"]}
        spec = {"corpus": corpus, "tokenizer": {"lowercase": True}, "term": term}
        return dsmcore.build(spec, write("a.conllu", TREEBANK))

    return build


@pytest.fixture
def raw(write):
    return lambda text, term: dsmcore.build({"term": term}, write("a.txt", text))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("form", "dogs do n't light fires new york sleeps the lights shine"),
        ("lemma", "dog do not light fire new york sleeps the light shine"),
        (["lemma", "stem"], "dog do not light fire new york sleep the light shine"),
        ("lemma-pos", "dog_N do_V not_PART light_V fire_N new_N york_N sleeps_V the_DET light_N shine_V"),
        ({"type": "column", "column": "Sense", "missing": "skip"}, "dog.1 fire.2"),
        ({"type": "column", "column": "Sense"}, "dog.1 do n't light fire.2 new york sleeps the lights shine"),
        ({"type": "column", "column": "Sense", "attach": True, "missing": "skip"}, "dogs_dog.1 fires_fire.2"),
        ({"type": "column", "column": "Sense", "split": ".", "missing": "skip"}, "dog 1 fire 2"),
    ],
)
def test_terms_of_a_treebank(parsed, term, expected):
    assert " ".join(terms(parsed(term).corpus)) == expected


def test_queries_are_spelled_with_their_tag(parsed):
    model = parsed({"type": "lemma-pos", "rename": {"PROPN": "name"}})
    rows = {lookup(model).find(word) for word in ["light_N", "Light_n", "light-n", "light_NOUN"]}
    assert [model.terms[row] for row in rows] == ["light_N"]
    assert "York_name" in model
    with pytest.raises(DsmError, match="light_V"):
        lookup(model).row("light")
    assert "light_verb" in parsed({"type": "lemma-pos", "tags": "full"})


def test_a_typed_word_is_not_taken_for_another_words_stem(raw):
    model = raw("an animal and the animals are animalic", "stem")
    assert terms(model.corpus)[1::3] == ["anim", "anim"] and terms(model.corpus)[-1] == "animal"
    assert lookup(model).term("animal") == "anim"
    assert model.kwic("animal").total == model.frequencies("animal").column("count")[0] == 2
    assert model.kwic("the", "animal").total == 2
    assert model.kwic("animalic").total == 1
    assert [lookup(model).row(term) for term in model] == list(range(len(model)))


def test_stems_and_their_queries(raw):
    model = raw("Connected connections, the nation’s connecting", "stem")
    assert terms(model.corpus) == ["connect", "connect", "the", "nation", "connect"]
    assert model.terms[lookup(model).row("Connects")] == "connect"
    assert terms(raw("Häuser Hauses", {"type": "stem", "language": "German"}).corpus) == ["haus", "haus"]


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ({"type": "stem", "language": "englsh"}, "Did you mean 'english'"),
        ({"type": "characters", "size": [0]}, "from 1 to 20"),
        ({"type": "phrases", "list": ["a b"], "threshold": 0.2}, "not scored"),
        ({"type": "phrases", "threshold": 10}, "from -1 to 1"),
        ({"type": "phrases", "list": ["a " * 60]}, "at most 50 words"),
        ({"type": "column", "column": "sentence"}, "no column of labels"),
    ],
)
def test_senseless_settings(raw, term, message):
    with pytest.raises(DsmError, match=message):
        raw("a b", term)


def test_character_grams_keep_the_text_and_its_units(raw):
    corpus = raw("Dog, a. किताब", "characters").corpus
    assert terms(corpus) == ["<do", "dog", "og>", "<a>", "<किता", "किताब", "ताब>"]
    assert corpus.text(0, len(corpus)) == "Dog, a. किताब "
    assert [sentence.split() for sentence in units(corpus, "sentence")] == [["Dog", ",", "a", "."], ["किताब"]]
    grams = {"type": "characters", "size": [1, 2], "marks": False}
    assert terms(raw("我喜欢", grams).corpus) == ["我", "喜", "喜欢", "欢"]


def test_pieces_depend_on_their_words_head(parsed):
    corpus = parsed({"type": "characters", "size": 4, "marks": False}).corpus
    forms, pieces = labels(corpus), labels(corpus, "term")
    heads = {piece: forms[i + corpus.heads[i]] for i, piece in enumerate(pieces) if corpus.heads[i]}
    assert (heads["ires"], heads["york"], heads["ghts"]) == ("light", "sleeps", "shine")


def test_listed_phrases_keep_their_text_and_stop_at_punctuation(raw, write):
    text = "The New York Times likes New York. New, York and St. Louis are new. York is old."
    listed = write("list.txt", "\ufeffNew York\r\n\r\nnew_york_times\r\nSt. Louis\r\nLos Angeles\r\n")
    with pytest.warns(DsmWarning, match="1 of the listed phrases never occur.*Los Angeles"):
        model = raw(text, {"type": "phrases", "list": listed})
    expected = "the new_york_times likes new_york new york and st_louis are new york is old"
    assert " ".join(terms(model.corpus)) == expected
    assert model.corpus.text(0, len(model.corpus)).strip() == text
    assert [model.terms[lookup(model).row(word)] for word in ("New York", "St. Louis")] == [
        "new_york",
        "st_louis",
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_phrases_combine_with_stems(raw, order):
    model = raw("the United States agreed", ["stem", {"type": "phrases", "list": ["United States"]}][::order])
    assert model.terms[lookup(model).row("United States")] == terms(model.corpus)[1]
    assert len(model) == 3


def test_the_syntactic_head_bears_a_phrase(parsed):
    model = parsed(["lemma-pos", {"type": "phrases", "list": ["new york"]}])
    assert labels(model.corpus, "term")[6:9] == ["", "new_N_york_N", "sleeps_V"]
    assert "New_n York_n" in model


def test_lemmas_after_phrases_would_undo_them(parsed):
    with pytest.raises(DsmError, match="before `phrases`"):
        parsed([{"type": "phrases", "list": ["new york"]}, "lemma"])


def joined(sentences, phrases):
    for words in sentences:
        place, result = 0, []
        while place < len(words):
            length = max((len(p) for p in phrases if tuple(words[place : place + len(p)]) == p), default=1)
            result.append("_".join(words[place : place + length]))
            place += length
        yield result


WORDS = st.sampled_from("abc")
SENTENCES = st.lists(st.lists(WORDS, min_size=2, max_size=12), min_size=1, max_size=6)


@pytest.mark.filterwarnings("ignore::dsmcore.DsmWarning")
@given(SENTENCES, st.lists(st.lists(st.sampled_from("abcd"), min_size=2, max_size=4).map(tuple), max_size=5))
def test_listed_phrases_against_a_plain_loop(sentences, phrases):
    stage = make_stage("term", {"type": "phrases", "list": [" ".join(words) for words in phrases]})
    assert terms(stage.apply(Corpus.of_tokens(sentences))) == [
        t for s in joined(sentences, phrases) for t in s
    ]


@pytest.mark.filterwarnings("ignore::dsmcore.DsmWarning")
@given(SENTENCES, st.sampled_from(["npmi", "pmi"]), st.sampled_from([-0.11, 0.13, 0.41]))
def test_two_passes_of_scored_phrases_against_a_plain_loop(sentences, score, threshold):
    stage = make_stage("term", {"type": "phrases", "measure": score, "threshold": threshold, "min_count": 2})
    corpus = Corpus.of_tokens(sentences)
    for _ in range(2):
        words = Counter(word for sentence in sentences for word in sentence)
        pairs, size = Counter(pair for sentence in sentences for pair in pairwise(sentence)), words.total()
        scores = {(a, b): math.log2(size * n / words[a] / words[b]) for (a, b), n in pairs.items() if n >= 2}
        if score == "npmi":
            scores = {pair: pmi / math.log2(size / pairs[pair]) for pair, pmi in scores.items()}
        sentences = list(joined(sentences, [pair for pair in scores if scores[pair] >= threshold]))
        corpus = stage.apply(corpus)
        assert terms(corpus) == [word for sentence in sentences for word in sentence]


def test_real_phrases_are_found(demo):
    found = set(make_stage("term", "phrases").apply(demo.corpus).terms.labels)
    assert {"united_states", "great_britain", "supreme_court"} <= found
    assert not {"of_the", "in_the"} & found
