"""The abstract stages, a module for each kind. A plugin subclasses one of them.

What most authors of a stage need can be imported from here. Each name loads on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dsmcore.stages.base import Stage as Stage
    from dsmcore.stages.base import Traits as Traits
    from dsmcore.stages.base import param as param
    from dsmcore.stages.context import Context as Context
    from dsmcore.stages.learner import Learner as Learner
    from dsmcore.stages.measure import Measure as Measure
    from dsmcore.stages.metric import Metric as Metric
    from dsmcore.stages.reducer import Reducer as Reducer
    from dsmcore.stages.scaler import RowScaler as RowScaler
    from dsmcore.stages.scaler import Scaler as Scaler
    from dsmcore.values.contingency import Contingency as Contingency
    from dsmcore.values.contingency import Floats as Floats
    from dsmcore.values.labels import Labels as Labels
    from dsmcore.values.pairs import Pairs as Pairs
    from dsmcore.values.pairs import Shard as Shard

_HOMES = {
    "Context": "stages.context",
    "Contingency": "values.contingency",
    "Floats": "values.contingency",
    "Labels": "values.labels",
    "Learner": "stages.learner",
    "Measure": "stages.measure",
    "Metric": "stages.metric",
    "Pairs": "values.pairs",
    "Reducer": "stages.reducer",
    "RowScaler": "stages.scaler",
    "Scaler": "stages.scaler",
    "Shard": "values.pairs",
    "Stage": "stages.base",
    "Traits": "stages.base",
    "param": "stages.base",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"dsmcore.{_HOMES[name]}"), name)
