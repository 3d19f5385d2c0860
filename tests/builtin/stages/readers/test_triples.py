"""Ready counts."""

import gzip
import lzma
from collections import Counter

import pytest

import dsmcore
from dsmcore import DsmError
from support.viewing import SAVED, cells, totals

ROWS = "dog\tbite\t3\ncat\tbite\t1\ndog\tbark\t2\ndog\tbite\t4\n"
CELLS = {("dog", "bite"): 7, ("cat", "bite"): 1, ("dog", "bark"): 2}


@pytest.fixture
def counts(write):
    def build(text=ROWS, **keys):
        return dsmcore.build({"corpus": {"format": "triples", **keys}}, write("counts.txt", text)).counts

    return build


@pytest.mark.parametrize(
    "text",
    [
        *(save(ROWS) for save in SAVED.values()),
        *(f"Noun{s}Verb{s}N\n" + ROWS.replace("\t", s) for s in "\t,; "),
        f"My counts\n\ntarget\tfeature\tcount\n{ROWS}",
        "f,context,term\n7,bite,dog\n1,bite,cat\n2.0,bark,dog\n0,bark,cat\n",
        '"","noun","verb","n"\n"1","dog","bite",7\n"2","cat","bite",1\n"3","dog","bark",2\n',
        "dog bite\n" * 7 + "cat bite\ndog bark\ndog bark\n",
    ],
)
@pytest.mark.filterwarnings("error")
def test_one_table_saved_in_many_ways(counts, text):
    found = counts(text)
    assert (cells(found), found.sample_size, totals(found.rows)) == (CELLS, 10, {"dog": 9, "cat": 1})


def test_labels_that_look_like_something_else(counts):
    found = counts('word\tfeature\t1\nNA\tnull\t2\n"\t#\t3\n007\t1.0\t0.5\n')
    assert cells(found) == {("word", "feature"): 1, ("NA", "null"): 2, ('"', "#"): 3, ("007", "1.0"): 0.5}


def test_accents_have_one_spelling(counts):
    assert cells(counts("café\tx\t1.125\ncafe\u0301\tx\t2.250\n")) == {("café", "x"): 3.375}


@pytest.mark.parametrize("first", ["word\tuse", "noun\tverb"])
@pytest.mark.filterwarnings("error")
def test_a_first_pair_that_may_be_a_header(counts, first):
    text, pair = f"{first}\ndog\tbite\n", tuple(first.split())
    with pytest.raises(DsmError, match=r"may be a header or a pair.*`corpus.header`"):
        counts(text)
    assert cells(counts(text, header=False)) == {pair: 1, ("dog", "bite"): 1}
    assert cells(counts(text, header=True)) == cells(counts(text, target=pair[0])) == {("dog", "bite"): 1}
    assert len(cells(counts(f"dog\tbite\n\n{first}\n"))) == 2


@pytest.mark.parametrize("first", ["dog\tbite\t#DIV/0!", "noun\tverb\tyear"])
def test_counts_under_a_strange_name(counts, first):
    with pytest.raises(DsmError, match=r"set `corpus.count: 3`"):
        counts(f"{first}\n{ROWS}")
    assert cells(counts(f"{first}\n{ROWS}", count=3)) == CELLS


def test_marginals_that_do_not_tell_the_sample_size(counts, write):
    table = write("f.csv", "dog,60\ncat,40\nbite,8\nbark,2\n")
    with pytest.raises(DsmError, match=r"sum to 100 and 10.*`corpus.sample_size`"):
        counts(marginals=table)
    assert counts(marginals=table, sample_size=1000).sample_size == 1000


def test_chosen_columns_and_rows(counts):
    text = "noun,rel,verb,f,mode\ndog,subj,bite,3,spoken\ndog,obj,bite,1,written\ndog,obj,bite,5,spoken\n"
    found = counts(text, target="noun", feature=["verb", 2], where={"mode": "spoken"})
    assert cells(found) == {("dog", "bite-subj"): 3, ("dog", "bite-obj"): 5}
    with pytest.raises(DsmError, match=r"say which of its 5 columns.*noun, rel"):
        counts(text)


def test_marginals_and_sample_size(counts, write):
    table = write("f.csv", "term;f\ndog;60\ncat;40\nbite;70\nbark;30\nunused;1\n")
    found = counts(marginals=table)
    assert (totals(found.rows), totals(found.columns)) == ({"dog": 60, "cat": 40}, {"bite": 70, "bark": 30})
    assert (found.sample_size, counts(marginals=table, sample_size=500).sample_size) == (100, 500)
    with pytest.raises(DsmError, match="at least 70"):
        counts(marginals=table, sample_size=50)
    with pytest.raises(DsmError, match="no total for 'cat'"):
        counts(target_marginals=write("f.csv", "dog,60\nbird,2\n"))
    with pytest.raises(DsmError, match="'dog' is below the sum of its counts, 9"):
        counts(target_marginals=write("f.csv", "dog,8\ncat,2\n"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a\tb\tmany", "expected a number"),
        ("a\tb\t-1", "must be from 0"),
        ("a\tb\tnan", "expected a number"),
        ("a\tb\t1.300", "thousands separator"),
        ("a\t1", "expected 3 cells"),
        ("\tb\t1", "is empty"),
    ],
)
def test_a_malformed_row_names_its_line(counts, row, message):
    with pytest.raises(DsmError, match=f"counts.txt, line 5: .*{message}"):
        counts(f"{ROWS}{row}\n")


def test_the_bnc_triples_equal_a_plain_sum(data):
    path, expected = data / "wordspace" / "DSM_VerbNounTriples_BNC.tsv.xz", Counter()
    for line in lzma.decompress(path.read_bytes()).decode().splitlines()[1:]:
        noun, relation, verb, count, _ = line.split("\t")
        expected[noun, f"{verb}-{relation}"] += int(count)
    corpus = {"format": "triples", "target": "noun", "feature": ["verb", "rel"]}
    found = dsmcore.build({"corpus": corpus}, path).counts
    assert (cells(found), found.sample_size) == (expected, expected.total())


def test_wordspaces_triplets_with_their_marginals(data):
    paths = [data / "wordspace/files" / f"term_context_{name}.gz" for name in ("triplets", "marginals.txt")]
    rows, marginals = (
        [*map(str.split, gzip.decompress(p.read_bytes()).decode().splitlines())] for p in paths
    )
    corpus = {"format": "triples", "marginals": paths[1], "sample_size": 10**8}
    found = dsmcore.build({"corpus": corpus}, paths[0]).counts
    assert cells(found) == {(target, feature): int(count) for target, feature, count in rows}
    assert totals(found.rows) | totals(found.columns) == {row[0]: int(row[1]) for row in marginals[1:]}


@pytest.mark.parametrize(("name", "encoding"), [("utf8", "utf-8"), ("utf16", "utf-16"), ("latin2", "latin2")])
def test_wordspaces_pairs_in_three_encodings(data, name, encoding):
    path = data / "wordspace/files" / f"tokens_{name}.txt"
    pairs = dsmcore.build({"corpus": {"format": "triples", "encoding": encoding}}, path).counts
    assert cells(pairs) == {("Test", "Ťéşt"): 1, ("Test", "Test"): 1, ("Ťéşt", "Ťéşt"): 1}
    assert len(dsmcore.build({"corpus": {"encoding": encoding}}, path).corpus) == 6


@pytest.mark.parametrize(
    "name", ["files/word2vec_hiero.txt", "hieroglyphs.tsv", "goods.tsv", "DSM_Vectors.tsv.xz"]
)
def test_wordspaces_matrices(data, name):
    path = data / "wordspace" / name
    text = (lzma.decompress if name.endswith("xz") else bytes)(path.read_bytes()).decode()
    rows = [line.split("\t" if "\t" in line else " ") for line in text.splitlines()[1:]]
    model = dsmcore.build({"corpus": {"format": "vectors"}}, path)
    assert list(model.terms) == [row[0] for row in rows]
    assert model.vectors.ravel().tolist() == pytest.approx(
        [float(x) for row in rows for x in row[1:]], rel=1e-6
    )
