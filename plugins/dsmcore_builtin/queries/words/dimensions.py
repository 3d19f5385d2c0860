"""What a model's latent dimensions stand for."""

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.stages import Space
from dsmcore.toolkit import dense, only_for
from dsmcore_builtin.queries.evidence.features import is_reduced
from dsmcore_builtin.queries.options import CountOption, at_least
from dsmcore_builtin.shared.sums import largest


@only_for(is_reduced)
def dimensions(model: Model, *numbers: int, n: CountOption = 8) -> Table:
    """Show the words and features at both ends of latent dimensions, by default the first five."""
    at_least(1, n=n)
    if not is_reduced(model):
        raise DsmError(f"{model.name!r} has no latent dimensions: its columns are features. Try `profile`.")
    count, parts = len(model.space.columns), model.space.parts
    if wrong := [number for number in numbers if not 1 <= number <= count]:
        raise DsmError(f"{model.name!r} has the dimensions 1 to {count:,}, not {wrong[0]}.")
    spaces = {"words": model.space} | ({"features": model.loadings} if "loadings" in parts else {})
    if "variance_explained" in parts:
        shares, kept = model.variance_explained, model.variance_explained.sum()
        notes = [f"Variance is a share of the matrix before reduction. All {count:,} keep {kept:.1%}."]
    else:
        shares = (variances := dense(model.vectors).var(axis=0)) / (variances.sum() or 1)
        notes = ["Variance is a share of that in the vectors themselves."]
    rows = [
        (number, shares[number - 1], end, *(_at_end(space, number, sign, n) for space in spaces.values()))
        for number in numbers or range(1, min(count, 5) + 1)
        for end, sign in (("+", 1), ("−", -1))
    ]
    notes += [] if "loadings" in parts else ["The model has no loadings, so only its words can be shown."]
    return Table(("dimension", "variance", "end", *spaces), rows, f"Dimensions of {model.name}", notes)


def _at_end(space: Space, number: int, sign: int, n: int) -> list[str]:
    return list(space.terms.take(largest(sign * dense(space.matrix)[:, number - 1], n)))
