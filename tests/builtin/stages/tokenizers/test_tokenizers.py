"""The tokenizers against plain regular expressions, and against spaCy itself."""

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import dsmcore
from dsmcore import DsmError
from dsmcore._base.runtime import Observer
from dsmcore.data.document import Document
from dsmcore.model import stored_model
from dsmcore.spec.stages import make_stage
from dsmcore_builtin.stages.tokenizers import pattern
from support.viewing import TREEBANK, labels, terms, units

WORD = r"\w+(?:['’-]\w+)*"
CHARACTERS = st.sampled_from("aB1_ \n\t'’-.\"é\u0301猫😀\xa0") | st.characters(
    min_codepoint=32, codec="utf-8"
)
TEXTS = st.lists(st.text(CHARACTERS, max_size=40), min_size=1, max_size=4)


def tokenize(stage, *texts):
    return make_stage("tokenizer", stage).tokenize([Document(str(i), t) for i, t in enumerate(texts)])


@pytest.mark.parametrize(
    ("stage", "token"),
    [("whitespace", r"\S+"), ({"type": "regex", "pattern": WORD}, rf"{WORD}|\S")],
)
@settings(max_examples=150)
@given(texts=TEXTS)
def test_tokens_equal_a_plain_regex(stage, token, texts):
    corpus = tokenize(stage, *texts)
    assert units(corpus, "document") == [" ".join(regex.findall(token, text)) for text in texts]
    assert corpus.text(0, len(corpus)).strip() == regex.sub(r"\s+", " ", " ".join(texts)).strip()


def test_more_spellings_than_the_first_hash_table_holds():
    words = [f"w{number}" for number in range(140_000)] * 2
    form = tokenize("words", " ".join(words)).layers["form"]
    assert (list(form.labels.take(form.ids)), len(form.labels)) == (words, 140_000)


def test_marks_stay_in_their_words_and_accents_have_one_spelling(write):
    model = dsmcore.build({}, write("a.txt", "किताब पानी Cafe\u0301 café"))
    assert terms(model.corpus) == ["किताब", "पानी", "café", "café"]
    assert "CAFE\u0301" in model


@pytest.mark.parametrize(("stage", "dotted"), [("words", "3.5 , e.g"), ("regex", "3 . 5 , e . g")])
def test_sentences_and_paragraphs(stage, dotted):
    corpus = tokenize(stage, 'Dr. J. Doe paid 3.5, e.g. now. "Why?" he\nsaid\n \n好。好', "", "End")
    assert units(corpus, "sentence") == [
        f"Dr . J . Doe paid {dotted} . now .", '" Why ? "', "he said", "好 。", "好", "End",
    ]  # fmt: skip
    assert len(units(corpus, "paragraph")) == 3
    assert units(tokenize({"type": stage, "sentences": "line"}, "a. b\nc"), "sentence") == ["a . b", "c"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pattern": "[a-z]+"}, ["the", "nd", "tag", "cat"]),
        ({"pattern": "[A-Z][a-z]*", "lowercase": False}, ["The", "Cat"]),
        ({"pattern": r"#(\w+)|\p{Han}|:\)|x*"}, ["#tag", "猫", "狗", ":)"]),
    ],
)
def test_only_matches_are_terms(write, settings, expected):
    path = write("a.txt", "The 2nd #tag, 猫狗 Cat :)")
    corpus = dsmcore.build({"tokenizer": {"type": "regex", **settings}}, path).corpus
    assert terms(corpus) == expected
    assert corpus.text(0, len(corpus)).strip() == path.read_text("utf-8")


def test_faulty_and_endless_patterns(monkeypatch):
    with pytest.raises(DsmError, match="not a regular expression"):
        tokenize({"type": "regex", "pattern": "(a"}, "a")
    monkeypatch.setattr(pattern, "MAX_SECONDS", 0.05)
    with pytest.raises(DsmError, match="takes too long"):
        tokenize({"type": "regex", "pattern": r"(a|aa)+\1b"}, "a" * 80 + "cb")


def test_spacy_annotations_are_the_pipelines_own(english):
    import spacy

    text = "The dogs bit a man. He ran away quickly."
    doc, corpus = (
        spacy.load(english)(text),
        tokenize("spacy", "", text.replace(" a ", "\n  a ") + "\n\nYes.", " "),
    )
    for layer, attribute in {"form": "text", "lemma": "lemma_", "pos": "pos_", "tag": "tag_"}.items():
        assert labels(corpus, layer)[:-2] == [getattr(token, attribute) for token in doc]
    assert labels(corpus, "relation")[:5] == ["det", "nsubj", "root", "det", "dobj"]
    assert corpus.heads[:-2].tolist() == [token.head.i - token.i for token in doc]
    assert [len(units(corpus, unit)) for unit in ("sentence", "paragraph", "document")] == [3, 2, 3]
    assert corpus.text(0, len(corpus)) == f"{text} Yes. "


class Watcher(Observer):
    def __init__(self):
        self.shares = []

    def advanced(self, done, total):
        self.shares.append(done / total)


def test_spacy_builds_in_batches_with_progress(english, write, monkeypatch):
    watcher, spec = Watcher(), {"tokenizer": {"type": "spacy", "parse": False}, "term": "lemma-pos"}
    monkeypatch.setattr(type(make_stage("tokenizer", "spacy")), "batch_characters", 20)
    path = write("a.txt", "The dogs bit a man.\nThe dog sleeps. It snores.\nMen have dogs too, he said.\n")
    model = dsmcore.build({**spec, "corpus": {"document": "line"}}, path, observer=watcher)
    assert terms(model.corpus).count("dog_N") == 3
    assert (model.corpus.heads, len(units(model.corpus, "sentence"))) == (None, 4)
    assert 0 < watcher.shares[0] < max(watcher.shares) == 1
    assert make_stage("tokenizer", "spacy").environment()["pipeline"].startswith("en_core_web_sm 3.")


def test_one_long_file_shows_progress_too(english, write):
    watcher, spec = Watcher(), {"tokenizer": {"type": "spacy", "model": "blank:en"}}
    dsmcore.build(spec, write("a.txt", "One two.\n\n" * 10), observer=watcher)
    assert any(0.3 < share < 0.7 for share in watcher.shares[:10])


def test_a_pipelines_content_enters_the_id_and_its_place_does_not(english, write, tmp_path):
    import spacy

    def built(folder):
        return dsmcore.build({"tokenizer": {"type": "spacy", "model": str(folder)}}, path)

    nlp, path = spacy.blank("en"), write("a.txt", "gimme that")
    nlp.to_disk(tmp_path / "pipeline")
    before = built(tmp_path / "pipeline")
    assert str(tmp_path) not in str(stored_model(before).record["steps"])
    folder = (tmp_path / "pipeline").rename(tmp_path / "moved")
    assert built(folder).id == before.id
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    nlp.to_disk(folder)
    assert ("gimme" in before.terms, "gim" in built(folder).terms) == (True, True)


def test_spacy_takes_a_paragraph_past_its_own_limit(english):
    text = "Long " + "w" * 25_000 + (" " + "x" * 60) * 17_000 + ". End"
    corpus = tokenize({"type": "spacy", "model": "blank:en"}, text)
    assert (corpus.text(0, len(corpus)).strip(), corpus.annotations & {"lemma", "head"}) == (text, set())


def test_a_missing_pipeline_matters_only_to_raw_text(english, write):
    spec = {"tokenizer": {"type": "spacy", "model": "xx_absent"}}
    with pytest.raises(DsmError, match="python -m spacy download xx_absent"):
        dsmcore.build(spec, write("a.txt", "a b"))
    assert (
        "dogs" in dsmcore.build({**spec, "corpus": {"format": "conllu"}}, write("a.conllu", TREEBANK)).terms
    )
