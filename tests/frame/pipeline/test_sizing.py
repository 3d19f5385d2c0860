"""Settings that follow the corpus's size: every way to a model gives them the same numbers."""

import warnings

import numpy as np
import pytest
from attrs import evolve, frozen

import dsmcore
from dsmcore.stages import RowScaler, param
from dsmcore_builtin.shared.sizes import suited_to
from dsmcore_builtin.stages.tokenizers.words import Words

SMALL, LARGER = (2, 0.0, 25), (3, 0.0, 50)


def lines(tokens, seed=0):
    numbers = np.random.default_rng(seed).zipf(1.3, (tokens // 100, 100)) % 150
    return "".join(" ".join(f"w{number}" for number in row) + "\n" for row in numbers.tolist())


def settings(spec):
    return spec["vocabulary"]["min_count"], spec["scalers"][0]["cutoff"], spec["reducer"][0]["dimensions"]


@pytest.fixture
def folder(write):
    return write("a.txt", lines(30_000)).parent


def test_the_stored_spec_has_the_numbers_and_stating_them_gives_the_same_model(folder):
    model = dsmcore.build("ppmi-svd", folder)
    assert settings(model.spec) == SMALL and model.vectors.shape[1] == 25
    stated = {"vocabulary.min_count": 2, "scalers.0.cutoff": 0, "reducer.0.dimensions": 25}
    assert dsmcore.build("ppmi-svd", folder, overrides=stated).id == model.id
    assert dsmcore.build(model.spec).id == model.id
    assert dsmcore.verify(model, rebuild=True).sound


def test_a_stated_number_stays(folder):
    model = dsmcore.build("ppmi-svd", folder, overrides={"reducer.0.dimensions": 7})
    assert settings(model.spec) == (*SMALL[:2], 7)


def test_a_dry_run_gives_the_id_and_writes_nothing(folder, store):
    forecast = dsmcore.dry_run("ppmi-svd", folder)
    assert not store.exists() and set(forecast.steps.column("status")) == {"will run"}
    assert dsmcore.build("ppmi-svd", folder).id == forecast.id
    assert set(dsmcore.dry_run("ppmi-svd", folder).steps.column("status")) == {"cached"}


def test_a_corpus_that_grows_past_a_step_gets_its_numbers(folder, write, tmp_path, digests, monkeypatch):
    small = dsmcore.build("ppmi-svd", folder)
    write("b.txt", lines(25_000, seed=1))
    fresh = dsmcore.build("ppmi-svd", folder, store=tmp_path / "fresh")
    assert any("min_count: 2 -> 3" in why for why in dsmcore.dry_run("ppmi-svd", folder).steps.column("why"))
    tokenised, tokenize = [], Words.tokenize
    monkeypatch.setattr(
        Words, "tokenize", lambda self, texts: tokenised.extend(texts) or tokenize(self, texts)
    )
    grown = dsmcore.build("ppmi-svd", folder)
    assert [document.name for document in tokenised] == ["b.txt"]
    assert settings(grown.spec) == LARGER and digests(grown) == digests(fresh)
    assert settings(dsmcore.build(small.spec).spec) == SMALL


def test_the_size_is_that_of_the_chosen_documents(folder, write):
    write("b.txt", lines(25_000, seed=1))
    spec = {"extends": "ppmi-svd", "corpus": {"name_pattern": "{letter}", "where": {"letter": "a"}}}
    assert settings(dsmcore.build(spec, folder).spec) == SMALL


def test_a_sweep_scores_the_model_that_a_build_makes(folder, write):
    pairs = write("../pairs.tsv", "".join(f"w{n}\tw{n + 1}\t{n * 7 % 11}\n" for n in range(2, 80, 2)))
    spec = {"extends": "ppmi-svd", "sweep": {"context.window": [2, 3]}}
    swept = dsmcore.sweep(spec, folder, evaluate={"similarity": [pairs]})
    window = {"context.window": swept.spec["context"]["window"]}
    assert settings(swept.spec) == SMALL and not swept.failed
    assert dsmcore.build(swept.spec).id == swept.id
    assert np.array_equal(
        dsmcore.build("ppmi-svd", folder, overrides=window).vectors, dsmcore.build(swept.spec).vectors
    )


def test_a_starter_spec_keeps_auto(folder, tmp_path):
    written = dsmcore.init(folder, output=tmp_path / "mine.yaml")
    assert "dimensions: auto" in written.read_text("utf-8")
    assert dsmcore.build(written).id == dsmcore.build("ppmi-svd", folder).id


def test_ready_counts_have_no_size(write):
    cells = np.random.default_rng(0).integers(1, 9, (6, 4))
    rows = "".join(f"t{n}\t" + "\t".join(map(str, row)) + "\n" for n, row in enumerate(cells))
    spec = {"corpus": {"format": "matrix"}, "reducer": {"type": "svd", "dimensions": "auto"}}
    with pytest.warns(match="300") as caught:
        model = dsmcore.build(spec, write("counts.tsv", "word\ta\tb\tc\td\n" + rows))
    assert model.spec["reducer"]["dimensions"] == 300 and len(caught) == 1


@pytest.mark.parametrize(("tokens", "warned"), [(19_900, 1), (20_000, 0)])
def test_a_build_says_once_that_a_corpus_is_too_small(tokens, warned, write, dsm):
    path = write("a.txt", lines(tokens))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        dsmcore.build("ppmi-svd", path)
    assert sum("too few for any recipe" in str(each.message) for each in caught) == warned
    assert " ".join(dsm("build", "ppmi-svd", path).stderr.split()).count("too few for any recipe") == warned


def test_a_plugin_is_told_the_size(folder, register):
    @register
    @frozen
    class PerToken(RowScaler):
        name = "per-token"
        tokens: int | None = param(None, "What to divide by.")

        def for_size(self, tokens):
            return self if self.tokens else evolve(self, tokens=tokens or 1)

        def scale(self, block):
            return block.matrix / self.tokens

    model = dsmcore.build({"scalers": ["per-token"]}, folder)
    assert model.spec["scalers"][0]["tokens"] == 30_000
    assert model.space.matrix.sum() == pytest.approx(model.counts.matrix.sum() / 30_000)


def test_no_setting_falls_as_a_corpus_grows():
    steps = np.array([suited_to(int(tokens)) for tokens in [0, *np.geomspace(1, 1e11, 60)]])
    assert (np.diff(steps, axis=0) >= 0).all() and (steps[-1, 1:] > steps[0, 1:]).all()
