"""What holds for each of the rival families: it builds, reloads, and answers or says who can."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import dsmcore
from dsmcore.io.demo import demo_folder
from dsmcore.registry.plugins import registry
from dsmcore.spec.parser import load_spec
from dsmcore_builtin.shared import wordnet

PRESETS = [name for name in registry().presets if load_spec(name).learner or name in ("plsa", "lda")]
QUERIES = {
    "topics": ([], {"plsa", "lda"}),
    "next-words": (["the"], {"ngram", "brown"}),
    "probability": (["the navy"], {"ngram", "brown"}),
    "generate": ([], {"ngram", "brown"}),
    "classes": (["navy"], {"brown"}),
    "fill-gap": (["the _ of"], {"beagle"}),
    "contextual-vector": (["navy", "The navy sails."], {"contextual"}),
    "collocates": (["navy"], set(PRESETS)),
    "compositionality": (["public debt"], None),
    "neighbours": (["navy"], set(PRESETS)),
    "profile": (["navy"], set(PRESETS)),
    "explain": (["army", "navy"], set(PRESETS)),
    "kwic": (["navy"], set(PRESETS)),
    "senses": (["war"], set(PRESETS)),
    "analogy": (["war", "army", "sea"], set(PRESETS)),
}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_builds_reloads_and_answers(preset, dsm, store):
    if preset == "contextual" and not find_spec("transformers"):
        pytest.skip("the extra `contextual` is not installed")
    if preset in ("word2vec", "fasttext"):
        pytest.importorskip("gensim")
    if preset.startswith("wordnet"):
        try:
            wordnet.folder()
        except dsmcore.DsmError as error:
            pytest.skip(str(error))
    built = dsmcore.build(preset, sorted((demo_folder() / "speeches").iterdir())[20:30])
    assert {path.suffix for path in (store / "objects").rglob("*") if path.is_file()} == {".npy", ".json"}
    assert all(np.load(path, allow_pickle=False).dtype != object for path in store.rglob("*.npy"))
    assert dsmcore.verify().sound
    assert (
        json.loads(dsm("neighbours", preset, "navy", "--json").stdout) == built.neighbours("navy").to_json()
    )
    for query, (arguments, able) in QUERIES.items():
        result = dsm(query, preset, *arguments)
        if able is not None:
            assert (result.exit_code == 0) == (preset in able), (query, result.stderr)
        if result.exit_code and (able or load_spec(preset).learner):
            assert any(f"`{name}`" in result.stderr for name in ["ppmi-svd", *(able or ())]), result.stderr


def test_every_preset_is_in_the_comparison_table():
    page = (Path(__file__).parents[2] / "docs/benchmarks.md").read_text("utf-8")
    table = page.partition("## Every preset")[2].partition("\n## ")[0]
    assert [name for name in registry().presets if f"| `{name}` |" not in table] == []


@pytest.mark.parametrize(
    ("preset", "module"), [("word2vec", "gensim"), ("fasttext", "gensim"), ("contextual", "transformers")]
)
def test_a_missing_extra_names_its_install_command(preset, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    overrides = ["learner.revision=unasked"] if preset == "contextual" else []
    with pytest.raises(dsmcore.DsmError, match=r"pip install '\.\[(word2vec|contextual)\]'"):
        dsmcore.build(preset, [["a"]], overrides=overrides)


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ({"extends": "ppmi-svd", "learner": "ngram"}, "a `learner` or a `context`"),
        ({"learner": "ngram", "vocabulary": {"min_nonzero": 2}}, "vocabulary.min_nonzero"),
        ({"learner": "ngram", "corpus": {"format": "triples"}}, "needs text"),
        ({"extends": "word2vec", "context": {"window": 2}}, "Did you mean learner.window"),
        ({"extends": "word2vec", "reducer": {"dimensions": 9}}, "Did you mean learner.dimensions"),
        ({"extends": "lda", "learner": {"topics": 5}}, "Did you mean reducer.topics"),
        ({"learner": "word2vec", "scalers": ["ppmi"]}, "needs counts"),
    ],
)
def test_specs_that_make_no_sense(spec, problem):
    with pytest.raises(dsmcore.SpecError, match=problem):
        load_spec(spec)
