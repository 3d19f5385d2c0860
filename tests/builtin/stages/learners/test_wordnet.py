import zipfile
from itertools import combinations, product

import pytest

import dsmcore
from dsmcore_builtin.shared import wordnet
from support.texts import learned

WORDS = ["dog", "cat", "car", "automobile", "wheel", "oak", "river", "happiness"]


@pytest.fixture(autouse=True)
def database():
    try:
        return wordnet.database()
    except dsmcore.DsmError as error:
        pytest.skip(str(error))


def baseline(method):
    return learned([[*WORDS, "zzyzx"]], {"type": "wordnet", "method": method}, metric="ancestor")


def test_path_similarity_equals_nltks(database):
    model = baseline("path")
    for a, b in combinations(WORDS, 2):
        senses = product(database.synsets(a), database.synsets(b))
        best = max(x.path_similarity(y, simulate_root=False) or 0 for x, y in senses)
        assert model.similarity(a, b) == pytest.approx(best, abs=1e-6)


def test_wu_palmer_equals_nltks_on_nouns(database):
    model = baseline("wu-palmer")
    for a, b in (
        ("dog", "cat"),
        ("car", "automobile"),
        ("oak", "river"),
        ("cat", "happiness"),
    ):
        senses = product(database.synsets(a, "n"), database.synsets(b, "n"))
        assert model.similarity(a, b) == pytest.approx(max(x.wup_similarity(y) for x, y in senses), abs=1e-6)


def test_the_baseline_on_rg65(data):
    """Budanitsky and Hirst (2006) report correlations near 0.8 for measures of this kind."""
    path = data / "eval/similarity/EN-RG-65.txt"
    model = dsmcore.build("wordnet-path", [path.read_text().split()] * 5)
    assert dsmcore.evaluate(model, "similarity", path).spearman == pytest.approx(0.78, abs=0.03)


@pytest.mark.parametrize(
    ("word", "other", "relation"),
    [
        ("car", "automobile", "synonym"),
        ("dog", "animal", "hypernym"),
        ("dog", "poodle", "hyponym"),
        ("hot", "cold", "antonym"),
        ("oak", "birch", "coordinate"),
        ("bicycle", "handlebar", "part"),
        ("mouse", "mice", "same word"),
        ("navy", "naval", "derived"),
        ("oak", "happiness", "none"),
        ("oak", "zzyzx", "not in WordNet"),
    ],
)
def test_relations(word, other, relation):
    assert wordnet.relation(word, other) == relation


def test_a_profile(demo):
    found = demo.profile("navy", wordnet=True)
    assert "naval_forces" in found.senses[0][2] and "military_service" in found.senses[0][3]
    assert {term: relation for term, _, relation in found.neighbours}["naval"] == "derived"


def test_generated_questions_are_seeded_marked_and_fit_the_choice_task(demo, database, tmp_path):
    questions = demo.synonym_questions(n=60, output=tmp_path / "q.csv")
    assert questions == demo.synonym_questions(n=60) != demo.synonym_questions(n=60, seed=1)
    for target, answer, *distractors, source in questions:
        assert database.synsets(target)[0] == database.synsets(answer)[0] and "generated" in source
        assert not any({*database.synsets(target)} & {*database.synsets(word)} for word in distractors)
    result = dsmcore.evaluate(demo, "choice", tmp_path / "q.csv")
    assert result.used == 60 and result.accuracy > 0.35
    assert "generated" in repr(result)


def test_the_zip_that_nltk_downloads_is_found_and_gives_the_same_model(monkeypatch, tmp_path):
    import nltk

    before, files = baseline("path"), wordnet._files(wordnet.folder())
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(packed := tmp_path / "corpora" / "wordnet.zip", "w") as archive:
        for name in wordnet._FILES:
            archive.writestr(f"wordnet/{name}", (files / name).read_bytes())
    monkeypatch.setattr(wordnet, "_PLACES", ())
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setenv("DSM_STORE", str(tmp_path / "other"))
    after = baseline("path")
    assert str(packed) in str(wordnet.database().root)
    assert (after.id, after.similarity("dog", "cat")) == (before.id, before.similarity("dog", "cat"))


def test_every_file_of_the_database_enters_the_id(monkeypatch, tmp_path):
    for name in wordnet._FILES:
        (tmp_path / name).touch()
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    before = dsmcore.dry_run("wordnet-path", [WORDS]).id
    (tmp_path / "verb.exc").write_text("dove dive\n")
    assert dsmcore.dry_run("wordnet-path", [WORDS]).id != before


def test_a_missing_database_names_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    with pytest.raises(dsmcore.DsmError, match="apt install wordnet-base"):
        baseline("path")
