"""One idea has one name and one meaning, wherever it is met."""

import json

import numpy as np
import pandas as pd
import pytest

import dsmcore
from dsmcore.model import stored_model
from dsmcore.spec.parser import load_spec
from dsmcore_builtin.queries.words.norms import read_ratings

TEXT = [sentence.split() for sentence in ("a dog bites a man", "a cat bites a dog", "the man sees the cat")]


@pytest.fixture
def model():
    return dsmcore.build({}, TEXT, name="m")


def test_results_turn_into_plain_data(model, tmp_path):
    # An interval takes many pairs with no word in common.
    words = [f"w{number}" for number in range(80)]
    larger = dsmcore.from_matrix(np.random.default_rng(0).normal(size=(80, 5)), words, name="larger")
    (tmp_path / "pairs.txt").write_text("".join(f"w{n} w{n + 40} {n}\n" for n in range(40)))
    scores = dsmcore.evaluate(larger, "similarity", tmp_path / "pairs.txt", items=True)
    assert (scores.low, scores.high) == tuple(scores.interval)
    for result in model.explain("dog", "cat"), dsmcore.show(model), scores:
        assert json.loads(json.dumps(result.to_json())) == result.to_json()


def test_a_few_letters_of_an_id_remove_nothing(model):
    with pytest.raises(dsmcore.StoreError, match="no model"):
        dsmcore.remove(model.id[:5])
    assert dsmcore.load(model.id[:4]).id == model.id


def test_a_name_has_no_comma_since_evaluate_splits_there():
    with pytest.raises(dsmcore.StoreError, match="comma"):
        dsmcore.build({}, TEXT, name="a,b")


def test_a_saved_spec_follows_a_new_seed(tmp_path):
    (tmp_path / "saved.yaml").write_text(load_spec("ppmi-svd").data().to_yaml())
    assert load_spec(tmp_path / "saved.yaml", ["seed=7"]).reducers[0].seed == 7


def test_a_stage_is_replaced_only_if_its_type_changes():
    assert load_spec("ppmi-svd", ["context.type=Surface"]).contexts[0].weighting == "triangular"
    assert load_spec({"context": {"window": 2}}, ["context=surface"]).contexts[0].window == 2
    assert load_spec({"context": {"window": 2}}, ["context=document"]).contexts[0].name == "document"


def test_a_csv_export_comes_back_as_csv_and_is_never_overwritten_by_its_model(model, tmp_path):
    model.export(tmp_path / "m.csv", format="csv")
    copy = dsmcore.import_vectors(tmp_path / "m.csv", name="copy", format="csv")
    assert list(copy["dog"]) == list(model["dog"])
    with pytest.raises(dsmcore.DsmError, match="would replace"):
        copy.export(tmp_path / "m.csv", limit=1)
    with pytest.raises(dsmcore.DsmError, match="holds text"):
        dsmcore.import_vectors(tmp_path / "m.csv", format="text")


def test_a_failing_property_keeps_its_own_error(model):
    broken = dsmcore.load("m")
    stored_model(broken).store = None
    with pytest.raises(AttributeError, match="objects"):
        _ = broken.space


def test_the_home_folder_in_an_output(model, tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    model.distances("dog", "cat", output="~/d.tsv")
    assert (tmp_path / "d.tsv").read_text().startswith("\tdog\tcat\n")


def test_a_model_of_turns_can_be_resampled(tmp_path):
    for number in range(6):
        (tmp_path / f"{number}.txt").write_text("Ann: a dog bites\nBob: a cat bites\n")
    spec = {"corpus": {"paths": [tmp_path / "*.txt"], "turns": "label"}, "context": {"boundary": "turn"}}
    assert dsmcore.build(spec).stability("dog", n=1, resamples=2).neighbours[0][0] == "cat"


def test_the_picture_of_a_change_has_each_models_own_similarities(model):
    later = dsmcore.build({}, [*TEXT[1:], ["a", "$dog$", "bites", "a", "dog"]], name="later")
    table = model.plot_change(later, "dog", n=9).table
    assert {*table.column("term")} == {*model, *later} - {"dog"}
    for term, *scores in table:
        expected = [pytest.approx(m.similarity("dog", term)) if term in m else None for m in (model, later)]
        assert scores == expected


def test_frames_as_pandas_reads_them():
    frame = pd.DataFrame({"x": [1, 0, 2], "y": [2, 5, 1]}, index=["a", "b", "c"])
    model = dsmcore.from_matrix(frame.astype("Int64"))
    assert list(model["b"]) == [0, 5]
    assert sorted(model.plot_map(pd.Series(["k", "k", "l"], frame.index)).table.column("term")) == [
        "a",
        "b",
        "c",
    ]
    for given, spec, advice in [
        (frame.reset_index(), {}, "set_index"),
        (frame.where(frame > 0), {}, "'x' has an empty cell"),
        (frame, {"scalers": ["ppmi"]}, "counts=True"),
    ]:
        with pytest.raises(dsmcore.DsmError, match=advice):
            dsmcore.from_matrix(given, spec=spec)


def test_a_spreadsheets_total_is_no_word(tmp_path):
    (path := tmp_path / "t.csv").write_text("word,x,y\ndog,3,1\ncat,1,2\nTotal,4,3\n")
    with pytest.warns(dsmcore.DsmWarning, match="sum of the others"):
        dsmcore.import_vectors(path)
    with pytest.warns(dsmcore.DsmWarning, match="sum of the others"):
        assert read_ratings(path, (), "utf-8")[0] == ["dog", "cat"]
