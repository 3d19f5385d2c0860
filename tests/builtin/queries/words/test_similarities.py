"""A table of pairs comes back as it was, with more columns."""

import pytest

import dsmcore


@pytest.fixture(autouse=True)
def models():
    dsmcore.from_matrix([[1.0, 0], [3, 4], [0, 1]], ["dog", "cat", "café"], name="a")
    dsmcore.from_matrix([[1.0, 0], [-4, 3]], ["dog", "cat"], name="b")


@pytest.fixture
def back(dsm, tmp_path):
    def run(text, *options, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        options += "--also", "b", "--encoding", encoding, "-o", tmp_path / "out.csv"
        done = dsm("similarities", "a", tmp_path / "in.csv", *options)
        return done.stderr if done.exit_code else (tmp_path / "out.csv").read_bytes().decode(encoding)

    return run


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            "id,word1,word2\n007,Dog,cat\n008,cat,café\n009,=yak,dog\n",
            "id,word1,word2,a,b,missing\n007,Dog,cat,0.600000,-0.800000,\n008,cat,café,0.800000,NA,café (b)\n"
            "009,=yak,dog,NA,NA,'=yak (a b)\n",
        ),
        (
            "\ufeffStudy 1;;;\r\n\r\nPrime;Target;RT;\r\ndog;cat;512,5;\r\n;;;\r\ncat;dog;;\r\n",
            "\ufeffStudy 1;;;\r\n\r\nPrime;Target;RT;a;b;missing\r\ndog;cat;512,5;0,600000;-0,800000;"
            "\r\n;;;\r\ncat;dog;;0,600000;-0,800000;\r\n",
        ),
        ("dog\tcat\ncat\tcat", "dog\tcat\t0.600000\t-0.800000\t\ncat\tcat\t1.000000\t1.000000\t"),
        (
            'w1,w2,a\n"dog",cat,"one,\ntwo"\ncat,dog,x\n',
            'w1,w2,a,a_2,b,missing\n"dog",cat,"one,\ntwo",0.600000,-0.800000,\ncat,dog,x,0.600000,-0.800000,\n',
        ),
    ],
)
def test_the_same_file_comes_back(back, given, expected):
    assert back(given) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_in_its_own_encoding(back, encoding):
    assert back("cat,café\n", encoding=encoding) == "cat,café,0.800000,NA,café (b)\n"


def test_columns_are_never_guessed_among_several(back):
    table = "kind,left,right,rt\ncat,dog,cat,5\n"
    assert "--columns" in back(table)
    assert back(table, "--columns", "Left", "3").endswith("5,0.600000,-0.800000,\n")


def test_in_python_and_never_over_the_input(tmp_path):
    (path := tmp_path / "in.csv").write_text("w1,w2\ndog,cat\ndog,yak\n")
    found = dsmcore.load("a").similarities(path, also="b")
    assert found.table.column("b") == [pytest.approx(-0.8), None]
    assert found.models.column("scored") == [1, 1]
    with pytest.raises(dsmcore.DsmError, match="would replace"):
        dsmcore.load("a").similarities(path, output=path)


def test_an_empty_cell_costs_only_its_own_row(back):
    assert back("w1,w2,n\ndog,,1\ncat,cat,2\n").splitlines()[1:] == [
        "dog,,1,NA,NA,(an empty cell)",
        "cat,cat,2,1.000000,1.000000,",
    ]


def test_a_header_above_nothing_but_words(back):
    assert back("Stim1,Stim2\ndog,cat\n").startswith("Stim1,Stim2,a,b,missing\n")
    assert back("left,right\ndog,cat\n", "--columns", "left", "right").startswith("left,right,a,b,missing\n")
    assert "could be a header or a pair" in " ".join(back("left,right\ndog,cat\n").split())
    assert back("word1,word2\nleft,right\n").splitlines()[1].startswith("left,right,NA")
    assert back("0,1\ndog,cat\n").startswith("0,1,a,b,missing\n")


@pytest.mark.filterwarnings("error")
def test_a_first_pair_with_one_usual_name_is_no_header(tmp_path):
    (tmp_path / "in.csv").write_text("prime,minister\ndog,cat\n")
    assert dsmcore.load("a").similarities(tmp_path / "in.csv").pairs == 2
