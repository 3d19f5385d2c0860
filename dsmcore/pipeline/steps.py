"""A step of a build, and the key that identifies its result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from attrs import fields

from dsmcore.data.corpus import Corpus
from dsmcore.data.space import Space
from dsmcore.io.sources import Source
from dsmcore.registry.plugins import registry
from dsmcore.spec.writing import plain
from dsmcore.stages.base import Stage
from dsmcore.store.objects import Objects, key_of

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class ValueOf(Protocol):
    """Gives a step the result of one of its inputs."""

    def __call__(self, step: "Step[T]", /) -> T: ...


class Step(ABC, Generic[T_co]):
    """One piece of a build, whose result is stored under its `key`.

    Each kind of step is a frozen attrs class, whose fields are its stages and the steps that it follows.
    """

    __attrs_attrs__: ClassVar[Any]
    kind: ClassVar[str]
    """What the store calls the type of its result."""
    recipe: Mapping[str, Any]
    """All that decides its result, apart from its inputs."""
    sources: Sequence[Source]
    """The files that it reads."""

    def __attrs_post_init__(self) -> None:
        """Files are digested at once, so that a missing one is found before any work is done."""
        recipe = Recipe()
        object.__setattr__(self, "recipe", self.describe(recipe))
        object.__setattr__(self, "sources", recipe.sources)

    @property
    @abstractmethod
    def label(self) -> str:
        """What progress and reports call it."""

    @abstractmethod
    def describe(self, recipe: "Recipe") -> Mapping[str, Any]:
        """Its recipe, as JSON data."""

    @abstractmethod
    def run(self, value_of: ValueOf) -> T_co:
        """Make its result. Ask for each input once, since a sweep makes some anew each time."""

    def run_reusing(self, value_of: ValueOf, objects: Objects) -> T_co:
        """Make the same result, sooner if the objects of earlier builds hold a part of it."""
        return self.run(value_of)

    def why_unrepeatable(self) -> str | None:
        """Why another run would give other numbers, if it would."""
        return None

    @property
    def inputs(self) -> Sequence["Step[object]"]:
        """The steps among its fields, in their order."""
        own = (getattr(self, field.name) for field in fields(type(self)))
        return [step for step in own if isinstance(step, Step)]

    @cached_property
    def key(self) -> str:
        """The digest of its recipe and of its inputs' keys."""
        return key_of(self.recipe, [step.key for step in self.inputs])

    def lineage(self) -> list["Step[object]"]:
        """Every step that leads here, each after its inputs, ending with this one."""
        earlier = {step.key: step for own in self.inputs for step in own.lineage()}
        return [*earlier.values(), self]


class CorpusStep(Step[Corpus]):
    """A step that gives a corpus."""

    kind = "corpus"


class SpaceStep(Step[Space]):
    """A step that gives counts or vectors."""

    kind = "space"


class Recipe:
    """Describes stages for a key, and gathers the files that their parameters name."""

    def __init__(self) -> None:
        self.sources: list[Source] = []

    def file(self, path: Path) -> dict[str, str]:
        self.sources.append(source := Source.of(path))
        encoding = source.encoding() or "utf-8"
        return {"sha256": source.digest} | ({} if encoding == "utf-8" else {"detected": encoding})

    def stage(self, stage: Stage) -> dict[str, Any]:
        described = {"kind": stage.kind, "name": stage.name, "version": stage.version}
        places = {field.name for field in fields(type(stage)) if field.metadata.get("locates")}
        parameters = plain(stage, self.file, for_key=True)
        described["parameters"] = {name: value for name, value in parameters.items() if name not in places}
        extras = {"environment": dict(stage.environment())}
        extras["plugin"] = registry().origin(type(stage)).identity(type(stage))
        return described | {key: value for key, value in extras.items() if value}

    def stages(self, *stages: Stage) -> dict[str, Any]:
        return {"stages": [self.stage(stage) for stage in stages]}
