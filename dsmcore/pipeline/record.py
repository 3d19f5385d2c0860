"""What a model keeps about how it came about."""

import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import attrs

from dsmcore._base.runtime import threads
from dsmcore.data.space import Space
from dsmcore.data.spelling import Spelling
from dsmcore.model.stems import word_stems
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.plan import Plan
from dsmcore.pipeline.steps import Recipe, Step, ValueOf
from dsmcore.store.store import Store

_LIBRARIES = "dsmcore", "numpy", "scipy", "numba", "scikit-learn", "regex"


@attrs.frozen(eq=False)
class RecordModel(Step[Mapping[str, Any]]):
    """The last step, whose key is the model's id and whose result is the model's record."""

    plan: Plan
    store: Store
    label = "model"
    kind = "model"

    @property
    def inputs(self) -> Sequence[Step[Space]]:
        return [self.plan.space]

    def describe(self, recipe: Recipe) -> dict[str, Any]:
        return recipe.stages(self.plan.spec.metric)

    def run(self, value_of: ValueOf) -> Mapping[str, Any]:
        return self.record(value_of(self.plan.space))

    def record(self, space: Space) -> Mapping[str, Any]:
        """How the model came about, once its metric has accepted the space."""
        spec = self.plan.spec
        spec.metric.check_vectors(space)
        return {
            "spelling": (spec.tokenizer.spelling if spec.tokenizer else Spelling()).as_data(),
            "roles": {role: [step.key for step in group] for role, group in self.plan.roles.items()},
            "steps": [step_record(step, self.store) for step in self.plan.space.lineage()],
            "inputs": inputs_of(self),
            "threads": threads(),
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
            **self._stems(),
        }

    def _stems(self) -> dict[str, Any]:
        """With these, a model finds its words under another stemmer even when it has lost its corpus."""
        terms, corpus, vocabulary = self.plan.spec.terms, self.plan.corpus, self.plan.vocabulary
        if not (corpus and vocabulary and any(term.word_by_word for term in terms)):
            return {}
        text, words = (self.store.objects.get(step.key, step.kind) for step in (corpus, vocabulary))
        return {"stems": word_stems(terms, text, words)}


def inputs_of(last: Step[object]) -> list[dict[str, Any]]:
    """Every file that leads to a step. It is used as the "corpus", or by the step that has this label."""
    return [
        {"name": source.name, "sha256": source.digest, "bytes": source.size, "use": _use(step, place)}
        for step in last.lineage()
        for place, source in enumerate(step.sources)
    ]


def _use(step: Step[object], place: int) -> str:
    return "corpus" if place < len(step.recipe.get("files", ())) else step.label


def stored_steps(model: StoredModel) -> list[dict[str, Any]]:
    """The records of all a model's steps, with that of the last."""
    return [*model.record["steps"], _record(model.id, model.store.objects.manifest(model.id))]


def step_record(step: Step[object], store: Store) -> dict[str, Any]:
    """What a model keeps of a step. One that the store lacks has no figures."""
    asked = {"label": step.label, "recipe": step.recipe, "inputs": [earlier.key for earlier in step.inputs]}
    return _record(step.key, store.objects.manifest(step.key) if step.key in store.objects else asked)


def _record(key: str, manifest: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a manifest that is copied into the model, to outlive the intermediate result."""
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
