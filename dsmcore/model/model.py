"""A model as users meet it: words go in, and vectors, scores and neighbours come out."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, wraps
from types import MethodType
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from dsmcore._base.arrays import Array, Matrix, dense, stack_rows
from dsmcore.data.space import Space
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.io.inputs import inputs, sparing_inputs
from dsmcore.model.input_files import Origins
from dsmcore.model.lookup import Lookup
from dsmcore.model.stored import StoredModel
from dsmcore.registry.plugins import registry
from dsmcore.results import Report, Table
from dsmcore.spec.stages import make_stage
from dsmcore.stages.metric import Metric, Scorer
from dsmcore.stages.nearest import nearest
from dsmcore.store.store import Store, StoreLike

if TYPE_CHECKING:
    from dsmcore.model.projection import Projection

MetricLike: TypeAlias = Metric | str | Mapping[str, Any] | None
_NO_CONTEXTS = "none of its contexts was counted, or the scalers left none."


class Model(StoredModel):
    """Every plugin's query is a method too."""

    # Words

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self)

    def spell(self, word: str) -> str:
        """The term that the corpus would have had for a word."""
        return self._lookup.spell(word)

    def find(self, word: str) -> int | None:
        """The row of a term, or of a word once it is spelled as the corpus was."""
        return self._lookup.find(word)

    def row(self, word: str) -> int:
        """Like `find`, but an unknown word is an error that says why."""
        return self._lookup.row(word)

    def unseen(self, word: str) -> Matrix | None:
        """A matrix of one row for an unseen word, if a reducer or learner makes one."""
        return self._lookup.unseen(word)

    @cached_property
    def projection(self) -> "Projection":
        """The fitted scalers and reducers, ready for new rows of counts."""
        from dsmcore.model.projection import Projection

        return Projection(self)

    def project(self, counts: Mapping[str, float]) -> Array:
        """The vector of a new term that has these counts with the features."""
        return np.array(dense(self.projection(self.projection.rows([counts])))[0])

    def feature_vectors(self) -> Space:
        """VΣ, with a row for each feature. In LSA these are the documents."""
        from dsmcore.model.folding import feature_vectors

        return feature_vectors(self)

    def project_feature(self, counts: Mapping[str, float]) -> Array:
        """The row of `feature_vectors` for a new feature that has these counts with the terms."""
        from dsmcore.model.folding import folded_feature

        by_row = defaultdict[int, float](float)
        for word, count in counts.items():
            by_row[self.row(word)] += count
        return folded_feature(self, by_row)

    def __getitem__(self, word: str) -> Array:
        return np.array(dense(self._lookup.vector(word))[0])

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    # Closeness

    @cached_property
    def _scorers(self) -> dict[Metric, Scorer]:
        return {}

    def scorer(self, metric: MetricLike = None) -> Scorer:
        """The model's own metric, or any other, at work on its space."""
        chosen = self.metric if metric is None else make_stage("metric", metric)
        if chosen not in self._scorers:
            chosen.check_vectors(self.space)
            self._scorers[chosen] = chosen.scorer(self.space)
        return self._scorers[chosen]

    def neighbours(self, word: str, n: int = 10, *, metric: MetricLike = None) -> Table:
        """The closest terms with their scores, nearest first."""
        row = self.find(word)
        found = self.nearest(
            self.placed([word], metric), n, leave_out=[] if row is None else [row], metric=metric
        )
        found.title = f"Neighbours of {word if row is None else self.terms[row]} ({found.title})"
        return found

    neighbors = neighbours

    def nearest(
        self, vector: Matrix, n: int = 10, *, leave_out: Sequence[int] = (), metric: MetricLike = None
    ) -> Table:
        """The terms closest to a vector, other than those in the rows `leave_out`."""
        scorer = self.scorer(metric)
        rows, scores = next(nearest(scorer, scorer.checked(vector), n, [leave_out]))
        return Table(("term", "score"), zip(self.terms.take(rows), scores, strict=True), scorer.metric.name)

    def similarity(self, a: str, b: str, *, metric: MetricLike = None) -> float:
        """Higher means closer."""
        return float(self.scorer(metric).metric.similarity(self._score(a, b, metric))[0])

    def distance(self, a: str, b: str, *, metric: MetricLike = None) -> float:
        """Lower means closer."""
        return float(self.scorer(metric).metric.distance(self._score(a, b, metric))[0])

    def _score(self, a: str, b: str, metric: MetricLike) -> Array:
        return self.scorer(metric).paired(self.placed([a], metric), self.placed([b], metric))

    def placed(self, words: Sequence[str], metric: MetricLike = None) -> Matrix:
        """The vectors of some words, or an error for the first that the metric cannot compare."""
        vectors, scorer = stack_rows([self._lookup.vector(word) for word in words]), self.scorer(metric)
        for index in np.flatnonzero(~scorer.places(vectors)).tolist():
            learner = self.spec.get("learner")
            raise DsmError(
                f"The vector of {words[index]!r} is all zero, so {scorer.metric.name} cannot compare it: "
                + (f"the learner {learner['type']!r} has nothing on it." if learner else _NO_CONTEXTS)
            )
        return vectors

    # Other tools

    def to_gensim(self, *, dense: bool = False) -> Any:
        """The vectors as gensim's `KeyedVectors`. A large sparse model must be asked for as `dense`."""
        from dsmcore.model.conversion import to_gensim

        return to_gensim(self, dense=dense)

    def to_pandas(self, *, dense: bool = False) -> Any:
        """The vectors as a data frame, with a row for each term."""
        from dsmcore.model.conversion import to_pandas

        return to_pandas(self, dense=dense)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy refers to the store, and carries no arrays."""
        version = {"id": self.id, "version": self.version, "created": self.created, "spec": dict(self.spec)}
        return Model, (self.store, self.name, version)

    # Plugins' queries, and display

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or hasattr(Model, name):  # A property that failed keeps its own error.
            return cast(Callable[..., Any], object.__getattribute__(self, name))
        if name not in registry().queries:
            raise AttributeError(
                f"A model has no attribute or query {name!r}.{did_you_mean(name, dir(self))}"
            )
        return MethodType(_as_command(registry().queries[name]), self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *registry().queries]

    def summary(self) -> Report:
        figures = {name: n for step in self.record["steps"] for name, n in step["figures"].items()}
        figures.pop("kept", None)
        metric = self.spec["metric"]["type"]
        return Report(self.reference, {"id": self.id, **figures, "metric": metric})

    def __repr__(self) -> str:
        return repr(self.summary())

    def __rich__(self) -> Report:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


ModelLike: TypeAlias = Model | str


def load(model: ModelLike, store: StoreLike = None) -> Model:
    """The model that a name, `name@version` or an id's first characters stand for. A model is itself."""
    if not isinstance(model, Model):
        opened = Store(store)
        model = Model(opened, *opened.resolve(model))
    inputs().models.add(Origins(model))
    return model


def _as_command(query: Callable[..., Any]) -> Callable[..., Any]:
    """The query, whose outputs spare its inputs and the files that its model was built from."""

    @wraps(query)
    def on_model(model: Model, /, *arguments: Any, **keywords: Any) -> Any:
        return query(load(model), *arguments, **keywords)

    return sparing_inputs(on_model)
