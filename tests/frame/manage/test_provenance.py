"""show, diff, dry runs and verify."""

import hashlib
import json
import shutil

import attrs
import numpy as np
import pytest

import dsmcore
from dsmcore._base.runtime import running
from dsmcore.manage.diff import diff
from dsmcore.manage.gc import gc
from dsmcore.manage.show import show
from dsmcore.manage.verify import verify
from dsmcore.pipeline.dry_run import dry_run
from dsmcore.registry.plugins import registry
from support.shelf import SPEC, STEPS, build, flip, folder_of, forge, logged


def test_the_shown_spec_builds_the_same_id(texts, tmp_path, dsm):
    model = dsmcore.build("lsa", texts, name="no", overrides=["vocabulary.min_count=2", "seed=7"])
    (tmp_path / "shown.yaml").write_text(dsm("show", "no", "--spec").stdout, "utf-8")
    built = json.loads(dsm("build", tmp_path / "shown.yaml", "--store", tmp_path / "other", "--json").stdout)
    assert (built["id"], built["name"]) == (model.id, "no")
    assert model.spec.to_yaml() in dsm("show", "no").stdout


def test_show_gives_digests_versions_sizes_and_timings(texts, model, dsm):
    shown = json.loads(dsm("show", "m", "--json").stdout)
    files = [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in sorted(texts.iterdir())]
    assert [(file["file"], file["sha256"]) for file in shown["inputs"]] == files
    assert [step["step"] for step in shown["steps"]] == STEPS
    assert shown["steps"][3]["stages"] == [f"ppmi@{registry().stage('scaler', 'ppmi').version}"]
    assert all(step["size"] > 0 and step["time"] > 0 for step in shown["steps"])
    assert f"numpy {np.__version__}" in shown["software"]
    assert shown["spec"] == model.spec
    assert "<pre>" in show(model)._repr_html_()


def test_the_build_summary_tells_cached_steps_from_new_ones(texts, tmp_path, dsm):
    (tmp_path / "m.yaml").write_text(json.dumps(SPEC))
    assert "Built m@1" in dsm("build", tmp_path / "m.yaml", texts).stdout
    summary = json.loads(
        dsm("build", tmp_path / "m.yaml", texts, "--set", "scalers.0.alpha=0.5", "--json").stdout
    )
    assert [step["cached"] for step in summary["steps"]] == [True] * 3 + [False] * 3
    assert (summary["tokens"], summary["terms"], summary["version"]) == (450, 13, 2)


def test_diff_names_each_changed_setting_and_file(texts, model, dsm):
    (texts / "a.txt").unlink()
    (texts / "d.txt").write_text("owl")
    flip(texts / "b.txt", -2)
    build(texts, "context.subsample=1e-1", "metric=euclidean")
    rows = diff("m@1", "m@2")
    assert rows[:2] == [
        ("spec", "context.subsample", "0.05", "0.1"),
        ("spec", "metric", "cosine", "euclidean"),
    ]
    files = [(key, a is not None, b is not None) for _, key, a, b in rows[2:]]
    assert files == [("a.txt", True, False), ("b.txt", True, True), ("d.txt", False, True)]
    assert "Both are the model" in dsm("diff", "m@1", model.id).stdout


def test_diff_explains_ids_that_differ_in_order_version_or_memory(texts, model, monkeypatch):
    assert diff(model, build(sorted(texts.iterdir(), reverse=True)))[0] == (
        "input",
        "order of files",
        "a.txt",
        "c.txt",
    )
    assert diff(*(dsmcore.build({}, [["a", word]]) for word in "bc")).column("key") == ["tokens in memory"]
    monkeypatch.setattr(registry().stage("scaler", "ppmi"), "version", 99)
    assert [(row[1], row[3]) for row in diff(model, build(texts))] == [("scaler ppmi", "ppmi@99")]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("context.window=3", "surface.window: 2 -> 3"),
        ("scalers=[log]", "stages: [ppmi] -> [log]"),
        ("metric=euclidean", "stages: [cosine] -> [euclidean]"),
    ],
)
def test_a_dry_run_foretells_the_build_and_says_why(texts, model, change, why):
    forecast = dry_run(SPEC, texts, overrides=[change])
    built, log = logged(texts, change)
    running = [row for row in forecast.steps if row[1] == "will run"]
    assert (forecast.id, [row[0] for row in running], running[0][2]) == (built.id, log.steps, why)


def test_a_dry_run_names_a_changed_file_and_a_freed_result(texts, model):
    gc(intermediate=True)
    steps = dry_run(SPEC, texts).steps
    assert steps.column("status") == ["will run"] * 4 + ["not needed", "cached", "cached"]
    assert "no longer in the store" in steps[0][2]
    flip(texts / "b.txt", -2)
    assert dry_run(SPEC, texts, name="m").steps[0] == ("read", "will run", "b.txt changed")


def test_a_dry_run_makes_no_store(texts, store, dsm):
    assert "not built before" in dsm("build", "ppmi-svd", texts, "--dry-run").stdout
    assert not store.exists()


def test_verify_finds_a_flipped_bit_in_any_file(model, store):
    for path in store.glob("objects/*/*"):
        flip(path, path.stat().st_size // 2)
        with running(threads=1):
            report = verify()
        assert not report.sound
        assert report.problems.column("file") == [path.relative_to(store).as_posix()]
        assert report.problems.column("models") == [["m@1"]]
        flip(path, path.stat().st_size // 2)
    assert verify().sound


def test_verify_of_one_model_ignores_another_s_damage_and_repair_clears_it(texts, model, dsm):
    other = build(texts, "scalers.0.alpha=0.5", name="other")
    flip(folder_of(other, "scaled") / "data.npy")
    assert [dsm("verify", *name).exit_code for name in (["m"], ["other"], [], ["--repair"], [])] == [
        0,
        1,
        1,
        1,
        0,
    ]
    assert logged(texts, "scalers.0.alpha=0.5", name="other")[1].steps == ["ppmi"]


def test_verify_misses_no_vectors_that_are_gone(model):
    shutil.rmtree(folder_of(model, "space"))
    assert verify().problems.column("problem") == ["it is missing"]


@pytest.mark.parametrize(("noise", "same"), [(0, True), (1e-6, True), (1e-2, False)])
def test_a_rebuild_tells_rounding_from_another_result(model, noise, same):
    vectors = model.vectors + np.float32(noise) * np.eye(13, 4, -9, np.float32)
    forge(folder_of(model, "space"), "vectors.npy", vectors)
    report = verify("m", rebuild=True)
    assert (report.sound, report.rebuilt.column("same")) == (same, [True] * 4 + [same])
    assert ("identical" in report.rebuilt[-1][3]) == (noise == 0)


def test_a_rebuild_allows_no_difference_in_counts(model):
    forge(folder_of(model, "counts"), "data.npy", model.counts.cells.data + 1)
    assert verify("m", rebuild=True).rebuilt[2] == ("m@1", "counts", False, "differs in data.npy")


def test_a_rebuild_follows_a_moved_corpus_and_names_a_changed_file(texts, model, tmp_path, dsm):
    moved = texts.rename(tmp_path / "moved")
    assert dsm("verify", "m", "--rebuild").exit_code == 1
    assert dsm("verify", "m", moved, "--rebuild").exit_code == 0
    flip(moved / "c.txt", -2)
    assert "c.txt changed" in verify("m", rebuild=True, corpus=moved).rebuilt[0][3]


def test_a_model_of_strings_is_rebuilt_from_the_same_strings():
    strings = ["A dog barks at a cat.", "A cat looks at a dog."]
    model = dsmcore.build({}, texts=strings)
    assert verify(model, texts=iter(strings), rebuild=True).sound
    assert not verify(model, texts=strings[:1], rebuild=True).sound


def test_a_reduced_model_that_newer_software_builds_otherwise_is_still_compared(texts, monkeypatch):
    model = dsmcore.build({"scalers": ["ppmi"], "reducer": {"type": "svd", "dimensions": 2}}, texts)
    ppmi = registry().stage("scaler", "ppmi")
    monkeypatch.setattr(ppmi, "version", ppmi.version + 1)
    monkeypatch.setattr(ppmi, "score", lambda self, table: table.a)
    rows = {part: (same, outcome) for _, part, same, outcome in verify(model, rebuild=True).rebuilt}
    assert (rows["counts"][0], rows["scaled"][0]) == (True, False)
    assert "The stored model still answers queries" in rows["software"][1]


@pytest.mark.parametrize(("text", "sound"), [("A dog barks at a cat.", True), ("A dog can’t bark.", False)])
def test_newer_rules_of_spelling_fail_a_rebuild_only_if_they_change_a_term(text, sound, monkeypatch):
    words = registry().stage("tokenizer", "words")
    with monkeypatch.context() as older:
        older.setattr(words, "version", 1)
        older.setattr(words, "spelling", attrs.evolve(words().spelling, typography=False))
        model = dsmcore.build({}, texts=[text])
    assert verify(model, texts=[text], rebuild=True).sound == sound
