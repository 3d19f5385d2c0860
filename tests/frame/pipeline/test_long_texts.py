"""Large files, long documents, and the table that numbers their spellings."""

import gzip
import lzma
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsmcore
from dsmcore.data import document
from dsmcore.data.labels import Labels
from dsmcore.data.layer import Numbering
from dsmcore.data.spelling import Spelling
from dsmcore.io import decoding, sources

BEGINNINGS = st.sampled_from(["", "\udc80", *("a" * size for size in (7, 8, 15, 16, 24))])
LABELS = st.lists(st.tuples(BEGINNINGS, st.text("a\0é猫\U0001f600", max_size=12)).map("".join))


@given(st.lists(LABELS, max_size=4))
def test_numbering_equals_a_dict(batches):
    numbering, table = Numbering(slots=2), {}
    for labels in batches:
        known = len(table)
        ids, new = numbering.of_labels(labels)
        assert ids.tolist() == [table.setdefault(label, len(table)) for label in labels]
        assert new == list(table)[known:]


@given(LABELS)
def test_ranking_equals_a_plain_sort(labels):
    weights = np.arange(len(labels)) % 2
    found = [(-weights[place], labels[place]) for place in Labels(labels).ranked(weights)]
    assert found == sorted(zip(-weights, labels, strict=True))


@given(st.lists(st.text("aΣİ.-1e\u0301", max_size=4)), st.booleans(), st.booleans())
def test_spelling_many_tokens_equals_spelling_each(tokens, lowercase, punctuation):
    spelling = Spelling(lowercase, punctuation)
    assert spelling.terms(tokens) == list(map(spelling.term, tokens))


@pytest.mark.parametrize("line_end", ["\n\n", "\n", " "])
def test_a_long_document_is_tokenised_in_pieces_and_stays_one(tmp_path, prose, monkeypatch, line_end):
    (folder := tmp_path / "texts").mkdir()
    for seed, lines in enumerate([1, 30, 30, 1]):
        (folder / f"{seed}.txt").write_text(prose(seed, lines).replace("\n", line_end), "utf-8")
    whole = dsmcore.build({}, folder, store=tmp_path / "whole")
    monkeypatch.setattr(document, "PIECE_CHARACTERS", 600)
    cut = dsmcore.build({}, folder)
    assert cut.corpus.documents == whole.corpus.documents and not (cut.counts.cells != whole.counts.cells).nnz
    assert cut.corpus.text(0, len(cut.corpus)) == whole.corpus.text(0, len(whole.corpus))
    assert cut.corpus.offsets["document"].tolist() == whole.corpus.offsets["document"].tolist()
    assert cut.corpus.provenance["fingerprints"].tolist() == whole.corpus.provenance["fingerprints"].tolist()
    assert cut.corpus.offsets["paragraph"].tolist() == whole.corpus.offsets["paragraph"].tolist()


@pytest.mark.parametrize("text", ["no stop at all ", "hard wrapped\n", "Cats purr. ", "Cats purr.\n"])
def test_a_cut_adds_no_sentence(tmp_path, monkeypatch, text):
    monkeypatch.setattr(document, "PIECE_CHARACTERS", 100)
    (path := tmp_path / "a.txt").write_text(" " * 250 + text * 50, "utf-8")
    offsets = dsmcore.build({}, path).corpus.offsets
    assert offsets["paragraph"].tolist() == offsets["document"].tolist()
    assert len(offsets["sentence"]) - 1 == (50 if "." in text else 1)


def test_a_corpus_with_a_long_document_grows_to_the_same_bytes(tmp_path, prose, monkeypatch, digests):
    monkeypatch.setattr(document, "PIECE_CHARACTERS", 600)
    (folder := tmp_path / "texts").mkdir()
    for name in "bac":
        (folder / f"{name}.txt").write_text(prose(ord(name)), "utf-8")
        assert digests(dsmcore.build({}, folder)) == digests(dsmcore.build({}, folder, store=tmp_path / name))


@pytest.mark.parametrize(("suffix", "pack"), [("xz", lzma.compress), ("gz", gzip.compress)])
def test_a_file_that_is_unpacked_alongside_reads_the_same_and_may_be_damaged(
    tmp_path, prose, monkeypatch, suffix, pack
):
    monkeypatch.setattr(decoding, "_WORTH_A_HELPER", 0)
    monkeypatch.setattr(decoding, "threads", lambda: 2)
    (path := tmp_path / f"text.txt.{suffix}").write_bytes(packed := pack(prose(0, 500).encode()))
    assert decoding.read_text(path) == prose(0, 500)
    path.write_bytes(packed[:-100])
    with pytest.raises(dsmcore.DsmError, match="damaged or cut short"):
        decoding.read_text(path)


def test_a_change_to_an_old_file_is_noticed_though_its_size_and_date_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_COARSEST_CLOCK", -(10**9))
    (path := tmp_path / "a.txt").write_text("one")
    source, before = sources.Source.of(path), path.stat()
    source.check_unchanged()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_text("two")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(dsmcore.DsmError, match="changed during the build"):
        source.check_unchanged()
