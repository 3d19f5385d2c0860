"""A corpus that has changed tokenises only its new documents, and gives the bytes of a build from nothing."""

import tempfile

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import dsmcore
from dsmcore_builtin.stages.readers.text import Text
from dsmcore_builtin.stages.tokenizers.words import Words

SPEC = {"tokenizer": "words", "context": {"type": "surface", "window": 2, "subsample": 0.01}}


@pytest.fixture
def texts(tmp_path, prose):
    (folder := tmp_path / "texts").mkdir()
    for seed, name in enumerate("bdf"):
        (folder / f"{name}.txt").write_text(prose(seed), "utf-8")
    return folder


@pytest.fixture
def rebuild(texts, tmp_path, digests, monkeypatch):
    """Builds, compares with a new store, and gives the files read and the documents tokenised."""
    read, tokenised, documents, tokenize = [], [], Text.documents, Words.tokenize
    monkeypatch.setattr(Text, "documents", lambda self, s: read.append(s.name) or documents(self, s))
    monkeypatch.setattr(Words, "tokenize", lambda self, d: tokenised.extend(d) or tokenize(self, d))
    monkeypatch.setattr(Words, "batch_characters", 1500)

    def build(spec=SPEC, paths=texts, **corpus):
        spec = {**spec, "corpus": corpus}
        fresh = dsmcore.build(spec, paths, store=tempfile.mkdtemp(dir=tmp_path))
        read.clear()
        tokenised.clear()
        grown = dsmcore.build(spec, paths)
        assert grown.id == fresh.id and digests(grown) == digests(fresh)
        return list(read), sorted({document.name for document in tokenised})

    return build


def test_only_new_files_are_read_wherever_they_sort(texts, rebuild, prose):
    assert rebuild() == (["b.txt", "d.txt", "f.txt"],) * 2
    for seed, name in enumerate("aeg", 5):
        (texts / f"{name}.txt").write_text(prose(seed), "utf-8")
    assert rebuild() == (["a.txt", "e.txt", "g.txt"],) * 2


def test_a_removed_file_leaves_no_word_behind_and_a_renamed_one_is_not_tokenised(texts, rebuild):
    rebuild()
    (texts / "b.txt").unlink()
    assert rebuild() == ([], [])
    (texts / "f.txt").rename(texts / "a.txt")
    assert rebuild() == (["a.txt"], [])


def test_in_one_large_file_only_new_lines_are_tokenised(texts, rebuild, prose):
    file = texts / "b.txt"
    rebuild(paths=file, document="line")
    file.write_text(f"a new first line\n{file.read_text('utf-8')}and a last one", "utf-8")
    assert rebuild(paths=file, document="line") == (["b.txt"], ["b.txt:1", "b.txt:22"])


def test_a_table_of_metadata_may_grow_with_the_corpus(texts, rebuild, prose, tmp_path):
    (table := tmp_path / "about.csv").write_text("file,year\nb,1990\nd,2001\nf,2002\n")
    assert rebuild(metadata=str(table), where={"year": "2000.."})[1] == ["d.txt", "f.txt"]
    (texts / "e.txt").write_text(prose(9), "utf-8")
    table.write_text(table.read_text() + "e,2003\n")
    assert rebuild(metadata=str(table), where={"year": "2000.."})[1] == ["e.txt"]
    assert rebuild(metadata=str(table))[1] == ["b.txt"]
    assert len(rebuild()[0]) == 4


def test_other_settings_share_nothing_and_terms_are_made_anew(texts, rebuild, prose):
    rebuild()
    assert len(rebuild({**SPEC, "tokenizer": {"type": "words", "sentences": "line"}})[1]) == 3
    stemmed = {**SPEC, "term": "stem"}
    rebuild(stemmed)
    (texts / "a.txt").write_text("running runs " + prose(9), "utf-8")
    assert rebuild(stemmed)[1] == ["a.txt"]


def test_the_warnings_of_old_files_are_given_again(texts, rebuild):
    with pytest.warns(dsmcore.errors.DsmWarning):
        rebuild(turns="label")
    (texts / "a.txt").write_text("ANN: hello there\nBOB: hello again\n")
    with pytest.warns(dsmcore.errors.DsmWarning) as given:
        assert rebuild(turns="label")[1] == ["a.txt"]
    assert sum("b.txt has no line" in str(warning.message) for warning in given) == 2


def test_a_damaged_corpus_is_not_drawn_on(texts, rebuild, store, prose):
    rebuild()
    (ids,) = store.glob("objects/*/layer-0-ids.npy")
    ids.write_bytes(ids.read_bytes()[:-4] + bytes([ids.read_bytes()[-4] ^ 1, 0, 0, 0]))
    (texts / "a.txt").write_text(prose(9), "utf-8")
    assert len(rebuild()[1]) == 4


def test_spacy_gives_the_same_bytes_though_its_labels_follow_the_batches(texts, rebuild, prose):
    pytest.importorskip("spacy")
    spec = {**SPEC, "tokenizer": {"type": "spacy", "model": "blank:en"}}
    rebuild(spec)
    (texts / "c.txt").write_text(prose(9), "utf-8")
    assert rebuild(spec)[0] == ["c.txt"]


@settings(max_examples=10, phases=[Phase.generate])
@given(st.lists(st.sampled_from(["", " ", "a b. C d", "b\n\nq a", "x y z", "é a"]), min_size=4, max_size=4))
def test_any_history_of_edits_gives_the_same_bytes(texts, rebuild, contents):
    for name, content in zip("aceg", contents, strict=True):
        (texts / f"{name}.txt").write_text(content, "utf-8")
    rebuild()
