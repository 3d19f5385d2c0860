"""A model's features: which a word has, how often each was counted, and which two words share."""

from collections.abc import Iterable

import numpy as np
from attrs import frozen

from dsmcore.model import Model
from dsmcore.values.arrays import Array
from dsmcore.values.space import Axis, Space
from dsmcore_builtin.evidence.memory import per_model


@per_model
def is_reduced(model: Model) -> bool:
    """Whether the model's columns are latent dimensions, which have numbers and no names."""
    space = model.space
    return not space.is_sparse and space.features == Axis.numbered(len(space.columns)).labels


def has_features(model: Model) -> bool:
    """False for imported vectors, and once the store has lost the matrix that was reduced."""
    return not is_reduced(model) or ("counts" in model.record["roles"] and model.has("scaled"))


def why_no_features(model: Model) -> str:
    if "counts" not in model.record["roles"]:
        return f"{model.name!r} was made from imported vectors, so it has no features, counts or text."
    return f"The features of {model.name!r} are no longer in the store. Build the model again to see them."


def feature_space(model: Model) -> Space:
    """The last matrix on the way to the model's vectors whose columns are features, else the vectors."""
    return model.scaled if is_reduced(model) and has_features(model) else model.space


def filled(space: Space, term: str) -> tuple[Array, Array]:
    """The columns in which a term's row is not zero, and its numbers there."""
    row, cells = space.terms.position(term), space.cells
    if row is None:
        return np.zeros(0, np.int32), np.zeros(0)
    if space.is_sparse:
        span = slice(cells.indptr[row], cells.indptr[row + 1])
        columns, numbers = cells.indices[span], cells.data[span]
    else:
        numbers = cells[row][columns := np.flatnonzero(cells[row])]
    return columns, np.divide(numbers, space.denominator, dtype=np.float64)


def largest(numbers: Array, n: int) -> Array:
    """The positions of the `n` largest positive numbers, largest first. Ties go by position."""
    floor = np.partition(numbers, -n)[-n] if 0 < n < len(numbers) else 0
    chosen = np.flatnonzero((numbers >= floor) & (numbers > 0))
    return chosen[np.argsort(-numbers[chosen], kind="stable")[:n]]


def unit_row(space: Space, term: str) -> tuple[Array, Array]:
    """Like `filled`, for the row scaled to length one."""
    columns, numbers = filled(space, term)
    return columns, numbers / (np.linalg.norm(numbers) or 1)


def shared_features(model: Model, pairs: Iterable[tuple[int, int]], n: int) -> list[list[tuple[str, float]]]:
    """For each pair of rows, the `n` features with the largest shares of their cosine in `feature_space`."""
    space = feature_space(model)
    spread, found = np.zeros(len(space.columns)), []
    for a, b in pairs:
        (own, x), (columns, y) = unit_row(space, model.terms[a]), unit_row(space, model.terms[b])
        spread[own] = x
        shares = spread[columns] * y
        spread[own] = 0
        best = largest(shares, n)
        found.append(list(zip(space.features.take(columns[best]), shares[best].tolist(), strict=True)))
    return found


@frozen
class Cell:
    """Where a model's feature was counted: the context's number, its own label for it, and the count."""

    context: int
    label: str
    count: float


def find_cell(model: Model, term: str, feature: str) -> Cell | None:
    """None if no context has the feature. This reads each context's counts, since joining them is slow."""
    from dsmcore.counting.join import feature_suffix

    for index, counts in reversed(list(enumerate(model.context_counts))):
        label = feature.removesuffix(suffix := feature_suffix(index))
        if feature.endswith(suffix) and (column := counts.features.position(label)) is not None:
            columns, numbers = filled(counts, term)
            return Cell(index, label, float(numbers[columns == column].sum()))
    return None


def count_of(model: Model, term: str, feature: str) -> float | None:
    """A cell's count, as an integer if its context has no fractional weights. None without counts."""
    cell = find_cell(model, term, feature) if model.has("counts") else None
    if cell is None:
        return None
    whole = cell.count.is_integer() and all(counts.denominator == 1 for counts in model.context_counts)
    return int(cell.count) if whole else cell.count


def counted_features(model: Model, term: str) -> list[str]:
    """Every feature that was counted with a term."""
    from dsmcore.counting.join import feature_suffix

    return [
        label + feature_suffix(index)
        for index, counts in enumerate(model.context_counts)
        for label in counts.features.take(filled(counts, term)[0])
    ]


def feature_legend(model: Model) -> list[str]:
    """A note that says what `@2` means, if the model has several contexts."""
    contexts = model.spec.get("context")
    if not isinstance(contexts, list) or len(contexts) < 2:
        return []
    others = ", ".join(f"@{number} ({c['type']})" for number, c in enumerate(contexts[1:], 2))
    return [f"Features of the model's further contexts end in {others}."]
