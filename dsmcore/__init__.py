"""Reproducible distributional semantic models from your own text.

The public names load on first use, so that a query does not pay for what a build needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dsmcore.errors import DsmError as DsmError
    from dsmcore.errors import DsmWarning as DsmWarning
    from dsmcore.evaluation.evaluating import evaluate as evaluate
    from dsmcore.exchange.importing import import_vectors as import_vectors
    from dsmcore.exchange.memory import from_matrix as from_matrix
    from dsmcore.exchange.peers import from_gensim as from_gensim
    from dsmcore.exchange.transformer import DocumentVectorizer as DocumentVectorizer
    from dsmcore.keeping.catalogue import history as history
    from dsmcore.keeping.catalogue import list_models as list_models
    from dsmcore.keeping.catalogue import remove as remove
    from dsmcore.keeping.catalogue import tag as tag
    from dsmcore.keeping.description import describe as describe
    from dsmcore.keeping.difference import diff as diff
    from dsmcore.keeping.forecast import dry_run as dry_run
    from dsmcore.keeping.garbage import gc as gc
    from dsmcore.keeping.packing import pack as pack
    from dsmcore.keeping.unpacking import unpack as unpack
    from dsmcore.keeping.verifying import verify as verify
    from dsmcore.model import Model as Model
    from dsmcore.model import load as load
    from dsmcore.pipeline.building import build as build
    from dsmcore.plugins.hooks import hookimpl as hookimpl
    from dsmcore.plugins.registry import register as register
    from dsmcore.store.store import Store as Store
    from dsmcore.sweeps.sweeping import sweep as sweep

_HOMES = {
    "DocumentVectorizer": "exchange.transformer",
    "DsmError": "errors",
    "DsmWarning": "errors",
    "Model": "model",
    "Store": "store.store",
    "build": "pipeline.building",
    "describe": "keeping.description",
    "diff": "keeping.difference",
    "dry_run": "keeping.forecast",
    "evaluate": "evaluation.evaluating",
    "from_gensim": "exchange.peers",
    "from_matrix": "exchange.memory",
    "gc": "keeping.garbage",
    "history": "keeping.catalogue",
    "hookimpl": "plugins.hooks",
    "import_vectors": "exchange.importing",
    "list_models": "keeping.catalogue",
    "load": "model",
    "pack": "keeping.packing",
    "register": "plugins.registry",
    "remove": "keeping.catalogue",
    "sweep": "sweeps.sweeping",
    "tag": "keeping.catalogue",
    "unpack": "keeping.unpacking",
    "verify": "keeping.verifying",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dsmcore' has no attribute {name!r}")
    return getattr(importlib.import_module(f"dsmcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
