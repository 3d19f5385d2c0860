"""Reproducible distributional semantic models from your own text.

The public names load on first use, so that a query does not pay for what a build needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dsmcore.errors import DsmError as DsmError
    from dsmcore.errors import DsmWarning as DsmWarning
    from dsmcore.evaluation.evaluating import evaluate as evaluate
    from dsmcore.model import Model as Model
    from dsmcore.model import load as load
    from dsmcore.pipeline.building import build as build
    from dsmcore.plugins.hooks import hookimpl as hookimpl
    from dsmcore.plugins.registry import register as register
    from dsmcore.store.store import Store as Store
    from dsmcore.sweeps.sweeping import sweep as sweep

_HOMES = {
    "DsmError": "errors",
    "DsmWarning": "errors",
    "Model": "model",
    "Store": "store.store",
    "build": "pipeline.building",
    "evaluate": "evaluation.evaluating",
    "hookimpl": "plugins.hooks",
    "load": "model",
    "register": "plugins.registry",
    "sweep": "sweeps.sweeping",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dsmcore' has no attribute {name!r}")
    return getattr(importlib.import_module(f"dsmcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
