"""A stored model, and the ways to ask it."""

from dsmcore.model.model import Model, ModelLike, lexicon_of, load, lookup, stored_model

__all__ = ["Model", "ModelLike", "lexicon_of", "load", "lookup", "stored_model"]
