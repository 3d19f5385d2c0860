"""A step of a build, and the key that identifies its result."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import fields, frozen

from dsmcore.io.sources import Source
from dsmcore.registry.plugins import registry
from dsmcore.spec.writing import plain
from dsmcore.stages.base import Stage
from dsmcore.store.objects import Objects, key_of


@frozen(eq=False)
class Step:
    """`run` takes the values of `inputs` and returns a value of this `kind`, reading only `sources`.

    `grow` makes the same value sooner, from the objects of earlier builds.
    """

    label: str
    kind: str
    recipe: Mapping[str, Any]
    inputs: tuple["Step", ...]
    run: Callable[..., Any]
    sources: tuple[Source, ...] = ()
    grow: Callable[[Objects], Any] | None = None
    why_unrepeatable: Callable[[], str | None] = lambda: None
    longest_document: int = 0
    """In characters, if that is known before the step runs."""

    @cached_property
    def key(self) -> str:
        return key_of(self.recipe, [step.key for step in self.inputs])

    def lineage(self) -> list["Step"]:
        """Every step that leads here, each after its inputs, ending with this one."""

        def walk(step: Step) -> Iterator[Step]:
            for earlier in step.inputs:
                yield from walk(earlier)
            yield step

        return list({step.key: step for step in walk(self)}.values())


class Recipe:
    """Describes stages for a key, and gathers the files that their parameters name."""

    def __init__(self) -> None:
        self.sources: list[Source] = []

    def file(self, path: Path) -> dict[str, str]:
        self.sources.append(Source.of(path))
        return {"sha256": self.sources[-1].digest}

    def stage(self, stage: Stage) -> dict[str, Any]:
        described = {"kind": stage.kind, "name": stage.name, "version": stage.version}
        places = {field.name for field in fields(type(stage)) if field.metadata.get("locates")}
        parameters = plain(stage, self.file, for_key=True)
        described["parameters"] = {name: value for name, value in parameters.items() if name not in places}
        extras = {"environment": dict(stage.environment())}
        extras["plugin"] = registry().origin(type(stage)).identity(type(stage))
        return described | {key: value for key, value in extras.items() if value}


def stage_step(
    label: str, kind: str, stages: list[Stage], inputs: tuple[Step, ...], run: Callable[..., Any]
) -> Step:
    """A step whose result depends on nothing but its stages and its inputs."""
    recipe = Recipe()
    described = {"stages": [recipe.stage(stage) for stage in stages]}
    return Step(label, kind, described, inputs, run, tuple(recipe.sources))
