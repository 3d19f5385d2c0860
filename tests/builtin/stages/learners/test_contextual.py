"""These use the real encoder, which is downloaded once."""

from importlib.util import find_spec

import numpy as np
import pytest

import dsmcore
from dsmcore_builtin.shared import encoders

pytestmark = pytest.mark.skipif(
    not find_spec("transformers"), reason="the extra `contextual` is not installed"
)

RIVER = [
    "We fished from the muddy bank of the river .",
    "The boat drifted to the bank of the stream .",
    "Reeds grow on the bank beside the water .",
]
MONEY = [
    "The bank approved my loan application .",
    "She deposited her money in the bank .",
    "The bank raised its interest rates .",
]
NAME = "distilbert/distilbert-base-uncased"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join([*RIVER, *MONEY, "An aardvark sleeps ."]))
    return {"paths": [tmp_path / "a.txt"], "document": "line"}


def contextual(corpus, **settings):
    return dsmcore.build({"corpus": corpus, "learner": {"type": "contextual", **settings}})


@pytest.mark.parametrize("layer", [None, 0, 2])
def test_against_transformers_on_whole_sentences(corpus, layer):
    from transformers import AutoModel, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME)

    def plain(word, sentence):
        pieces, start = tokenizer(sentence, return_tensors="pt"), sentence.index(word)
        states = network(**pieces, output_hidden_states=True).hidden_states[-1 if layer is None else layer][0]
        first, last = pieces.char_to_token(start), pieces.char_to_token(start + len(word) - 1)
        return states[first : last + 1].mean(axis=0).detach().numpy()

    model = contextual(corpus, layer=layer, center=False)
    np.testing.assert_allclose(
        model["bank"], np.mean([plain("bank", s) for s in RIVER + MONEY], 0), atol=1e-4
    )
    np.testing.assert_allclose(model["aardvark"], plain("aardvark", "An aardvark sleeps ."), atol=1e-4)
    for word, text in ("bank", "The bank's door."), ("well-known", "A well-known aardvark."):
        np.testing.assert_allclose(model.contextual_vector(word, text), plain(word, text), atol=1e-4)


def test_a_decoder_s_inner_layer_is_not_normalised_as_its_last_is():
    from transformers import AutoModel, AutoTokenizer

    name, words = "distilbert/distilgpt2", ["the", "old", "bank"]
    pieces = AutoTokenizer.from_pretrained(name)(" the old bank", return_tensors="pt")
    states = AutoModel.from_pretrained(name)(**pieces, output_hidden_states=True).hidden_states
    for layer in 2, 6:
        learner = {"type": "contextual", "encoder": name, "layer": layer, "center": False}
        model, expected = dsmcore.build({"learner": learner}, [words]), states[layer][0].detach().numpy()
        np.testing.assert_allclose([model[word] for word in words], expected, atol=1e-3)
        np.testing.assert_allclose(model.contextual_vector("bank", "the old bank"), expected[2], atol=1e-3)


def test_every_word_of_a_sentence_past_the_encoder_s_limit_gets_its_vector():
    words = [f"достопримечательность{a}{b}" for a in "бвгдклм" for b in "аеиоуыэюянпрст"]
    learner = {"type": "contextual", "layer": 0, "center": False}
    model = dsmcore.build({"learner": learner}, [words, ["short", "one"]])
    assert len(words) == 98 and np.linalg.norm(model.vectors, axis=1).min() > 1
    # An English encoder takes these letter by letter, so an eighth of the sentence is what fits.
    alone = dsmcore.build({"learner": learner}, [words[-13:]])
    np.testing.assert_allclose(model[words[-1]], model.contextual_vector(words[-1], " ".join(words)), 1e-4)
    np.testing.assert_allclose(model[words[-1]], alone[words[-1]], atol=1e-4)


def test_an_encoder_s_folder_enters_the_id_by_content(corpus, tmp_path):
    def planned(folder):
        return dsmcore.dry_run(
            {"corpus": corpus, "learner": {"type": "contextual", "encoder": str(folder)}}
        ).id

    (folder := tmp_path / "encoder").mkdir()
    (folder / "config.json").write_text("{}")
    first = planned(folder)
    folder = folder.rename(tmp_path / "moved")
    assert planned(folder) == first
    (folder / "config.json").rename(folder / "config.old")
    assert planned(folder) != first


def test_a_sample_uses_so_many_occurrences(corpus):
    model = contextual(corpus, sample=1, center=False)
    uses = [model.contextual_vector("bank", sentence) for sentence in RIVER + MONEY]
    assert sum(np.allclose(model["bank"], use, atol=1e-4) for use in uses) == 1


def test_a_sentence_decides_the_neighbours_and_the_senses(corpus, tmp_path):
    model = contextual(corpus)
    assert "river" in model.contextual_neighbours(
        "bank", "They swam to the far bank of the lake.", n=4
    ).column("term")
    assert "loan" in model.contextual_neighbours("bank", "He owes the bank a mortgage.", n=4).column("term")
    assert dsmcore.build({"corpus": corpus}).senses("bank", k=2, encoder=NAME).senses.column("share") == [
        0.5,
        0.5,
    ]
    rows = [f"bank\t{sense}\t{s}" for sense, own in (("river", RIVER), ("money", MONEY)) for s in own]
    (tmp_path / "senses.tsv").write_text("\n".join(["target\tsense\tsentence", *rows]))
    assert model.sense_purity(tmp_path / "senses.tsv", encoder=NAME).column("purity") == [1, 1]


def test_the_commit_is_in_the_id_and_outlives_a_moved_branch(corpus, monkeypatch):
    model = contextual(corpus)
    before, real = model.contextual_vector("bank", RIVER[0]), encoders._commit
    assert real(NAME, "main") in str(dsmcore.show(model).steps.column("stages"))
    monkeypatch.setattr(encoders, "_commit", lambda name, at: "f" * 40 if at == "main" else real(name, at))
    assert dsmcore.dry_run(model.spec).id != model.id
    np.testing.assert_array_equal(model.contextual_vector("bank", RIVER[0]), before)


def test_an_encoder_that_cannot_be_loaded(corpus, tmp_path):
    (tmp_path / "encoder").mkdir()
    (tmp_path / "encoder" / "config.json").write_text("{}")
    with pytest.raises(dsmcore.DsmError, match="hf download"):
        contextual(corpus, encoder=str(tmp_path / "encoder"))
