"""Plugins as they are found: good ones, broken ones, and ones that want a name that is taken."""

import json

import pytest

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.registry.plugins import registry

GOOD = '''
import dsmcore
from dsmcore.stages import Measure, param

class Twice(Measure):
    """2a."""
    name = "twice"
    def score(self, t):
        return 2 * t.a

@dsmcore.hookimpl
def dsm_stages():
    return [Twice]
'''
OTHER = GOOD.replace('"twice"', '"other"')
BROKEN = {
    "raise RuntimeError('no licence')": "RuntimeError: no licence",
    "import sys; sys.exit(3)": "SystemExit: 3",
    "def (": "SyntaxError",
    OTHER.replace("return [Twice]", "return 1 / 0"): "failed in dsm_stages: ZeroDivisionError",
    OTHER.replace("return [Twice]", "return [Twice()]"): "is not a stage class",
    OTHER.replace("dsm_stages()", "dsm_stages(kinds)"): "cannot be loaded",
    OTHER.replace("dsm_stages", "dsm_stage"): "unknown hook 'dsm_stage'. Did you mean 'dsm_stages'?",
    OTHER.replace("@dsmcore.hookimpl", ""): "must mark dsm_stages",
    OTHER.replace("class Twice", "@dsmcore.register\nclass Twice"): "does not register it",
    OTHER.replace("def score", "def scor"): "Twice must define score",
    OTHER.replace('"other"', '"My Measure"'): "needs a `name`",
    OTHER.replace('"other"', '"other"; k: int = param(1, "K.")'): "needs the decorator @attrs.frozen",
}


@pytest.mark.parametrize(("source", "cause"), BROKEN.items(), ids=BROKEN.values())
def test_a_broken_plugin_is_reported_and_takes_no_other_down(install, dsm, source, cause):
    install("broken", source)
    install("good", GOOD)
    listed = dsm("plugins", "scaler", "--json")
    origins = {row["name"]: row["origin"] for row in json.loads(listed.stdout)}
    assert (origins["twice"], origins["ppmi"].split()[0]) == ("dsm-good 1.0", "dsmcore")
    assert "other" not in origins
    assert listed.stderr.count("'broken' (dsm-broken 1.0)") == 1
    assert cause in listed.stderr


def test_a_spec_that_needs_a_plugin_with_a_missing_dependency(install, dsm, text):
    install("needy", "import absent_library\n" + GOOD)
    result = dsm("build", "ppmi-svd", text, "--set", "scalers=[twice]")
    error = result.stderr.partition("Error: ")[2]
    assert result.exit_code == 1
    assert all(part in error for part in ("'twice'", "'needy' (dsm-needy 1.0)", "'absent_library'"))


def test_a_dependency_that_is_missed_only_when_the_stage_runs(install, text):
    install("needy", GOOD.replace("return 2 * t.a", "import absent_library"))
    with pytest.raises(DsmError, match=r"'needy' \(dsm-needy 1.0\).*'absent_library'"):
        dsmcore.build({"scalers": ["twice"]}, text)


def test_a_broken_plugin_fails_the_check(install, dsm):
    assert dsm("plugins", "pmi", "--check").exit_code == 0
    install("broken", "def (")
    assert dsm("plugins", "pmi", "--check").exit_code == 1


def test_a_built_in_keeps_its_name(install):
    install("aaa", GOOD.replace('"twice"', '"ppmi"'))
    with pytest.warns(DsmWarning, match=r"'aaa' \(dsm-aaa 1.0\) offers the scaler 'ppmi', but 'builtin'"):
        assert registry().stage("scaler", "ppmi").__name__ == "Ppmi"


def test_of_two_plugins_with_one_name_the_same_one_always_wins(install):
    install("second", GOOD)
    install("first", GOOD)
    with pytest.warns(DsmWarning, match="'second' .* 'twice', but 'first' .* has taken"):
        assert registry().stage("scaler", "twice").__module__ == "first"


def test_a_preset_and_a_query_from_a_plugin(install, dsm, text, tmp_path):
    (tmp_path / "near.yaml").write_text("context: {window: 1}")
    source = f'''
    from pathlib import Path
    import dsmcore

    def count(model, word: str, *, feature: str = "a") -> float:
        """Count a pair."""
        return model.counts[word, feature]

    @dsmcore.hookimpl
    def dsm_queries():
        return [count]

    @dsmcore.hookimpl
    def dsm_presets():
        return {{"near": Path({str(tmp_path / "near.yaml")!r})}}
    '''
    install("more", source)
    assert dsmcore.build("near", text).count("dog", feature="bites") == 2
    assert dsm("count", "near", "dog", "--feature", "the", "--json").stdout.strip() == "3.0"


def test_the_listing_gives_parameters_and_origin(install, dsm):
    install("good", GOOD)
    assert json.loads(dsm("plugins", "--origin", "dsm_good", "--json").stdout) == [
        {"kind": "scaler", "name": "twice", "parameters": ["positive"], "origin": "dsm-good 1.0"}
    ]
    (ppmi,) = json.loads(dsm("plugins", "ppmi", "--json").stdout)
    alpha = next(row for row in ppmi["parameters"] if row["parameter"] == "alpha")
    assert (alpha["default"], alpha["takes"]) == ("1", "a number (above 0, at most 1)")
    assert all(f"The {kind} dice" in dsm("plugins", "dice").stdout for kind in ("scaler", "metric"))


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("scalar", "Did you mean 'scaler'"),
        ("metric pmi", "no metric 'pmi'"),
        ("--origin x", "only from dsmcore"),
    ],
)
def test_asking_for_what_is_not_there(dsm, words, hint):
    result = dsm("plugins", *words.split())
    assert result.exit_code == 1
    assert hint in result.stderr


def test_no_hook_option_lets_a_plugin_take_a_built_in_name(install):
    install("sly", GOOD.replace('"twice"', '"ppmi"').replace("hookimpl", "hookimpl(trylast=True)"))
    with pytest.warns(DsmWarning, match="'sly'.* offers the scaler 'ppmi'"):
        assert registry().origin(registry().stage("scaler", "ppmi")).is_built_in


@pytest.mark.parametrize("name", ["terms", "build"])
def test_a_query_that_could_never_be_reached_is_reported(install, dsm, name):
    hook = f"@dsmcore.hookimpl\ndef dsm_queries():\n    return [{name}]"
    install("shadowed", f"import dsmcore\ndef {name}(model): ...\n{hook}")
    with pytest.warns(DsmWarning, match=f"query '{name}'"):
        dsm("--help")
