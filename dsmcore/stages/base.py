"""What all stages share: a name, a version, and parameters that check themselves."""

from abc import ABC
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Literal, Self

import attrs

from dsmcore.errors import DsmError

REQUIRED: Any = attrs.NOTHING
"""The default to give `param` for a parameter that a spec must set."""


class ParameterError(DsmError, ValueError):
    """Raise this, as `ParameterError(name, problem)`, for a value that a stage's parameter cannot take."""

    def __init__(self, parameter: str, problem: str) -> None:
        super().__init__(parameter, problem)
        self.parameter, self.problem = parameter, problem

    def __str__(self) -> str:
        return f"{self.parameter}: {self.problem}"


def param(
    default: Any,
    doc: str,
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    added: bool = False,
    locates: bool = False,
) -> Any:
    """A stage's parameter, with its help text and range. Its annotation says what a spec may put there.

    A `Path` enters the model's id by the file's content. A parameter named `seed` defaults to the spec's.
    Mark a parameter `added` if it came after a release: it then stays out of ids while at its default.
    One that only `locates` something, such as a model's folder, stays out too: `environment` must then
    say what is there.
    """

    def check(_: object, attribute: "attrs.Attribute[Any]", value: object) -> None:
        if not isinstance(value, int | float):
            return
        if at_least is not None and not value >= at_least:
            raise ParameterError(attribute.name, f"must be at least {at_least:g}, not {value}.")
        if above is not None and not value > above:
            raise ParameterError(attribute.name, f"must be above {above:g}, not {value}.")
        if at_most is not None and not value <= at_most:
            raise ParameterError(attribute.name, f"must be at most {at_most:,}, not {value}.")

    limits = {"at least": at_least, "above": above, "at most": at_most}
    metadata = {"doc": doc, "added": added, "locates": locates, "range": limits}
    return attrs.field(default=default, validator=check, kw_only=True, metadata=metadata)


@attrs.frozen
class Stage(ABC):
    """One step of making or using a model. Subclass one of its kinds, such as `Metric`.

    A stage is a frozen attrs class whose fields, made with `param`, are its parameters. Its docstring is its
    entry in `dsm plugins`, and gives its formula and source.
    """

    kind: ClassVar[str]
    """What sort of stage it is, such as "metric". The base class sets it."""
    name: ClassVar[str]
    """What a spec calls it under `type`."""
    version: ClassVar[int] = 1
    """Enters the model's id. Raise it whenever the stage's output changes."""
    changes: ClassVar[Mapping[int, str]] = {}
    """What each version does that the one before did not, as in `{2: "keeps numbers whole"}`."""
    retired: ClassVar[tuple[str, ...]] = ()
    """Parameters that no longer change anything. They are passed over, since stored specs still have them."""

    @classmethod
    def changes_since(cls, version: int) -> list[str]:
        """A sentence for each later version that says what it changed."""
        return [f"{cls.name}@{later} {change}." for later, change in cls.changes.items() if later > version]

    def for_language(self, language: str | None) -> Self:
        """This stage with the parameters filled in that depend on `tokenizer.language`, an ISO 639-1 code."""
        return self

    def for_size(self, tokens: int | None) -> Self:
        """This stage with the parameters filled in that follow the corpus's size, such as `dimensions: auto`.

        `tokens` includes punctuation, and is None for a matrix that is read ready-made.
        """
        return self

    def environment(self) -> Mapping[str, str]:
        """Everything outside dsmcore that can change the output, by version or content. It enters the id.

        No path belongs here, and no library that can only change how numbers are rounded.
        """
        return {}

    def needs(self) -> tuple[str, ...]:
        """The annotations that a corpus must have for this stage: layers, units or "head"."""
        return ()


@attrs.frozen
class Traits:
    """What is known about a matrix before it is built, so that a senseless spec is refused at once."""

    counts: bool = False
    """Whether it holds counts that nothing has rescaled."""
    non_negative: bool | None = None
    """True if no number is negative, False if some can be, and None if only the numbers can tell."""
    dense: bool = False
    """Whether it is a numpy array, and not a sparse one."""
    unit_rows: bool = False
    """Whether its rows have length one."""
    weighted: Literal["target", "feature"] | None = None
    """The axis whose entries the last scaler multiplied by weights, if any."""


ANY_COLUMN = "*"
"""In a stage's `offers`, stands for any layer that a file's own columns may name."""


class Supplier(Stage):
    """A stage that can add annotations to a corpus: a reader, a tokenizer or a term stage."""

    offers: ClassVar[tuple[str, ...] | None] = None
    """The annotations that it can add to forms, sentences, paragraphs and documents. None is "not stated"."""

    def supplies(self) -> Collection[str] | None:
        """The annotations that it can add with its present parameters."""
        return self.offers
