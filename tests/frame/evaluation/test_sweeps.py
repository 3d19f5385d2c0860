"""Sweeps, against the same settings built and evaluated one by one."""

import csv
import io
import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning, evaluate, sweep
from dsmcore.evaluation.item_set import ItemSet
from dsmcore.spec.stages import make_stage
from dsmcore.store.store import Store
from dsmcore_builtin.stages.contexts.surface import Surface
from dsmcore_builtin.stages.reducers import svd

BASE = """\
corpus: {paths: [corpus.txt], document: line}
context: {type: surface, window: 2}
scalers: [ppmi]
reducer: {type: svd, dimensions: 4}
sweep:
  evaluate: {similarity: pairs.txt}
"""
GRID = "  context.window: [1, 3]\n  reducer: {dimensions: [2, 6], power: [0, 1]}\n"


@pytest.fixture
def spec_of(file_of):
    """Words stand on a ring, and occur with those near them. The ratings say how near."""
    random = np.random.default_rng(0)
    lines = (random.normal(random.integers(40), 6, size=8).round().astype(int) % 40 for _ in range(300))
    file_of("\n".join(" ".join(f"w{n}" for n in line) for line in lines), "corpus.txt")
    file_of([(f"w{a}", f"w{(a + s) % 40}", -s) for a in range(40) for s in (1, 4, 9, 15)], "pairs.txt")
    return lambda grid=GRID: file_of(BASE + grid, "grid.yaml")


@pytest.fixture
def calls(monkeypatch):
    """How often the corpus was counted, and an SVD computed."""
    counted = Counter()

    def watch(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: counted.update([name]) or real(*a, **k))

    watch(Surface, "count")
    watch(svd, "truncated_svd")
    return counted


def test_scores_are_those_of_single_builds(spec_of, tmp_path):
    result = sweep(spec_of())
    for row in result.ranking.to_json():
        model = dsmcore.build(spec_of(), overrides={key: row[key] for key in row if "." in key})
        halves = (
            evaluate(model, "similarity", tmp_path / "pairs.txt", half=h, resamples=0)
            for h in ("tuning", "held-out")
        )
        assert (row["tuning"], row["held_out"]) == pytest.approx([half.spearman for half in halves], abs=1e-3)
    assert len({row[1:4] for row in result.ranking}) == result.settings == 8
    assert result.ranking.column("tuning") == sorted(result.ranking.column("tuning"), reverse=True)


def test_shared_stages_run_once_and_leave_no_model(spec_of, calls, store):
    sweep(spec_of(GRID + "  scalers: [[ppmi], [log], [sqrt]]\n"))
    assert calls == {"count": 2, "truncated_svd": 6}
    assert not Store(store).objects.keys()
    assert not [path for path in (store / "sweeps" / "work").iterdir() if path.is_dir()]


def test_a_built_models_counts_are_reused(spec_of, calls):
    model = dsmcore.build(spec_of(), overrides={"context.window": 3})
    sweep(spec_of())
    assert calls["count"] == 2
    assert dsmcore.load(model.name).counts.matrix.nnz


def test_effects_are_means_by_value(spec_of):
    result = sweep(spec_of())
    rows = result.ranking.to_json()
    for parameter, value, count, tuning, held_out, effect in result.effects:
        own = np.array([(row["tuning"], row["held_out"]) for row in rows if row[parameter] == value])
        assert (count, tuning, held_out) == pytest.approx((4, *own.mean(axis=0)))
        assert effect == pytest.approx(tuning - np.mean(result.ranking.column("tuning")))
    sizes = np.abs(result.effects.column("effect")[::2]).tolist()
    assert len(sizes) == 3 and sizes == sorted(sizes, reverse=True)


def test_the_held_out_half_has_no_say(spec_of, tmp_path, file_of):
    before, item_set = sweep(spec_of()), ItemSet.of(make_stage("task", "similarity"), tmp_path / "pairs.txt")
    held_out = item_set.half("held-out", 0).items
    file_of([(*item[:2], -item[2]) if item in held_out else item for item in item_set.items], "pairs.txt")
    after = sweep(tmp_path / "grid.yaml")
    assert (after.id, after.resumed, after.held_out) == (before.id, 0, pytest.approx(-before.held_out))


def test_the_saved_winner_builds_the_model_that_was_scored(dsm, spec_of, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    saved = tmp_path / "elsewhere" / "best.yaml"
    result = json.loads(dsm("sweep", spec_of(), "--save", saved, "--json").stdout)
    model = dsmcore.build(saved)
    alone, (reported,) = (
        evaluate(model, "similarity", tmp_path / "pairs.txt", half="held-out"),
        result["scores"],
    )
    assert model.id == result["id"]
    assert (reported["score"], reported["low"], reported["high"]) == (alone.spearman, *alone.interval)
    assert dsm("sweep", spec_of(), "--save", spec_of()).exit_code == 1


def test_table_and_csv(dsm, spec_of, tmp_path):
    assert "And 5 more." in dsm("sweep", spec_of(), "-n", 3).stdout
    given = "--evaluate", "similarity", tmp_path / "pairs.txt", "--sample", 5
    rows = list(csv.DictReader(io.StringIO(dsm("sweep", spec_of(), *given, "--csv").stdout)))
    assert [row["rank"] for row in rows] == list("12345")


def test_a_sample_is_seeded(spec_of):
    spec = spec_of(
        f"  reducer.power: {[n / 10 for n in range(20)]}\n  metric: [cosine, euclidean]\n  sample: 3\n"
    )
    first, again, other = (
        {row[1:3] for row in sweep(spec, overrides={"seed": s}).ranking} for s in (0, 0, 1)
    )
    assert len(first) == 3 and first == again != other


def test_it_resumes_after_a_kill(spec_of, calls, tmp_path):
    dying = """
import os, sys, dsmcore
class Killer(dsmcore.Observer):
    def started(self, task):
        if task.startswith("3 of"):
            os._exit(9)
dsmcore.sweep(sys.argv[1], observer=Killer())
"""
    assert subprocess.run([sys.executable, "-c", dying, spec_of()], check=False).returncode == 9
    result = sweep(spec_of())
    assert (result.resumed, calls) == (2, {"count": 1, "truncated_svd": 1})
    assert result.ranking == sweep(spec_of(), store=tmp_path / "fresh").ranking
    calls.clear()
    assert (sweep(spec_of()).resumed, calls) == (8, {})


def test_a_spoiled_score_is_made_again(spec_of, store):
    before = sweep(spec_of())
    spoiled = next(store.glob("sweeps/scores/*/*.npz"))
    spoiled.write_bytes(spoiled.read_bytes()[:100])
    after = sweep(spec_of())
    assert (after.resumed, after.ranking) == (7, before.ranking)


def test_it_goes_on_past_failed_settings(spec_of, monkeypatch):
    real = Surface.count
    monkeypatch.setattr(Surface, "count", lambda self, *a: 1 / 0 if self.window == 3 else real(self, *a))
    with pytest.warns(DsmWarning, match="failed"):
        result = sweep(spec_of("  context.window: [-1, 2, 3]\n  vocabulary.min_count: [1, 9999]\n"))
    assert [row[1:3] for row in result.ranking] == [(2, 1)]
    reasons = {row[:2]: row[2] for row in result.failures}
    assert len(reasons) == result.failed == 5
    assert (
        "window" in reasons[-1, 1]
        and "ZeroDivisionError" in reasons[3, 1]
        and "min_count" in reasons[2, 9999]
    )


def test_dropping_words_does_not_pay(spec_of):
    result = sweep(spec_of("  vocabulary.max_size: [20, 40]\n"))
    assert (result.missing, result.ranking.column("vocabulary.max_size")) == ("worst", [40, 20])


def test_tasks_take_parameters_and_are_averaged(spec_of, file_of, tmp_path):
    classes = file_of([(f"w{n}", "abcd"[n // 10]) for n in range(40)], "classes.txt")
    tasks = {
        "similarity": [tmp_path / "pairs.txt"],
        "categories": {"data": classes, "method": "hierarchical"},
    }
    result = sweep(spec_of("  context.window: [1, 3]\n"), evaluate=tasks)
    alone = evaluate(
        dsmcore.build(result.spec), "categories", classes, half="held-out", method="hierarchical"
    )
    assert result.scores[1][1:3] == ("purity", alone.purity)
    assert result.held_out == pytest.approx(np.mean(result.scores.column("score")))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ("", "must list the values to try"),
        ("  contxt.window: [1, 2]\n", "line 7.*Did you mean 'context'"),
        ("  context.window: 2\n", "one list of values"),
        ("  context.windw: [1, 2]\n", "Every setting failed.*Did you mean 'window'"),
        (f"  seed: {list(range(200))}\n  context.window: {list(range(200))}\n", "not 40,000.*`sample`"),
    ],
    ids=["no values", "unknown key", "no list", "unknown parameter", "too many"],
)
def test_plain_messages(spec_of, grid, message):
    with pytest.raises(DsmError, match=message):
        sweep(spec_of(grid))
