"""The options that many queries share, and checks on their values."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from dsmcore.errors import DsmError
from dsmcore.stages import MetricLike

EncodingOption: TypeAlias = Annotated[str | None, "How the file's bytes spell text.  [default: detected]"]
OutputOption: TypeAlias = Annotated[Path | None, "Also write the table to this CSV or TSV file."]


MetricOption: TypeAlias = Annotated[MetricLike, "Another metric: a name, or '{type: minkowski, p: 3}'."]
CountOption: TypeAlias = Annotated[int, "How many to show."]

WhereOption: TypeAlias = Annotated[
    Mapping[str, Any] | None, "Only the documents with this value, or in a range such as year=1900..1950."
]
ByOption: TypeAlias = Annotated[str | None, "Group the documents by this column of their metadata."]
CutOption: TypeAlias = Annotated[Sequence[str | float], "Start a period at this number or date."]
EveryOption: TypeAlias = Annotated[float | None, "Make periods of this length, which for dates is in years."]


def at_least(least: int, **options: int) -> None:
    for name, value in options.items():
        if value < least:
            raise DsmError(f"`{name}` must be at least {least}, not {value}.")
        if value >= 2**32:
            raise DsmError(f"`{name}` must be below {2**32:,}, not {value:,}.")
