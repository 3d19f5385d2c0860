"""What `words` takes for a word, and for the same word."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker

import dsmcore
from dsmcore import DsmError
from dsmcore.manage.rebuild import compare_with_rebuilt
from dsmcore.model import stored_model
from dsmcore.spec.stages import make_stage
from dsmcore.stages import Document, Spelling
from dsmcore_builtin.shared.terms.boundaries import split_text
from dsmcore_builtin.shared.terms.texts import split_words
from dsmcore_builtin.stages.tokenizers.words import Words
from support.viewing import labels, terms, units


def read(*texts, **settings):
    stage = make_stage("tokenizer", {"type": "words", **settings})
    return stage.tokenize([Document(str(i), text) for i, text in enumerate(texts)])


def counted(text, language=None):
    found = Words(language=language).spelling.terms(labels(read(text, language=language), "form"))
    return " ".join(filter(None, found))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't don’t donʼt don´t don&#39;t don&amp;rsquo;t", " ".join(["don't"] * 6)),
        ("gov\xadernment ﬁeld _very_ ſo ＡＢＣ Auf\u200clage", "government field very so abc auflage"),
        ("well\u2011known snake_case this--that", "well-known snake_case this that"),
        ("1,000,000, 3.14. 1\u202f000 5\xa010", "1,000,000 3.14 1000 5 10"),
        ('col·lecció צה״ל צה"ל می\u200cخواهم', "col·lecció צה״ל צה״ל می\u200cخواهم"),
        ("L’usine d'usine dell'arte aujourd'hui O'Brien", "l' usine d' usine dell' arte aujourd'hui o'brien"),
        ("end.Then are:Peace said.I Ph.D Lehrer:innen", "end then are peace said i ph.d lehrer:innen"),
        ("U.S's 3.5's 9:15, x_1/y", "u.s's 3.5 s 9 15 x_1 y"),
        ("İnsan insan", "insan insan"),
        ("(https://t.co/ab12), #vote @name &amp; me@x.org", "https://t.co/ab12 #vote @name me@x.org"),
        ("caf&eacute; a&nbsp;b R&D; and/or", "café a b r d and or"),
        ("我们喜欢音乐。私は学生です ภาษาไทย", "我们 喜欢 音乐 私 は 学生 です ภาษา ไทย"),
        ("har-\nbour Harbour well-\r\nknown well-known", "harbour harbour well-known well-known"),
        (
            "exam-\nple anti-\nFrench pre-\nand gov\xad\nern one-\n\ntwo",
            "example anti-french pre and govern one two",
        ),
        ("self-\nmade self-made fast-\ngrowing", "self-made self-made fast-growing"),
    ],
)
def test_terms(text, expected):
    assert counted(text) == expected


@settings(max_examples=300)
@given(st.text("ab1 .,;'’·\"é\u0301\xadאב(", max_size=30))
def test_words_are_those_of_icu_where_no_rule_is_changed(text):
    def words(tokens):
        return [token for token in tokens if any(map(str.isalnum, token))]

    text = text.replace("\xad", "\xada").replace("\u0301", "a\u0301")
    assert words(labels(read(text), "form")) == words(WordBreaker(text, "root"))


@settings(max_examples=300)
@given(st.lists(st.text("aLls1_ '’-.,:/&#;@\"é\u0301猫😀", max_size=30), min_size=1, max_size=3))
def test_the_scanner_agrees_with_the_rules_and_keeps_the_text(texts):
    texts = [text.replace("\u0301", "a\u0301") for text in texts]
    corpus = read(*texts)
    assert units(corpus, "document") == [" ".join(split_text(text)) for text in texts]
    assert corpus.text(0, len(corpus)).split() == " ".join(texts).split()


def test_only_its_own_document_decides_a_broken_word():
    texts = "re-\nform re-form", "re-\nform reform end-\n", "next"
    assert units(read(*texts), "document") == ["re-form re-form", "re- form reform end -", "next"]


def test_a_text_that_seldom_ends_a_line_with_a_hyphen_divides_no_words():
    assert counted("a line\n" * 30 + "long-\nterm").endswith(" long-term")


def test_any_spelling_finds_a_word_and_lines_are_as_written(write):
    model = dsmcore.build(
        {}, write("a.txt", "I don’t see the har-\nbour ﬁeld. You don't see a harbour field.")
    )
    assert model.kwic("DON´T").column("word") == ["don’t", "don't"]
    assert model.kwic("harbour").column("word") == ["har- bour", "harbour"]


def test_the_language_gives_casing_abbreviations_stop_words_and_stems(write):
    assert (counted("Işık ışık İl", "tr"), counted("Işık")) == ("ışık ışık il", "işık")
    assert len(units(read("Am 3. Mai kam z. B. Regen. Dann kam Sonne.", language="de"), "sentence")) == 2
    assert len(units(read("See No. 5. No. It is I. Go", language="en"), "sentence")) == 4
    spec = {"tokenizer": {"language": "de"}, "term": "stem", "vocabulary": {"stop_words": True}}
    model = dsmcore.build(spec, write("a.txt", "Die Häuser und das Haus der Katzen"))
    assert (set(model.terms), "Häusern" in model) == ({"haus", "katz"}, True)
    with pytest.raises(DsmError, match="ISO 639-1"):
        read("a", language="german")


@pytest.mark.parametrize(
    ("listed", "kept"),
    [
        ("german", "hund katze de"),
        ("de", "hund katze de"),
        (["german", "hund"], "katze de"),
        (["de", "hund"], "der und katze"),
    ],
)
def test_stop_words_by_language(write, listed, kept):
    model = dsmcore.build({"vocabulary": {"stop_words": listed}}, write("a.txt", "Der Hund und Katze de"))
    assert set(model.terms) == set(kept.split())


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("fr", "L’état et la valeur qu'il a du travail", "état valeur travail"),
        ("es", "El sentido de los Estados y su trabajo", "sentido estados trabajo"),
        ("it", "Il governo dell'anno e la vita", "governo anno vita"),
        ("ru", "Его жизнь и время", "жизнь время"),
        ("tr", "Şu insan için nasıl Işık", "insan ışık"),
    ],
)
def test_ready_stop_lists_leave_content_words(write, language, text, kept):
    spec = {"tokenizer": {"language": language}, "vocabulary": {"stop_words": True}}
    assert set(dsmcore.build(spec, write("a.txt", text)).terms) == set(kept.split())


def test_a_language_with_no_stop_list_is_refused(write):
    with pytest.raises(DsmError, match="no stop list for 'greek'"):
        dsmcore.build({"vocabulary": {"stop_words": "greek"}}, write("a.txt", "a b"))


@pytest.mark.parametrize("pattern", ["X don't Y", "X DON’T Y", "X [form=don´t] Y", "X d'un Y", "X ﬁnd Y"])
def test_a_pattern_matches_any_spelling(write, pattern):
    text = "Cats don’t bark. Cows don't fly. Cats d’un bark. Cows d'un fly. Cats ﬁnd bark. Cows find fly."
    context = {"type": "pattern", "patterns": [pattern], "targets": "pairs"}
    assert set(dsmcore.build({"context": context}, write("a.txt", text)).terms) == {"cats bark", "cows fly"}


def test_listed_phrases_are_split_like_the_text(write):
    spec = {"term": {"type": "phrases", "list": ["U.S. Army", "chef d’usine"]}}
    model = dsmcore.build(spec, write("a.txt", "the U.S. Army, le chef d'usine"))
    assert terms(model.corpus) == ["the", "u.s_army", "le", "chef_d'_usine"]


def test_a_model_with_the_first_spelling_finds_its_own_terms(write, monkeypatch):
    path, pattern = write("a.txt", "I don’t see l'usine in the ﬁeld 3.14"), r"\w+(?:['’-]\w+)*|\S"
    with monkeypatch.context() as patch:
        patch.setattr(Words, "spelling", Spelling(lowercase=True, punctuation=False))
        patch.setattr(
            Words, "tokenize", make_stage("tokenizer", {"type": "regex", "pattern": pattern}).tokenize
        )
        model = dsmcore.build({}, path)
    assert ("Don’t" in model, "don't" in model) == (True, False)
    assert split_words(model, "Don’t L'usine, ﬁeld 3.14", model.terms) == [
        "don’t",
        "l'usine",
        "ﬁeld",
        "3",
        "14",
    ]


def test_the_first_version_is_explained(write, tmp_path):
    with pytest.raises(DsmError, match=r"words@2 follows Unicode.* Write words@2"):
        make_stage("tokenizer", "words@1")
    store = shutil.copytree(Path(__file__).parents[3] / "frame/store/version1/store", tmp_path / "released")
    text = "The dog bites the cat. The cat bites the 猫. The dog sees the café. The cat sees the dog.\n"
    (corpus := tmp_path / "pets.txt").write_bytes(text.encode())
    same, table = compare_with_rebuilt([stored_model("pets@1", store)], corpus)
    assert same  # Both versions split this text alike.
    assert "words@1 -> words@2" in table.column("outcome")[-1]


@given(
    st.lists(st.text("aZ1'’.,-`& İﬁéΣĳʼşe\u0301", max_size=6)), st.booleans(), st.booleans(), st.booleans()
)
def test_spelling_many_tokens_equals_spelling_each(tokens, lowercase, punctuation, typography):
    spelling = Spelling(lowercase, punctuation, typography)
    assert spelling.terms(tokens) == list(map(spelling.term, tokens))
