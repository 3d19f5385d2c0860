"""The model that users hold: its words, its vectors, and every query as a method."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from dsmcore._base.arrays import Array, Matrix, dense
from dsmcore.data.labels import Labels
from dsmcore.data.space import Counts, Space
from dsmcore.errors import require
from dsmcore.model.input_files import spare_input_files
from dsmcore.model.lookup import Lookup
from dsmcore.model.stored import StoredModel, Summary
from dsmcore.results import Report, Table
from dsmcore.results.table import pandas
from dsmcore.spec.writing import SpecData
from dsmcore.stages.lexicon import Lexicon, MissingRule
from dsmcore.stages.metric import Metric, MetricLike
from dsmcore.stages.nearest import nearest
from dsmcore.store.store import Store, StoreLike

if TYPE_CHECKING:
    from dsmcore.data.corpus import Corpus
    from dsmcore.data.vocabulary import Vocabulary
    from dsmcore.model.built_in_queries import Queries
    from dsmcore.model.projection import Projection
else:
    from dsmcore.model.queries import Queries


class Model(Queries):
    """A word space from a store. Get one from `build` or `load`.

    Every query is a method. `model["dog"]` is a word's vector, and `"dog" in model` says whether it has one.
    Nothing is read from the store until it is needed.
    """

    name: str
    """The name under which it was stored."""
    version: int
    """Its number in that name's history."""
    reference: str
    """`name@version`, which stands for this model whatever is built later."""
    id: str
    """The SHA-256 digest of its spec and its inputs."""
    created: str
    """When it was built, as an ISO 8601 time."""
    spec: SpecData
    """Its spec with every default filled in, as a dictionary that prints as YAML."""

    def __init__(self, stored: StoredModel) -> None:
        self._stored, self.name, self.version = stored, stored.name, stored.version
        self.reference, self.id, self.created = stored.reference, stored.id, stored.created
        self.spec = stored.spec

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._stored)

    @property
    def terms(self) -> Labels:
        """The words that have a vector, in the order of the rows."""
        return self._stored.space.terms

    @property
    def vectors(self) -> Matrix:
        """A row for each term: a numpy array, or a scipy CSR array if the space is unreduced."""
        return self._stored.space.matrix

    @property
    def space(self) -> Space:
        """The vectors with the labels and frequencies of their rows and columns."""
        return self._stored.space

    @property
    def scaled(self) -> Space:
        """The matrix after the scalers and before any reducer."""
        return self._stored.scaled

    @property
    def counts(self) -> Counts:
        """The counts of all contexts side by side. `counts["dog", "bite"]` is one cell."""
        return self._stored.counts

    @property
    def corpus(self) -> "Corpus":
        """The tokens that it was built from, with their documents' names and metadata."""
        return self._stored.corpus

    @property
    def vocabulary(self) -> "Vocabulary":
        """Every term of the corpus with its frequency, including those too rare for a vector."""
        return self._stored.vocabulary

    @property
    def metric(self) -> Metric:
        """The metric that queries use unless they are given another."""
        return self._stored.metric

    @property
    def singular_values(self) -> Array:
        """The singular value of each dimension, largest first."""
        return self._stored.reducer_part("singular_values")

    @property
    def variance_explained(self) -> Array:
        """Each dimension's share of the variance, or of the squared norm if the reducer does not centre."""
        return self._stored.reducer_part("variance_explained")

    @property
    def loadings(self) -> Space:
        """The reducer's weights, with a row for each feature and a column for each dimension."""
        return self._stored.loadings

    @cached_property
    def projection(self) -> "Projection":
        """The fitted scalers and reducers. Call it on a matrix of new counts to get their vectors."""
        from dsmcore.model.projection import Projection

        return Projection(self._stored, self._lookup.spell)

    def project(self, counts: Mapping[str, float]) -> Array:
        """Return the vector of a new term, given its `counts` by feature."""
        return np.array(dense(self.projection(self.projection.rows([counts])))[0])

    def feature_vectors(self) -> Space:
        """Return VΣ, a space with a row for each feature. In LSA these are the documents."""
        from dsmcore.model.folding import feature_vectors

        return feature_vectors(self._stored)

    def project_feature(self, counts: Mapping[str, float]) -> Array:
        """Return the row that `feature_vectors` would have for a new feature, given its `counts` by term."""
        from dsmcore.model.folding import folded_feature

        by_row = defaultdict[int, float](float)
        for word, count in counts.items():
            by_row[self._lookup.row(word)] += count
        return folded_feature(self._stored, by_row)

    def nearest(
        self, vector: Matrix, n: int = 10, *, leave_out: Sequence[int] = (), metric: MetricLike = None
    ) -> Table:
        """Return the `n` terms closest to `vector` with their scores, other than the rows in `leave_out`."""
        scorer = self._lookup.scorer(metric)
        rows, scores = next(nearest(scorer, scorer.checked(vector), n, [leave_out]))
        return Table(("term", "score"), zip(self.terms.take(rows), scores, strict=True), scorer.metric.name)

    def to_gensim(self, *, dense: bool = False) -> Any:
        """Return a copy as gensim's `KeyedVectors`. A large sparse model must be asked for as `dense`."""
        keyed = require("gensim.models", "word2vec").KeyedVectors(len(self.space.columns))
        keyed.add_vectors(list(self.terms), np.asarray(_spelled_out(self.space, dense), np.float32))
        frequencies = self.space.rows.frequencies
        # gensim wants counts when it saves, and orders the words by them.
        falling = frequencies is not None and not (np.diff(frequencies) > 0).any()
        keyed.expandos["count"] = np.array(frequencies) if falling else np.arange(len(self), 0, -1)
        return keyed

    def to_pandas(self, *, dense: bool = False) -> Any:
        """Return a copy as a data frame of terms. A large sparse model must be asked for as `dense`."""
        pd = pandas()
        index = pd.Index(list(self.terms), name="term")
        return pd.DataFrame(_spelled_out(self.space, dense), index, list(self.space.features), copy=True)

    def summary(self) -> Summary:
        """Return its id, its metric, and the sizes of its corpus and space."""
        return self._stored.summary()

    def __getitem__(self, word: str) -> Array:
        return np.array(dense(self._lookup.vector(word))[0])

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._lookup.find(word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._stored,)

    def __repr__(self) -> str:
        return repr(self.summary())

    def __rich__(self) -> Report:
        return self.summary()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _spelled_out(space: Space, at_any_size: bool) -> Array:
    """The vectors with all their zeros."""
    from dsmcore.data.foreign import check_dense_size

    if not at_any_size:
        check_dense_size(space, "Use `model.vectors` or a reducer, or ask for it with dense=True.")
    return dense(space.matrix)


ModelLike: TypeAlias = Model | str


def load(model: ModelLike, store: StoreLike = None) -> Model:
    """Open a model in `store` by its name, `name@version`, a tag or the start of its id.

    A `Model` is returned as it is.
    """
    stored = stored_model(model, store)
    return model if isinstance(model, Model) else Model(stored)


def stored_model(model: ModelLike | StoredModel, store: StoreLike = None) -> StoredModel:
    """Return what the store holds of a model: its record, its stages and its intermediate results.

    It takes what `load` takes.
    """
    if isinstance(model, Model | StoredModel):
        found = model._stored if isinstance(model, Model) else model
    else:
        opened = Store(store)
        found = StoredModel(opened, *opened.resolve(model))
    spare_input_files(found)
    return found


def lookup(model: Model) -> Lookup:
    """Return the object that leads from typed words to a model's rows and vectors, and gives its scorers."""
    return model._lookup


def lexicon_of(model: Model, metric: MetricLike = None, rule: MissingRule = "skip") -> Lexicon:
    """Return a model as a task sees it, under a `metric` and a `rule` for the words that it lacks."""
    return Lexicon(model, model._lookup.matcher, model._lookup.scorer(metric), rule)
