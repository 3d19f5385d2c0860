"""The hooks that a plugin may implement. It is named under the entry-point group `dsmcore`."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import pluggy

from dsmcore.stages.base import Stage

hookimpl = pluggy.HookimplMarker("dsmcore")
"""The decorator that marks a plugin's function as a hook, such as `dsm_stages` or `dsm_queries`."""
_hookspec = pluggy.HookspecMarker("dsmcore")


@_hookspec
def dsm_stages(kind: str) -> Iterable[type[Stage]]:  # type: ignore[empty-body]
    """The plugin's stage classes. It may leave out the argument, or use it to import only that kind."""


@_hookspec
def dsm_presets() -> Mapping[str, Path]:  # type: ignore[empty-body]
    """The plugin's spec files, by the names that `extends` and `dsm build` know them by."""


@_hookspec
def dsm_queries(name: str | None) -> Iterable[Callable[..., Any]]:  # type: ignore[empty-body]
    """Functions whose first argument is a model. Each becomes a command and a method of every model.

    The plugin may leave out the argument, or use it to import only the query of that name. None asks for all.
    """


@_hookspec
def dsm_examples(folder: Path) -> Iterable[Stage | tuple[Stage, Path]]:  # type: ignore[empty-body]
    """For the conformance kit: stages with the settings to check, each with a file if it reads one.

    Files may be written into `folder`. A stage with no example is checked with its defaults.
    """
