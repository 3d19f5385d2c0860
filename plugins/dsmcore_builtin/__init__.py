"""Every built-in stage, preset and query. It reaches the frame through the same hooks as any plugin."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dsmcore.registry.hooks import hookimpl
from dsmcore.stages.base import Stage
from dsmcore_builtin.stages_discovery import defined_in, stages_in


@hookimpl
def dsm_stages(kind: str) -> list[type[Stage]]:
    return stages_in(f"{__name__}.{kind if kind == 'vocabulary' else kind + 's'}")


@hookimpl
def dsm_presets() -> dict[str, Path]:
    here = Path(__file__).parent
    folder = here / "specs" if (here / "specs").is_dir() else here.parents[1] / "specs"  # Wheel or checkout.
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


@hookimpl
def dsm_queries() -> list[Callable[..., Any]]:
    return list(filter(inspect.isfunction, defined_in(f"{__name__}.queries")))


@hookimpl
def dsm_examples(folder: Path) -> list[Stage | tuple[Stage, Path]]:
    from dsmcore_builtin.examples import examples

    return list(examples(folder))
