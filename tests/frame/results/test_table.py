import pytest

from dsmcore import DsmError, Report, Table

TABLE = Table(("term", "score"), [("dog", 0.5), ("cat", 0.25)], headings=("word", "cosine"))


def test_a_table_becomes_a_data_frame():
    assert TABLE.to_pandas().to_dict("list") == {"term": ["dog", "cat"], "score": [0.5, 0.25]}
    assert list(Table(("term", "score"), []).to_pandas().columns) == ["term", "score"]


def test_a_wrong_column_is_answered_with_the_right_ones():
    with pytest.raises(DsmError, match=r"no column 'word'\. The columns are: term, score"):
        TABLE.column("word")


def test_a_wrong_field_is_answered_with_the_right_ones():
    with pytest.raises(AttributeError, match=r"no 'word'\. It has: words, size"):
        _ = Report("", {"words": TABLE, "size": 2}).word


def test_a_list_is_one_text_in_csv():
    table = Table(("words",), [(["a", "b"],), (["=a", 1200],), (["a, b", "c"],), ([],)])
    assert table.to_csv().splitlines() == ["words", '"a, b"', '"\'=a, 1200"', '"a, b; c"', '""']
