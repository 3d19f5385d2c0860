"""Quick tests of what a model has, for the queries that only some models can answer."""

from collections.abc import Callable

from dsmcore import Model
from dsmcore.toolkit import stored_model


def has_text(model: Model) -> bool:
    """Whether the store holds the tokens that the model was built from."""
    return all(map(stored_model(model).has, ("corpus", "vocabulary")))


def has_counts(model: Model) -> bool:
    """Whether the store holds the model's counts of terms with features."""
    return not model.spec.get("learner") and stored_model(model).has("counts")


def is_dense(model: Model) -> bool:
    return not model.space.is_sparse


def learned_by(name: str) -> Callable[[Model], bool]:
    """A test for the models that the learner `name` made, and that nothing has scaled or reduced since."""

    def test(model: Model) -> bool:
        learner = model.spec.get("learner") or {}
        return learner.get("type") == name and not (model.spec.get("reducer") or model.spec["scalers"])

    return test
