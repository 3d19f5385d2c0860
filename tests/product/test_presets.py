"""The classic systems build, and their neighbours make sense."""

import pytest

import dsmcore
from dsmcore.io.demo import demo_folder

COUNTRIES = {"britain", "germany", "russia", "spain", "prussia", "belgium", "italy", "french", "itali"}
GOODS = {"corn", "grain", "cotton", "sugar", "flour", "crop", "crops", "pork", "beef", "food"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One store, so that the corpus is read once."""
    return tmp_path_factory.mktemp("presets")


@pytest.mark.parametrize(
    "preset", ["lsa", "word-space", "hal", "infomap", "random-indexing", "rapp", "hearst", "word-classes"]
)
def test_plain_text_presets_on_the_demo_corpus(preset, shared):
    model = dsmcore.build(preset, demo_folder() / "speeches", store=shared)
    assert len(COUNTRIES & set(model.neighbours("France").column("term"))) >= 2
    assert len(GOODS & set(model.neighbours("wheat").column("term"))) >= 2


@pytest.mark.parametrize("preset", ["rapp", "word-space"])
def test_the_first_dimension_does_not_rule_the_cosine(preset, shared, data):
    models = [
        dsmcore.build(preset, demo_folder() / "speeches", store=shared, overrides=overrides)
        for overrides in ([], ["reducer.power=1"])
    ]
    ours, plain = dsmcore.evaluate(models, "similarity", data / "eval/similarity/EN-MEN-TR-3k.txt").results
    assert ours.spearman > plain.spearman + 0.1


def test_hal_keeps_200_features_with_their_sides():
    model = dsmcore.build("hal", sorted((demo_folder() / "speeches").iterdir())[:5])
    assert len(model.space.features) == 200
    assert {"the-l", "the-r"} <= set(model.space.features)


@pytest.fixture
def treebanks(data):
    return sorted((data / "conllu").glob("en_*.conllu"))


@pytest.mark.parametrize("preset", ["dependency-vectors", "distributional-memory"])
def test_dependency_presets_on_treebanks(preset, treebanks, shared):
    model = dsmcore.build(preset, treebanks, store=shared)
    assert {"she", "they", "we"} & set(model.neighbours("he").column("term"))
    assert model.similarity("year", "month") > model.similarity("year", "food")
    assert ("eat-obj" in model.space.features) == (preset == "distributional-memory")


def test_the_pair_view_of_distributional_memory(treebanks, shared):
    model = dsmcore.build("distributional-memory-pairs", treebanks, store=shared)
    assert model.counts["he say", "nsubj"] > 10
    assert model.similarity("he say", "i think") > model.similarity("he say", "good food")
