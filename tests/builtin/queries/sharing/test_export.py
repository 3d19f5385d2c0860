"""What is written reads back the same, here and in other tools, or is refused."""

import csv
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmread

import dsmcore
from dsmcore.errors import DsmError, DsmWarning
from dsmcore_builtin.stages.readers.vectors import Vectors
from support.shelf import build

FORMATS = ["word2vec", "word2vec-binary", "glove", "npz", "csv"]
ODD_KEYS = [
    "a b",
    "a\tb",
    "a\nb",
    "a\rb",
    " a",
    "",
    "\ufeffa",
    '"',
    '"a"',
    "a,b",
    "a;b",
    "=cmd",
    "'=cmd",
    "-1",
]
ODD_KEYS += ["3", "nan", "#", "\xa0", "a\x85b", "term", ",", "a\0"]


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("file", "format", "options"),
    [
        ("v.txt", None, {}),
        ("v.txt.gz", None, {}),
        ("v.bin", None, {"binary": True}),
        ("v.txt", "glove", {"no_header": True}),
    ],
)
def test_gensim_loads_our_exports(gensim, model, out, dsm, file, format, options):
    assert dsm("export", "m", out / file, *(["--format", format] if format else [])).exit_code == 0
    theirs = gensim.models.KeyedVectors.load_word2vec_format(str(out / file), **options)
    assert theirs.index_to_key == list(model.terms)
    assert np.array_equal(theirs.vectors, model.vectors)
    assert [word for word, _ in theirs.most_similar("dog", topn=3)] == model.neighbours("dog", 3).column(
        "term"
    )


@pytest.mark.parametrize("file", ["v.vec.xz", "v.bin.bz2", "v.npz", "v.csv", "v.tsv", "v.csv.gz"])
@pytest.mark.parametrize("width", [1, 7])
def test_every_float32_reads_back(out, file, width):
    bits = np.random.default_rng(0).integers(0, 1 << 32, (50, width), np.uint32).view(np.float32)
    vectors = np.where(np.isfinite(bits), bits, 0)
    model = dsmcore.from_matrix(vectors, [f"w{row}" for row in range(50)])
    model.export(out / file)
    again = dsmcore.import_vectors(out / file)
    assert (again.terms, again.vectors.tobytes()) == (model.terms, vectors.tobytes())


def test_an_odd_key_reads_back_or_is_refused_with_no_file_left(out):
    refused = set()
    for key in ODD_KEYS:
        for terms in ([key, "dog", "cat"], ["dog", "cat", key]):
            model = dsmcore.from_matrix(np.float32([[1, 2], [3, 4.5], [5, 6]]), terms)
            for format in FORMATS:
                path = out / f"v.{format}"
                try:
                    model.export(path, format=format)
                except DsmError as error:
                    assert format == "csv" or repr(key) in str(error)
                    refused.add((format, key))
                else:
                    again = Vectors().read(path)
                    assert (list(again.terms), again.matrix.tolist()) == (terms, model.vectors.tolist()), (
                        format
                    )
                    path.unlink()
                assert list(out.iterdir()) == []
    assert {("word2vec", "a b"), ("glove", "a\tb"), ("word2vec-binary", "a\nb")} <= refused
    assert not {("csv", "a b"), ("csv", "a,b"), ("csv", "=cmd"), ("npz", "a\nb"), ("word2vec", '"')} & refused


def test_a_refusal_keeps_the_file_that_was_there(out):
    (out / "v.txt").write_text("mine")
    with pytest.raises(DsmError, match="too large"), pytest.warns(DsmWarning, match="rounded"):
        dsmcore.from_matrix([[1.0], [1e60]], "ab").export(out / "v.txt")
    assert [path.read_text() for path in out.iterdir()] == ["mine"]
    with pytest.raises(DsmError, match="Cannot write"):
        dsmcore.from_matrix(np.float32([[1]]), "a").export(out / "no" / "v.txt")


def test_a_formula_stays_text_in_a_spreadsheet(out):
    model = dsmcore.from_matrix(np.float32([[-1, 2]] * 4), ["=cmd", "+a", "@a", "-a"], ["=x", "y"])
    model.export(out / "v.csv")
    with (out / "v.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    assert rows == [["term", "'=x", "y"], *([f"'{term}", "-1", "2"] for term in model.terms)]
    again = dsmcore.import_vectors(out / "v.csv")
    assert (again.terms, again.space.features) == (model.terms, model.space.features)


def test_numpy_pandas_and_the_projector_read_theirs(model, out):
    model.export(out / "v.npz"), model.export(out / "v.csv"), model.export(out / "board", format="projector")
    with np.load(out / "v.npz") as archive:
        found = [(archive["terms"], archive["vectors"])]
    frame = pd.read_csv(out / "v.csv", index_col=0)
    labels = (out / "board" / "metadata.tsv").read_text("utf-8").splitlines()
    found += [
        (frame.index, frame.to_numpy()),
        (labels, np.loadtxt(out / "board" / "vectors.tsv", delimiter="\t")),
    ]
    for terms, vectors in found:
        assert list(terms) == list(model.terms)
        assert np.array_equal(vectors.astype(np.float32), model.vectors)


@pytest.mark.parametrize("weighting", ["uniform", "triangular"])
@pytest.mark.parametrize(("format", "file"), [("triples", "c.tsv"), ("matrix-market", "c.mtx")])
def test_counts_build_the_same_counts(texts, out, format, file, weighting):
    counts = (model := build(texts, f"context.weighting={weighting}", "context.window=3")).counts
    model.export(out / file, format=format)
    again = dsmcore.build({"corpus": {"format": format}}, out).counts
    rows, columns = again.terms.positions(counts.terms), again.features.positions(counts.features)
    np.testing.assert_allclose(again.matrix.toarray()[np.ix_(rows, columns)], counts.matrix.toarray(), 1e-6)
    if format == "matrix-market":
        np.testing.assert_allclose(mmread(out / file).toarray(), counts.matrix.toarray(), 1e-6)


def test_matrix_market_files_saved_on_windows(model, out):
    model.export(out / "c.mtx")
    for path in out.iterdir():
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    again = dsmcore.build({"corpus": {"format": "matrix-market"}}, out).counts
    assert (set(again.terms), again["old", "café"]) == (set(model.terms), model.counts["old", "café"])


def test_a_large_sparse_model_is_not_spelled_out_for_gensim(gensim):
    labels = [f"w{number}" for number in range(10_000)]
    with pytest.raises(DsmError, match="100,000,000 numbers"):
        dsmcore.from_matrix(sparse.eye_array(10_000, dtype=np.float32), labels, labels).to_gensim()


def test_a_large_sparse_model_is_spelled_out_only_on_request(out):
    labels = [f"w{number}" for number in range(10_000)]
    model = dsmcore.from_matrix(sparse.eye_array(10_000, dtype=np.float32), labels, labels)
    for act in (lambda: model.export(out / "v.txt"), model.to_pandas):
        with pytest.raises(DsmError, match="100,000,000 numbers"):
            act()
    model.export(out / "v.npz")
    assert (sparse.load_npz(out / "v.npz") != model.vectors).nnz == 0
    assert (dsmcore.import_vectors(out / "v.npz").vectors != model.vectors).nnz == 0
    model.export(out / "v.bin", limit=2)
    assert np.array_equal(dsmcore.import_vectors(out / "v.bin").vectors, np.eye(2, 10_000))


def test_the_locale_changes_no_byte(out):
    (out / "in.txt").write_bytes("2 2\ncafé 1 2\n猫 3 4\n".encode())
    script = "import dsmcore; m = dsmcore.import_vectors('in.txt'); m.export('out.txt'); m.export('out.csv')"
    settings = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run([sys.executable, "-c", script], cwd=out, env=os.environ | settings, check=True)
    assert (out / "out.txt").read_bytes() == (out / "in.txt").read_bytes()
    assert (out / "out.csv").read_text("utf-8-sig") == "term,1,2\ncafé,1,2\n猫,3,4\n"


def test_a_suffix_of_another_tools_format_is_refused(tmp_path):
    with pytest.raises(dsmcore.DsmError, match=r"no export as \.xlsx"):
        dsmcore.from_matrix(np.eye(2), ["a", "b"]).export(tmp_path / "vectors.xlsx")
    assert not (tmp_path / "vectors.xlsx").exists()
