"""What queries work out once for a model, and keep for as long as it is open."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from dsmcore import Model

T = TypeVar("T")


def per_model(make: Callable[[Model], T]) -> Callable[[Model], T]:
    """Remember `make(model)`. The result must not refer to the model, or neither is ever freed."""
    made: WeakKeyDictionary[Model, T] = WeakKeyDictionary()

    @wraps(make)
    def remembered(model: Model) -> T:
        if model not in made:
            made[model] = make(model)
        return made[model]

    return remembered
