"""Plugins' queries as methods of a model. Each is imported when it is first asked for."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from dsmcore.errors import DsmError, did_you_mean
from dsmcore.io.inputs import sparing_inputs
from dsmcore.model.input_files import spare_input_files
from dsmcore.registry.plugins import registry

Query: TypeAlias = Callable[..., Any]
Q = TypeVar("Q", bound=Query)
OTHER_SPELLINGS = {"neighbors": "neighbours"}
_model_names = set[str]()


def find_query(name: str) -> Query | None:
    """The query of this name, with no other imported."""
    return None if name in _model_names else registry().query(OTHER_SPELLINGS.get(name, name))


def all_queries() -> dict[str, Query]:
    """Every query by its name. One that would hide a model's own attribute is reported and left out."""
    found = dict(registry().queries)
    for name in sorted(_model_names & found.keys()):
        origin = registry().origin(found.pop(name))
        registry().report(f"The plugin {origin} offers the query {name!r}, but every model has that name.")
    return found


def only_for(can_answer: Callable[[Any], object]) -> Callable[[Q], Q]:
    """Mark a query as one that the REPL offers only if `can_answer(model)` is true.

    The test should be quick, and one that raises a `DsmError` counts as false. The query must still refuse
    other models itself, and say why.
    """

    def marked(query: Q) -> Q:
        vars(query)["can_answer"] = can_answer
        return query

    return marked


def can_answer(model: object, query: Query) -> bool:
    """Whether a query suits a model, as far as `only_for` tells."""
    try:
        return bool(getattr(query, "can_answer", lambda _: True)(model))
    except DsmError:
        return False


def _method(owner: type, name: str) -> Query:
    """The query as a method whose outputs spare its inputs and the files that its model was built from."""
    if name.startswith("_") or (query := find_query(name)) is None:
        hint = "" if name.startswith("_") else did_you_mean(name, dir(owner))
        raise AttributeError(f"A model has no attribute or query {name!r}.{hint}")

    @wraps(query)
    def method(model: Any, /, *arguments: Any, **keywords: Any) -> Any:
        spare_input_files(model._stored)
        return query(model, *arguments, **keywords)

    return sparing_inputs(method)


class _QueryMethod:
    """Stands for a query in a class's dictionary, where `help` and editors look."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, model: object, owner: type) -> Any:
        return _method(owner, self._name).__get__(model, owner)


class _ListingQueries(type):
    def __getattr__(cls, name: str) -> Query:
        return _method(cls, name)

    def __dir__(cls) -> list[str]:
        for name in *all_queries(), *OTHER_SPELLINGS:
            setattr(cls, name, _QueryMethod(name))
        return list(super().__dir__())


class Queries(metaclass=_ListingQueries):
    """Gives its subclass every query as a method. Type checkers see `built_in_queries.pyi` in its place."""

    def __init_subclass__(cls) -> None:
        _model_names.update(vars(cls), cls.__annotations__)

    def __getattr__(self, name: str) -> Any:
        if name in _model_names:  # A property that failed keeps its own error.
            return object.__getattribute__(self, name)
        return _method(type(self), name).__get__(self, type(self))

    def __dir__(self) -> list[str]:
        return [*dir(type(self)), *vars(self)]
