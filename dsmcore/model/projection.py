"""Taking new rows of counts the way that a model's own rows went: through its scalers and reducers."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial, reduce
from typing import TypeAlias, cast

import numpy as np
from attrs import evolve

from dsmcore._base.arrays import Array, Matrix, csr, offsets_of, sparse, stored_like
from dsmcore.data.counting.join import feature_suffix, join_spaces
from dsmcore.data.labels import Labels
from dsmcore.data.space import Axis, Space
from dsmcore.errors import DsmError, StoreError, UnknownWordError, did_you_mean
from dsmcore.model.stored import StoredModel
from dsmcore.stages.reducer import Reducer, Refiner
from dsmcore.stages.scaler import Scaler, apart_and_together

Fitted: TypeAlias = Callable[[Space], Space]


class Projection:
    """A model's fitted scalers and reducers. Call it on new rows of counts to get their vectors.

    The stages are fitted once, on first use. A row's marginal is its sum unless `totals` says otherwise,
    as it should if features were pruned. A model's own counts and totals give its own vectors.
    """

    def __init__(self, model: StoredModel, spell: Callable[[str], str]) -> None:
        self._model, self._spell = model, spell
        # A learner's model is asked for its counts too, and says why it has none.
        counted = "counts" in model.record["roles"] or "learner" in model.spec
        self._counts: Sequence[Space] = model.context_counts if counted else [self._imported()]
        self._least = 0 if counted else -math.inf
        self._weights = [context.weight for context in model.stages("context")] or [1]
        self._apart, self._together = apart_and_together(model.stages("scalers"))

    @cached_property
    def features(self) -> Labels:
        """The columns that new rows must have: those of `model.counts`."""
        return Labels(f + feature_suffix(i) for i, counts in enumerate(self._counts) for f in counts.features)

    def rows(self, counts: Sequence[Mapping[str, float]]) -> Matrix:
        """A sparse matrix from mappings of feature to count. Features that the model lacks are left out."""
        known = [self._known(row) for row in counts]
        columns = np.array([column for row in known for column in row], np.int64)
        data = np.array([count for row in known for count in row.values()], np.float64)
        return csr(data, columns, offsets_of([len(row) for row in known]), len(self.features))

    def __call__(self, rows: Matrix, totals: Array | None = None) -> Matrix:
        """Return the vectors of some rows of counts. They are sparse if the model's are."""
        return _through(self._reducers, self._scaled(rows, totals)).matrix

    def scaled(self, rows: Matrix, totals: Array | None = None) -> Matrix:
        """The rows as `model.scaled` would have them."""
        return self._scaled(rows, totals).matrix

    def _imported(self) -> Space:
        """The matrix that was read, where a model has one in place of counts."""
        model, key = self._model, self._model.record["steps"][0]["key"]
        if key not in model.store.objects:
            raise StoreError(f"The store lacks the matrix that {model.name!r} was read from. Build it again.")
        return cast(Space, model.store.objects.get(key, "space"))

    def _known(self, counts: Mapping[str, float]) -> dict[int, float]:
        if not isinstance(counts, Mapping):
            raise DsmError("Give a new row as a mapping of features to counts, as in {'bark': 3}.")
        found: dict[int, float] = {}
        for feature, count in counts.items():
            spelled = feature if feature in self.features else self._spell(feature)
            if (column := self.features.position(spelled)) is not None:
                found[column] = found.get(column, 0) + count
        if counts and not found:
            hint = did_you_mean(next(iter(counts)), self.features, 3)
            raise UnknownWordError(f"{self._model.name!r} has none of these features.{hint}")
        return dict(sorted(found.items()))

    def _scaled(self, given: Matrix, totals: Array | None) -> Space:
        rows = sparse(given).astype(np.float64)  # A copy, since it is tidied in place.
        if rows.shape[1:] != (len(self.features),):
            raise DsmError(f"New rows need {len(self.features):,} columns, but have the shape {rows.shape}.")
        if not (np.isfinite(rows.data) & (rows.data >= self._least)).all():
            raise DsmError("New rows must hold finite numbers, and counts go from zero up.")
        rows.sum_duplicates()
        rows.eliminate_zeros()
        starts = offsets_of([len(counts.columns) for counts in self._counts])
        sums = rows.sum(axis=1)
        stretch = 1.0 if totals is None else totals / np.where(sums > 0, sums, 1)
        blocks = [_new(rows[:, starts[i] : starts[i + 1]], stretch, c) for i, c in enumerate(self._counts)]
        by_context, together = self._scalers
        return _through(together, self._joined(list(map(_through, by_context, blocks))))

    def _joined(self, spaces: Sequence[Space]) -> Space:
        return spaces[0] if self._weights == [1] else join_spaces(spaces, self._weights)

    @cached_property
    def _scalers(self) -> tuple[list[list[Fitted]], list[Fitted]]:
        """The fitted scalers of each context, and those that follow the join."""
        by_context = [self._fit(self._apart, counts) for counts in self._counts]
        if not self._together:
            return by_context, []
        apart = [reduce(lambda space, s: s.apply(space), self._apart, c) for c in self._counts]
        return by_context, self._fit(self._together, self._joined(apart))

    @cached_property
    def _reducers(self) -> list[Fitted]:
        stated = self._model.stages("reducer")
        if refiner := next((stage for stage in stated if isinstance(stage, Refiner)), None):
            raise DsmError(f"The reducer {refiner.name!r} trains each vector, so it cannot place a new row.")
        steps = [step for s in stated for step in (s.steps() if isinstance(s, Reducer) else [s])]
        return self._fit(steps, self._model.scaled)

    def _fit(self, stages: Sequence[Reducer | Scaler], space: Space) -> list[Fitted]:
        """Follow the model's own space through the stages. A costly one's result comes from the store."""
        objects, fitted = self._model.store.objects, list[Fitted]()
        keys = [step["key"] for step in self._model.record["steps"]]
        stored = iter(keys[keys.index(self._model.record["roles"]["scaled"][0]) + 1 :])
        for place, stage in enumerate(stages, 1):
            if isinstance(stage, Scaler):
                fitted.append(partial(_scale, stage.fit(space)))
                space = stage.apply(space) if place < len(stages) else space
            else:
                key = next(stored) if stage.costly else None
                before, space = space, objects.get(key) if key and key in objects else stage.apply(space)
                fitted.append(partial(_reduce, stage, before, space))
        return fitted


def _new(cells: Matrix, stretch: Array | float, counts: Space) -> Space:
    """New rows over the columns of `counts`, each taken for a term that is in a single document."""
    totals, height = cells.sum(axis=1) * stretch, cells.shape[0]
    once: Array = np.ones(height, np.int64)
    known, sums = counts.rows.frequencies, counts.rows.totals
    # A token adds several counts to its row, such as one for each place in its window.
    frequencies = totals if known is None or sums is None else totals * (known.sum() / (sums.sum() or 1))
    rows = Axis(Axis.numbered(height).labels, totals, frequencies, once)
    return evolve(counts, cells=stored_like(cells, counts.cells), rows=rows, denominator=1)


def _through(stages: Sequence[Fitted], block: Space) -> Space:
    return reduce(lambda space, stage: stage(space), stages, block)


def _scale(scale: Callable[[Space], Matrix], block: Space) -> Space:
    return block.with_matrix(scale(block.block(0, len(block.rows))))


def _reduce(reducer: Reducer, before: Space, after: Space, block: Space) -> Space:
    return block.with_matrix(reducer.project(block.matrix, before, after), after.columns)
