"""What a model keeps about how it came about."""

import platform
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from dsmcore._base.runtime import threads
from dsmcore.data.spelling import Spelling
from dsmcore.model.stems import word_stems
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.steps import Step
from dsmcore.store.store import Store

_LIBRARIES = "dsmcore", "numpy", "scipy", "numba", "scikit-learn", "regex"


def model_record(planned: Plan, last: Step, store: Store) -> dict[str, Any]:
    tokenizer = planned.spec.tokenizer
    return {
        "spelling": (tokenizer.spelling if tokenizer else Spelling()).as_data(),
        "roles": {role: [step.key for step in group] for role, group in planned.roles.items()},
        "steps": [step_record(step, store) for step in planned.space.lineage()],
        "inputs": inputs_of(last),
        "threads": threads(),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        **_stems(planned, store),
    }


def _stems(planned: Plan, store: Store) -> dict[str, Any]:
    """With these, a model finds its words under another stemmer even when it has lost its corpus."""
    if "corpus" not in planned.roles or not any(stage.word_by_word for stage in planned.spec.terms):
        return {}
    corpus, words = (store.objects.get(planned.roles[role][0].key, role) for role in ("corpus", "vocabulary"))
    return {"stems": word_stems(planned.spec.terms, corpus, words)}


def inputs_of(last: Step) -> list[dict[str, Any]]:
    """Every file that leads to a step. It is used as the "corpus", or by the step that has this label."""
    return [
        {"name": source.name, "sha256": source.digest, "bytes": source.size, "use": _use(step, place)}
        for step in last.lineage()
        for place, source in enumerate(step.sources)
    ]


def _use(step: Step, place: int) -> str:
    return "corpus" if place < len(step.recipe.get("files", ())) else step.label


def stored_steps(model: StoredModel) -> list[dict[str, Any]]:
    """The records of all a model's steps, with that of the last."""
    return [*model.record["steps"], _record(model.id, model.store.objects.manifest(model.id))]


def step_record(step: Step, store: Store) -> dict[str, Any]:
    asked = {"label": step.label, "recipe": step.recipe, "inputs": [earlier.key for earlier in step.inputs]}
    return _record(step.key, store.objects.manifest(step.key) if step.key in store.objects else asked)


def _record(key: str, manifest: Mapping[str, Any]) -> dict[str, Any]:
    """Copied into the model, so that it outlives the intermediate result."""
    return {
        "label": manifest["label"],
        "key": key,
        "inputs": manifest["inputs"],
        "stages": manifest["recipe"].get("stages", []),
        "settings": {
            name: item for name, item in manifest["recipe"].items() if name not in ("stages", "files")
        },
        "figures": manifest.get("figures", {}),
        "warnings": manifest.get("warnings", []),
        "seconds": manifest.get("seconds"),
        "bytes": sum(file["bytes"] for file in manifest.get("files", {}).values()),
        **{name: manifest[name] for name in ("unrepeatable",) if name in manifest},
    }
