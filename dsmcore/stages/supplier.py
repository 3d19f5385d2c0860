"""Stages that annotate a corpus say so, which lets a build fail before any text is read."""

from collections.abc import Collection
from typing import ClassVar

from dsmcore.stages.base import Stage

ANY_COLUMN = "*"


class Supplier(Stage):
    offers: ClassVar[tuple[str, ...] | None] = None
    """The annotations that it can add to forms, sentences, paragraphs and documents. None is "not stated"."""

    def supplies(self) -> Collection[str] | None:
        """The most that it adds with its present parameters."""
        return self.offers
