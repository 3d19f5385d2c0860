"""Vector files as other tools write them, and as people save them."""

import bz2
import gzip
import json
import lzma
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsmcore
from dsmcore.errors import DsmError, DsmWarning
from dsmcore_builtin.stages.readers.vectors import Vectors

TERMS = ("Dog", "dog", "café", "猫", "1984")
VECTORS = np.array([[0.5, -1.25, 2], [1e-5, 3, 0], [-0.75, 1, 1], [4, 0.125, -2], [1, 2, 3]], np.float32)
GLOVE = "Dog 0.5 -1.25 2\ndog 1e-05 3 0\ncafé -0.75 1 1\n猫 4 0.125 -2\n1984 1 2 3\n"
TEXTS = {"v.txt": GLOVE, "v.vec": "5 3\n" + GLOVE, "v.csv": "word a b c\n" + GLOVE}
SAVED = {
    "as it is": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last line end": str.rstrip,
    "empty lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "aligned": lambda text: text.replace(" ", "   "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: text.replace(" ", ","),
    "commas and blanks": lambda text: text.replace(" ", ", "),
    "trailing commas": lambda text: text.replace(" ", ",").replace("\n", ",\n"),
    "semicolons": lambda text: text.replace(" ", ";"),
    "decimal commas": lambda text: text.replace(" ", ";").replace(".", ","),
    "all quoted": lambda text: "".join('"' + line.replace(" ", '","') + '"\n' for line in text.splitlines()),
    "capital exponents": lambda text: text.replace("1e-05", "+1.0E-5"),
}


@pytest.fixture
def read(tmp_path):
    def run(content, name="v.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Vectors(**options).read(tmp_path / name)

    return run


def binary(vectors=VECTORS, end=b"\n", header=b"5 3\n"):
    return header + b"".join(
        t.encode() + b" " + v.tobytes() + end for t, v in zip(TERMS, vectors, strict=True)
    )


def assert_same(found, terms=TERMS, vectors=VECTORS):
    assert tuple(found.terms) == tuple(terms)
    assert np.array_equal(getattr(found, "space", found).matrix, vectors)


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("way", SAVED)
def test_every_ordinary_way_of_saving_gives_the_same_vectors(read, name, way):
    assert_same(read(SAVED[way](TEXTS[name]), name))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(read, suffix, module):
    for name, content in {**{n: text.encode() for n, text in TEXTS.items()}, "v.bin": binary()}.items():
        assert_same(read(module.compress(content), f"{name}.{suffix}"))
        with pytest.raises(DsmError, match=name):
            read(module.compress(content)[:-12], f"{name}.{suffix}")


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_needs_no_telling_name(read, end):
    assert_same(read(binary(end=end), "vectors"))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("test_glove.txt", {"no_header": True}),
        ("euclidean_vectors.bin", {"binary": True}),
        ("poincare_vectors.bin", {"binary": True}),
        ("high_precision.kv.bin", {"binary": True}),
        ("word2vec_pre_kv_c", {}),
        ("EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt", {}),
        ("lee_fasttext.vec", {}),
        ("crime-and-punishment.vec", {}),
        ("toy-model.vec", {}),
        ("pang_lee_polarity_fasttext.vec", {"encoding": "latin-1"}),
    ],
)
def test_the_files_in_gensim_s_wheel(gensim, name, options):
    datapath = pytest.importorskip("gensim.test.utils").datapath
    theirs = gensim.models.KeyedVectors.load_word2vec_format(datapath(name), **options)
    ours = dsmcore.import_vectors(datapath(name), encoding=options.get("encoding", "utf-8"))
    assert_same(ours, theirs.index_to_key, theirs.vectors)


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_what_gensim_exports(gensim, tmp_path, options):
    datapath = pytest.importorskip("gensim.test.utils").datapath
    theirs = gensim.models.KeyedVectors.load_word2vec_format(
        datapath("euclidean_vectors.bin"), binary=True, limit=500
    )
    theirs.save_word2vec_format(str(tmp_path / "v"), **options)
    assert_same(dsmcore.import_vectors(tmp_path / "v"), theirs.index_to_key, theirs.vectors)


@pytest.mark.parametrize("options", [{}, {"header": False}, {"sep": "\t"}, {"sep": ";", "decimal": ","}])
def test_what_pandas_exports(read, options):
    frame = pd.DataFrame(VECTORS, TERMS)
    assert_same(read(frame.to_csv(**options), "v.csv"))
    assert_same(read(frame.reset_index().to_csv(**options), "v.csv"))


def test_what_r_exports(read):
    rows = "".join(f'"{line}\n'.replace(" ", '" ', 1) for line in GLOVE.splitlines())
    for name in ("v.txt", "v.csv"):  # write.table has no heading above the words.
        assert_same(read('"V1" "V2" "V3"\n' + rows, name))
    assert_same(read('"","V1","V2","V3"\n' + rows.replace(" ", ","), "v.csv"))


@given(st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=2, max_size=20))
def test_numbers_are_read_as_python_reads_them(read, numbers):
    for style in ("%r", "%.9g", "%.6f", "%.18e"):
        fields = [style % number for number in numbers]
        assert_same(
            read(f"1 {len(fields)}\na {' '.join(fields)}"), "a", np.float32([list(map(float, fields))])
        )


def test_keys_are_kept_exactly(read):
    keys = [
        "the",
        '"',
        '"a"',
        ",",
        "#",
        "nan",
        "cafe\u0301",
        "café",
        "\xa0",
        "a\x85b",
        "\u2028",
        ". . .",
        "a b",
    ]
    text = "".join(f"{key} {number}.5 1\n" for number, key in enumerate(keys))
    assert list(read(text).terms) == list(read(f"{len(keys)} 2\n{text}").terms) == keys


def test_a_first_row_that_counts_up_is_never_dropped_silently(read):
    assert read("dog 1 2\ncat 3 4.5\n").terms == ("dog", "cat")
    assert read("animal,1,2,3,4,5\ncat,3,4.5,1,1,1\n", "v.csv").terms == ("cat",)


@pytest.mark.parametrize("text", ["animal,1,2\ncat,3,4.5\n", "animal,1,2,3,4,5\ncat,3,4,1,1,1\n"])
def test_a_first_row_that_may_be_a_vector(write, dsm, text):
    path = write("v.csv", text)
    assert "line 1: this row may number the columns" in " ".join(dsm("import", path).stderr.split())
    for header, terms in ("true", ("cat",)), ("false", ("animal", "cat")):
        assert dsm("import", path, "--format", "matrix", "--set", f"corpus.header={header}").exit_code == 0
        assert dsmcore.load("v").terms == terms


def test_a_row_of_totals_is_no_word(read):
    with pytest.warns(DsmWarning, match="'Total' is the sum of the others, and is left out"):
        assert_same(read("word,a,b\nx,1,2\ny,3,4\nTotal,4,6\n", "v.csv"), "xy", [[1, 2], [3, 4]])
    assert read("word,a,b\nx,1,2\ny,3,4\ntotal,4,7\n", "v.csv").terms == ("x", "y", "total")


@pytest.mark.parametrize("header", ["", "6 3\n"])
@pytest.mark.parametrize("place", [0, 2, 5])
def test_a_blank_key_is_named_and_left_out(read, header, place):
    lines = GLOVE.splitlines(True)
    lines.insert(place, " 0.5 7 8\n")
    with pytest.warns(DsmWarning, match=f"line {place + 1 + bool(header)}: this vector has no word"):
        assert_same(read(header + "".join(lines), "v.vec"))


def test_a_table_may_begin_in_the_second_column(read):
    for text in (GLOVE, TEXTS["v.csv"]):
        assert_same(read("".join(f",{line}\n" for line in text.replace(" ", ",").splitlines()), "v.csv"))


def test_numbers_without_words_are_not_taken_for_words_silently(read):
    for text in ("0.5,1,2\n0.25,3,4\n", "a,b,c\n0.5,1,2\n0.25,3,4\n", "word,a,b\n,0.5,1\n,0.25,3\n"):
        with pytest.raises(DsmError, match="numbers, not words"):
            read(text, "v.csv")
    for text in ("0.5 1 2\n0.25 3 4\n", " 0.5 1 2\n 0.25 3 4\n"):
        with pytest.raises(DsmError, match=r"no words.*add a first line"):
            read(text)
    assert read("2 2\n0.5 1 2\n0.25 3 4\n").terms == ("0.5", "0.25")


def test_a_repeated_key_keeps_its_first_vector(read):
    with pytest.warns(DsmWarning, match="repeats 1 of its keys .'dog'"):
        assert_same(read(GLOVE.replace("猫", "dog 9 9 9\n猫")))


@pytest.mark.parametrize("content", [*TEXTS.values(), binary()])
def test_a_limit_reads_from_the_top(read, content):
    assert_same(read(content, limit=2), TERMS[:2], VECTORS[:2])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_detected_or_named(tmp_path, dsm, encoding):
    (tmp_path / "v.txt").write_text("für 1 2\nüber 3 4\n", encoding)
    for options in [], ["--encoding", encoding]:
        assert dsm("import", tmp_path / "v.txt", *options).exit_code == 0
        assert dsmcore.load("v").terms == ("für", "über")


@pytest.mark.parametrize("value", ["inf", "nan", "1e60", "-Infinity"])
def test_a_number_that_is_not_finite_names_its_word(read, value):
    for name, text in TEXTS.items():
        with pytest.raises(DsmError, match=r"line [34].*(café|column)"):
            read(text.replace("-0.75", value), name)
    with pytest.raises(DsmError, match="word 3: 'café'"):
        read(binary(np.where(VECTORS == -0.75, np.float32("inf"), VECTORS)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no vectors"),
        ("5 3\n", "no vectors"),
        ("This is prose.\nSo is this.\n", "v.txt"),
        (GLOVE[:-3], "line 5: '1984' has 2 numbers, not 3"),
        (GLOVE.replace("-0.75", "-0.75 7"), "line 3: 'café' has 4 numbers"),
        (GLOVE.replace("-0.75", "-0.7x"), "line 3: 'café' has '-0.7x'"),
        (GLOVE.replace("-0.75", "1_0"), "line 3: 'café' has '1_0'"),
        ("6 3\n" + GLOVE, "line 1: the header states 6 words, but there are 5"),
        ("4 3\n" + GLOVE, "line 1: the header states 4 words"),
        ("5 4\n" + GLOVE, "line 2: 'Dog' has 3 numbers, not 4"),
        ("5 3000000000\n" + GLOVE, "line 1: .* a file may have"),
        ("a 1,250 2,500\nb 3,125 4,000\n", "line 1: the comma in 1,250"),
        (binary()[:-5], "byte 7.: the file is cut short in the vector of '1984'"),
        (binary(header=b"99999999 3\n"), "states 99,999,999 words, but there are 5"),
        (binary(header=b"5 2\n"), "(byte|word) "),
        (pickle.dumps(TERMS), "pickle"),
        (b"PK\x03\x04 and no more", "not a sound .npz"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_damaged_file_is_refused_with_its_place(read, content, message):
    with pytest.raises(DsmError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("name", "message"),
    [("pretrained.vec", "states 3 words, but there are 1"), ("toy-model.bin", "whole fastText model")],
)
def test_an_unfit_file_in_gensim_s_wheel_is_refused(read, name, message):
    content = Path(pytest.importorskip("gensim.test.utils").datapath(name)).read_bytes()
    with pytest.raises(DsmError, match=message):
        read(content)


def test_an_imported_model_is_like_any_other(tmp_path, dsm):
    (tmp_path / "v.txt").write_text(GLOVE, "utf-8")
    (tmp_path / "pairs.txt").write_text("Dog dog 1\nDog café 2\nDog 猫 3\n", "utf-8")
    first, again = (
        json.loads(dsm("import", tmp_path / "v.txt", "--name", "w", "--json").stdout) for _ in "12"
    )
    assert (first["id"], dsmcore.load("w").version) == (again["id"], 1)
    for command in (
        ["neighbours", "w", "Dog"],
        ["similarity", "w", "Dog", "dog"],
        ["evaluate", "w", "similarity", tmp_path / "pairs.txt"],
        ["show", "w"],
        ["verify", "w", "--rebuild"],
        ["pack", "w", tmp_path / "w.dsm", "--corpus"],
    ):
        assert dsm(*command).exit_code == 0, command
    assert np.array_equal(dsmcore.load("w")["Dog"], VECTORS[0])
    assert "counts" in dsm("export", "w", tmp_path / "w.mtx").stderr
    (tmp_path / "v.txt").write_text(GLOVE.replace("0.5", "0.6"), "utf-8")
    assert dsmcore.import_vectors(tmp_path / "v.txt", name="w").id != first["id"]


def test_a_long_word_that_word2vec_cut_within_a_letter(tmp_path):
    numbers = np.ones(2, "<f4").tobytes()
    (tmp_path / "v.bin").write_bytes(
        b"2 2\n" + ("猫" * 40).encode()[:98] + b" " + numbers + "\né ".encode() + numbers
    )
    with pytest.warns(dsmcore.DsmWarning, match="middle of a letter"):
        assert list(dsmcore.import_vectors(tmp_path / "v.bin")) == ["猫" * 32, "é"]
