"""What lies outside dsmcore enters an id where it can change the result, and nowhere else."""

import unicodedata

import numpy as np
import pytest
import Stemmer

import dsmcore
from dsmcore.model import lookup, stored_model
from dsmcore.stages import content_digest, environment
from dsmcore_builtin.shared.terms import boundaries
from support.shelf import SPEC, build

TEXT = "The university is universal. A state university has organs. Organize the universe of Los Angeles."


@pytest.fixture
def upgrade(monkeypatch):
    """Makes a library report another version."""

    def to_next(library):
        before = environment._version
        monkeypatch.setattr(environment, "_version", lambda name: "99" if name == library else before(name))

    return to_next


@pytest.fixture
def other_stemmer(monkeypatch, upgrade):
    """Installs a stemmer that cuts less off some words, as Snowball 3 does with `university`."""

    class Other:
        def __init__(self, *settings):
            self.real = real(*settings)

        def stemWord(self, word):
            return word[:9] if word.startswith("universit") else self.real.stemWord(word).upper()

    def install():
        upgrade("PyStemmer")
        monkeypatch.setattr(Stemmer, "Stemmer", Other)

    real = Stemmer.Stemmer
    return install


@pytest.mark.parametrize(
    ("change", "library"),
    [
        ("term=stem", "PyStemmer"),
        ("term=characters", "regex"),
        ("tokenizer=regex", "regex"),
        ("tokenizer={type: spacy, model: 'blank:en'}", "spacy"),
        ("tokenizer={type: spacy, model: 'blank:zh'}", "jieba"),
        *((f"reducer={name}", "scikit-learn") for name in ("ica", "nmf", "lda", "isomap")),
    ],
)
def test_a_library_enters_only_the_ids_of_the_models_that_use_it(texts, upgrade, change, library):
    def ids():
        return [dsmcore.dry_run(SPEC, texts, overrides=["scalers=[]", *more]).id for more in ([], [change])]

    plain, using = ids()
    upgrade(library)
    assert (ids()[0] == plain, ids()[1] == using) == (True, False)


@pytest.mark.parametrize("spec", ["beagle", "plsa"])
def test_other_random_numbers_give_another_id(texts, monkeypatch, spec):
    before = dsmcore.dry_run(spec, texts).id
    monkeypatch.setattr(np.random, "default_rng", lambda seed: np.random.Generator(np.random.Philox(seed)))
    assert dsmcore.dry_run(spec, texts).id != before


def test_other_unicode_tables_give_another_id(texts, monkeypatch):
    ids = {dsmcore.dry_run(SPEC, texts).id}
    monkeypatch.setattr(unicodedata, "unidata_version", "99.0.0")
    ids.add(dsmcore.dry_run(SPEC, texts).id)
    monkeypatch.setattr(boundaries, "every_character", lambda: "a few")
    monkeypatch.setattr(boundaries, "_members", boundaries._members.__wrapped__)
    ids.add(dsmcore.dry_run(SPEC, texts).id)
    monkeypatch.setattr("icu4py.icu_version", "999.1")
    assert len(ids | {dsmcore.dry_run(SPEC, texts).id}) == 4


def test_a_dry_run_a_diff_and_a_rebuild_name_the_library(texts, upgrade):
    old = build(texts, "term=stem")
    upgrade("PyStemmer")
    assert "PyStemmer 99" in str(dsmcore.dry_run(old.spec).steps.column("why"))
    assert "PyStemmer 99" in str(dsmcore.verify(old, rebuild=True).to_json())
    assert "PyStemmer 99" in str(dsmcore.diff(old, build(texts, "term=stem")).column("b"))


def test_a_folder_s_digest_is_of_its_files_and_not_of_its_place(texts, tmp_path):
    before = content_digest(texts)
    (moved := texts.rename(tmp_path / "moved")).joinpath("__pycache__").mkdir()
    (moved / "__pycache__" / "a.pyc").write_text("compiled")
    assert content_digest(moved) == before
    (moved / "c.txt").rename(moved / "d.txt")
    assert content_digest(moved) != before


def stemmed(tmp_path, *more):
    (tmp_path / "a.txt").write_text(TEXT)
    return dsmcore.build({"term": ["stem", *more]}, tmp_path / "a.txt", name="stems")


def test_a_model_finds_its_words_under_another_stemmer(tmp_path, other_stemmer):
    words = ["University", "universities", "universal", "organs", "Organize", "Angeles"]
    rows = list(map(lookup(stemmed(tmp_path)).row, words))
    other_stemmer()
    model = dsmcore.load("stems")
    assert list(map(lookup(model).row, words)) == rows
    assert lookup(model).find("zebras") is None


def test_a_pack_without_the_corpus_finds_its_words_too(tmp_path, other_stemmer):
    row = lookup(stemmed(tmp_path)).row("university")
    dsmcore.pack("stems", tmp_path / "stems.dsm")
    other_stemmer()
    model = dsmcore.unpack(tmp_path / "stems.dsm", store=tmp_path / "other")
    assert (stored_model(model).has("corpus"), lookup(model).row("university")) == (False, row)


def test_a_rebuild_under_other_software_is_judged_by_its_result(tmp_path, upgrade, other_stemmer):
    model = stemmed(tmp_path)
    upgrade("PyStemmer")
    assert dsmcore.verify(model, rebuild=True).sound
    other_stemmer()
    assert not dsmcore.verify(model, rebuild=True).sound


def test_it_finds_its_phrases_too(tmp_path, other_stemmer):
    phrases = ["Los Angeles", "state university"]
    rows = list(map(lookup(stemmed(tmp_path, {"type": "phrases", "list": phrases})).row, phrases))
    other_stemmer()
    assert list(map(lookup(dsmcore.load("stems")).row, phrases)) == rows
