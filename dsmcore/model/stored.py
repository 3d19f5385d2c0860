"""What the store holds of one model: a space, a metric, and the way back to the counts and the text."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore.data.space import Axis, Counts, Space
from dsmcore.errors import DsmError, SpecError, StoreError
from dsmcore.results import Report
from dsmcore.spec.stages import make_stage
from dsmcore.spec.writing import SpecData
from dsmcore.stages.metric import Metric
from dsmcore.store.codecs import ROLE_KINDS
from dsmcore.store.store import Store

if TYPE_CHECKING:
    from dsmcore.data.corpus import Corpus
    from dsmcore.data.vocabulary import Vocabulary


class Summary(Report):
    """A model's id, metric and sizes. A size is absent if the way it was built did not have it."""

    id: str
    """The SHA-256 digest of its spec and its inputs."""
    metric: str
    """The name of its metric."""
    documents: int
    """How many documents the corpus has."""
    tokens: int
    """How many tokens it has."""
    types: int
    """How many different terms it has, including those too rare for a vector."""
    terms: int
    """How many terms have a vector."""
    features: int
    """How many columns the counts have."""
    cells: int
    """How many cells of the last sparse matrix are not zero."""
    dimensions: int
    """How many columns a dense space has."""


class StoredModel:
    """One version of a model in a store. Nothing is read until it is asked for."""

    def __init__(self, store: Store, name: str, version: Mapping[str, Any]) -> None:
        self.store, self.name = store, name
        self.id: str = version["id"]
        self.version: int = version["version"]
        self.created: str = version["created"]
        self.spec = SpecData(version["spec"])

    @property
    def reference(self) -> str:
        """`name@version`, which stands for this model whatever is built later."""
        return f"{self.name}@{self.version}"

    @cached_property
    def record(self) -> Mapping[str, Any]:
        """How the model came about: its steps, inputs and library versions."""
        return cast(Mapping[str, Any], self.store.objects.get(self.id, "model"))

    @cached_property
    def space(self) -> Space:
        """The vectors with the labels of their rows and columns."""
        return cast(Space, self._stored("space")[0])

    @cached_property
    def scaled(self) -> Space:
        """The matrix after the scalers and before any reducer."""
        return cast(Space, self._stored("scaled")[0])

    @cached_property
    def context_counts(self) -> Sequence[Counts]:
        """The counts of each context."""
        return self._stored("counts")

    @cached_property
    def counts(self) -> Counts:
        """The counts of all contexts side by side."""
        from dsmcore.data.counting.join import join_counts

        return self.context_counts[0] if len(self.context_counts) == 1 else join_counts(self.context_counts)

    @cached_property
    def corpus(self) -> "Corpus":
        """The tokens that it was built from."""
        return cast("Corpus", self._stored("corpus")[0])

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        """Every term of the corpus with its frequency."""
        return cast("Vocabulary", self._stored("vocabulary")[0])

    @cached_property
    def metric(self) -> Metric:
        """The metric that its spec names."""
        try:
            return cast(Metric, self.stages("metric")[0])
        except SpecError as error:
            raise DsmError(
                f"{self.name!r} uses the metric {self.spec['metric']['type']!r}. Install its plugin, "
                f"or name another as `metric` (--metric). ({error})"
            ) from error

    @property
    def loadings(self) -> Space:
        """A row for each feature, and a column for each dimension."""
        return Space(self.reducer_part("loadings"), Axis(self.space.parts["features"]), self.space.columns)

    def has(self, role: str) -> bool:
        """Whether the store holds this model's corpus, vocabulary, counts or scaled matrix."""
        keys = self.record["roles"].get(role)
        return bool(keys) and all(key in self.store.objects for key in keys)

    def stages(self, key: str) -> list[Any]:
        """The stages under a key of the spec. Only this needs the plugins that built the model."""
        kind, stated = key.removesuffix("s"), self.spec.get(key) or []
        return [make_stage(kind, each) for each in (stated if isinstance(stated, list) else [stated])]

    def _stored(self, role: str) -> list[Any]:
        if role == "counts" and self.spec.get("learner"):
            raise DsmError(why_no_counts(self))
        if role not in self.record["roles"]:
            raise DsmError(f"{self.name!r} was not built from anything that has its {role}.")
        if not self.has(role):
            raise StoreError(
                f"The store lacks the {role} of {self.name!r}: gc removed it, or a pack left it out. "
                "Build the model again."
            )
        return [self.store.objects.get(key, ROLE_KINDS[role]) for key in self.record["roles"][role]]

    def reducer_part(self, name: str) -> Array:
        """An array that the reducer found, such as "singular_values"."""
        if name not in self.space.parts:
            advice = "Build it with `svd` or `pca` as the reducer that makes its final dimensions."
            raise DsmError(f"{self.name!r} has no {name.replace('_', ' ')}. {advice}")
        return np.asarray(self.space.parts[name])

    def summary(self) -> Summary:
        """Its id, its metric, and the sizes of its corpus and space."""
        figures = {name: n for step in self.record["steps"] for name, n in step["figures"].items()}
        figures.pop("kept", None)
        return Summary(self.reference, {"id": self.id, **figures, "metric": self.spec["metric"]["type"]})

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle or copy it as a reference to the store, with no arrays."""
        version = {"id": self.id, "version": self.version, "created": self.created, "spec": dict(self.spec)}
        return StoredModel, (self.store, self.name, version)


def why_no_counts(model: StoredModel) -> str:
    """Return the sentence that tells a user why a learner's model has no counts."""
    made = f"{model.name!r} was made by the learner {model.spec['learner']['type']!r}"
    return f"{made}, which keeps no counts of contexts. A model of the preset `ppmi-svd` has them."
