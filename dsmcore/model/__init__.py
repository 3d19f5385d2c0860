"""A stored model, and the ways to ask it."""

from dsmcore.model.model import MetricLike, Model, ModelLike, load

__all__ = ["MetricLike", "Model", "ModelLike", "load"]
