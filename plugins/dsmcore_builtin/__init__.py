"""Every built-in stage, preset and query. It reaches the frame through the same hooks as any plugin."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from dsmcore import hookimpl
from dsmcore.stages import Stage
from dsmcore_builtin.queries import queries_named
from dsmcore_builtin.stages import stages_of


@hookimpl
def dsm_stages(kind: str) -> list[type[Stage]]:
    return stages_of(kind)


@hookimpl
def dsm_presets() -> dict[str, Path]:
    here = Path(__file__).parent
    folder = here / "specs" if (here / "specs").is_dir() else here.parents[1] / "specs"  # Wheel or checkout.
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


@hookimpl
def dsm_queries(name: str | None) -> list[Callable[..., Any]]:
    return queries_named(name)


@hookimpl
def dsm_examples(folder: Path) -> list[Stage | tuple[Stage, Path]]:
    from dsmcore_builtin.examples import examples

    return list(examples(folder))
