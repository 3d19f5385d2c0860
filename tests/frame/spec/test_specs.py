"""Spec files: what they mean, and how their faults are told."""

import pytest

from dsmcore.errors import SpecError
from dsmcore.spec.parser import load_spec


@pytest.fixture
def spec_file(tmp_path):
    def write(text, name="spec.yaml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def faults_of(source, overrides=()):
    with pytest.raises(SpecError) as caught:
        load_spec(source, overrides)
    return caught.value.faults


def test_defaults_are_the_textbooks():
    spec = load_spec({})
    (context,) = spec.contexts
    assert (context.weighting, context.boundary, context.subsample) == ("uniform", "document", None)
    assert (spec.vocabulary.min_count, spec.scalers, spec.reducers) == (1, (), ())
    assert spec.metric.name == "cosine"
    stated = load_spec({"scalers": ["ppmi"], "reducer": "svd"})
    assert (stated.scalers[0].alpha, stated.reducers[0].power) == (1, 1)


def test_all_faults_come_at_once_with_line_path_and_hint(spec_file):
    path = spec_file(
        "contxt: surface\n"
        "vocabulary:\n"
        "  min_cuont: 3\n"
        "context: {type: surface, window: five, weighting: triangle}\n"
        "scalers: [pppmi]\n"
        "seed: 1\n"
        "seed: 2\n"
    )
    faults = faults_of(path)
    expected = [
        ("line 1", "contxt", "'context'"),
        ("line 3", "vocabulary.min_cuont", "'min_count'"),
        ("line 4", "context.window", "whole number"),
        ("line 4", "context.weighting", "'triangular'"),
        ("line 5", "scalers.0", "'ppmi'"),
        ("line 7", "seed", "twice"),
    ]
    assert len(faults) == len(expected)
    for parts in expected:
        assert any(all(part in fault for part in (str(path), *parts)) for fault in faults), parts


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("context.window=0", "at least"),
        ("context.window=2.5", "whole number"),
        ("context.window=true", "whole number"),
        ("context.window='2'", "whole number"),
        ("context.subsample=.nan", "a number"),
        ("tokenizer.lowercase=2", "true or false"),
        ("seed=-1", "from 0"),
        ("metric=cosine@99", "cosine@1 is installed"),
        ("context.window", "key=value"),
        ("context..window=2", "not a path"),
    ],
)
def test_a_wrong_value_is_refused(setting, complaint):
    (fault,) = faults_of({}, [setting])
    assert complaint in fault


def test_an_exponent_without_a_point_is_a_number(spec_file):
    short, long = (load_spec(spec_file(f"context: {{subsample: {n}}}")) for n in ("1e-5", "0.00001"))
    assert short == long
    assert short.contexts[0].subsample == 1e-5


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbfcontext:\n  window: 2\n",
        b"context:\r\n  window: 2\r\n",
        b"context:\r  window: 2\r",
        b"---\n\ncontext: {type: Surface, window: 2}  # a comment\n",
        b'{"context": {"window": 2}}',
    ],
)
def test_a_spec_reads_the_same_however_it_was_saved(spec_file, saved):
    assert load_spec(spec_file(saved)) == load_spec({"context": {"window": 2}})


def test_extends_merges_mappings_and_replaces_lists_and_other_types(spec_file):
    spec_file(
        "name: base\n"
        "context: {window: 3, weighting: triangular}\n"
        "scalers: [ppmi, log]\n"
        "tokenizer: {type: words, lowercase: false}\n",
        "base.yaml",
    )
    child = "extends: base.yaml\ncontext: {window: 7}\nscalers: [log]\ntokenizer: whitespace\n"
    spec = load_spec(spec_file(child))
    assert (spec.contexts[0].window, spec.contexts[0].weighting) == (7, "triangular")
    assert [scaler.name for scaler in spec.scalers] == ["log"]
    assert (spec.tokenizer.name, spec.tokenizer.lowercase) == ("whitespace", True)
    assert spec.name is None


def test_set_reaches_into_a_preset_and_leaves_the_rest():
    preset = load_spec("ppmi-svd")
    spec = load_spec("ppmi-svd", ["context.window=3", "reducer.dimensions=50", "scalers.0.alpha=0.5"])
    assert (spec.contexts[0].window, spec.reducers[0].dimensions, spec.scalers[0].alpha) == (3, 50, 0.5)
    assert spec.contexts[0].subsample == preset.contexts[0].subsample
    assert spec.reducers[1:] == preset.reducers[1:]


def test_paths_are_relative_to_the_file_that_states_them(spec_file, tmp_path):
    spec_file("corpus: {paths: [texts]}", "shared/base.yaml")
    spec = load_spec(spec_file("extends: shared/base.yaml"))
    assert spec.files.paths == (tmp_path / "shared" / "texts",)


def test_the_specs_seed_reaches_stages_that_state_none():
    spec = load_spec({"seed": 7, "reducer": ["random-indexing", {"type": "svd", "seed": 1}]})
    assert [reducer.seed for reducer in spec.reducers] == [7, 1]


def test_only_a_stage_that_once_took_a_seed_passes_over_it():
    assert load_spec({"context": {"type": "surface", "seed": 3}}) == load_spec({"context": "surface"})
    with pytest.raises(SpecError, match=r"context\.seed: unknown key"):
        load_spec({"context": {"type": "textual", "seed": 3}})


def test_a_resolved_spec_reads_back_the_same(spec_file):
    spec = load_spec("ppmi-svd", ["name=no", "seed=3"])
    assert load_spec(spec_file(spec.data().to_yaml())) == spec


def laughs():
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x, x]"]
    return "\n".join(lines + [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]" for i in range(1, 12)])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("name: " + "[" * 100 + "]" * 100, "limited to"),
        ("name: " + "[" * 100_000, "spec.yaml"),  # Some releases of libyaml refuse it themselves.
        ("name: &a [*a]", "contain itself"),
        (laughs(), "limited to"),
        ("extends: spec.yaml", "loop"),
        ("extends: ppmi-sdv", "'ppmi-svd'"),
        ("context:\n\twindow: 2", "not tabs"),
        ("- a list", "a mapping"),
        ("", "a mapping"),
    ],
    ids=["nested", "deeply nested", "recursive", "aliases", "loop", "no preset", "tab", "list", "empty"],
)
def test_a_file_that_cannot_be_a_spec_is_refused(spec_file, text, complaint):
    (fault,) = faults_of(spec_file(text))
    assert complaint in fault
