"""Data frames and strings as corpora."""

from datetime import date
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from support.viewing import units, whole

TEXTS = ["The dog barks at the cat. It runs.", "A cat purrs, and the dog sleeps."]
COLUMNS = {"id": ["a", "b"], "year": [1850, None], "day": [date(2001, 3, 4), None], "said": TEXTS}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_a_frame_equals_its_csv(read, frame):
    table = f'id,year,day,said\na,1850,2001-03-04,{TEXTS[0]}\nb,,,"{TEXTS[1]}"\n'
    assert whole(dsmcore.build({}, frame(COLUMNS)).corpus) == whole(read(table, "a.csv"))


def test_an_index_and_the_missing_values_of_pandas():
    frame = pd.DataFrame(COLUMNS).convert_dtypes().set_index("id")
    frame["day"], frame["tags"] = pd.to_datetime(frame["day"]), [["x", "y"], np.array(["z"])]
    corpus = dsmcore.build({"corpus": {"where": {"tags": "z"}}}, frame).corpus
    assert (list(corpus.documents), corpus.metadata["year"], corpus.metadata["day"]) == (["b"], [""], [""])


def test_strings_enter_the_id_however_they_are_held():
    model = dsmcore.build({}, texts=TEXTS)
    assert units(model.corpus, "sentence")[1] == "It runs ."
    for held in iter(TEXTS), pd.Series(TEXTS), pl.Series(TEXTS), np.array(TEXTS):
        assert dsmcore.dry_run({}, texts=held).id == model.id
    assert dsmcore.dry_run({}, texts=TEXTS[::-1]).id != model.id
    assert dsmcore.dry_run({"tokenizer": "whitespace"}, texts=TEXTS).id != model.id


def test_metadata_enters_the_id():
    ids = {dsmcore.dry_run({}, pd.DataFrame({"text": TEXTS, "year": [1, n]})).id for n in (2, 3)}
    assert len(ids) == 2


def test_a_model_is_rebuilt_from_its_frame():
    model = dsmcore.build({}, frame := pd.DataFrame(COLUMNS))
    assert dsmcore.verify(model.name, corpus=frame, rebuild=True).sound


def test_a_missing_text_is_an_empty_document():
    with pytest.warns(DsmWarning, match=r"row 2: the text is empty \(2 such"):
        corpus = dsmcore.build({}, texts=["a b", None, float("nan")]).corpus
    assert whole(corpus)["units"]["document"] == [0, 2, 2, 2]


def test_a_spec_for_files_serves_for_texts_and_the_reverse_follows(write):
    spec = {"corpus": {"paths": "absent", "format": "text"}}
    assert dsmcore.build(spec, texts=TEXTS).id == dsmcore.build({}, texts=TEXTS).id
    assert len(dsmcore.build({}, write("a.jsonl", '{"text": "a b"}')).corpus) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "one text"}, "Put one text in a list"),
        ({"texts": [["a", "b"]]}, "row 1: .*must hold text"),
        ({"texts": []}, "corpus is empty"),
        ({"texts": TEXTS, "corpus": "a.txt"}, "not both"),
        ({"corpus": TEXTS}, "pass `texts=`"),
        ({"corpus": pd.DataFrame({"a": TEXTS, "b": TEXTS})}, "the frame: the text may be in 'a' or 'b'"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(DsmError, match=message):
        dsmcore.build({}, **arguments)


def test_a_sweep_reads_a_generator_once(write):
    words = "dog", "barks", "at", "cat", "runs", "purrs", "and", "sleeps"
    pairs = write("pairs.tsv", "".join(f"{a}\t{b}\t{n}\n" for n, (a, b) in enumerate(combinations(words, 2))))
    spec = {"sweep": {"context.window": [1, 2], "tokenizer.lowercase": [True, False]}}
    assert len(dsmcore.sweep(spec, texts=iter(TEXTS), evaluate={"similarity": pairs}).ranking) == 4


def test_a_token_with_a_blank_has_its_own_vector():
    model = dsmcore.build({}, [["New York", "is", "big"], ["York", "was", "old"]])
    rows = dsmcore.DocumentVectorizer(model, method="sum").transform([["New York"], ["New York", "old"]])
    expected = model.vectors[model.terms.positions(["New York", "old"])].toarray().cumsum(axis=0)
    assert rows.toarray() == pytest.approx(expected)
