import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

import dsmcore
from dsmcore.registry.plugins import registry
from dsmcore.spec.parser import load_spec


@pytest.fixture(scope="module")
def validator():
    Draft7Validator.check_schema(schema := json.loads(json.dumps(dsmcore.schema())))
    return Draft7Validator(schema)


def as_an_editor_reads(text):
    """Editors follow YAML 1.2, in which 1e-4 is a number."""
    return yaml.safe_load(re.sub(r"\b(\d)e-", r"\1.0e-", text))


@pytest.mark.parametrize("preset", registry().presets)
def test_presets_are_valid_as_written_and_resolved(validator, preset):
    validator.validate(as_an_editor_reads(registry().presets[preset].read_text("utf-8")))
    validator.validate(load_spec(preset).data())


def test_the_specs_in_the_docs_are_valid(validator):
    pages = (Path(__file__).parents[3] / "docs").rglob("*.md")
    blocks = [b for page in pages for b in re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.S)]
    assert len(blocks) > 15
    for block in blocks:
        if "delta-p" not in block:  # The tutorial's plugin is not installed.
            validator.validate(as_an_editor_reads(block))


@pytest.mark.parametrize(
    "spec",
    [
        {"contxt": "surface"},
        {"context": {"windw": 2}},
        {"context": {"type": "document", "window": 2}},
        {"context": {"weighting": "round"}},
        {"scalers": ["ppmi", "pmmi"]},
        {"reducer": [{"type": "svd", "dimensions": 0}]},
        {"reducer": {"type": "svd", "dimensions": 2.5}},
        {"metric": ["cosine"]},
        {"corpus": {"format": "csv", "document": "line"}},
        {"vocabulary": {"targets": {"min_cont": 2}}},
        {"seed": -1},
    ],
)
def test_the_schema_and_the_parser_refuse_the_same(validator, spec):
    assert not validator.is_valid(spec)
    with pytest.raises(dsmcore.SpecError):
        load_spec(spec)
