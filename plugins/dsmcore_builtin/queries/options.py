"""The options that many queries share, and checks on their values."""

from pathlib import Path
from typing import Annotated, TypeAlias

from dsmcore.errors import DsmError
from dsmcore.stages import MetricLike

EncodingOption: TypeAlias = Annotated[str | None, "How the file's bytes spell text.  [default: detected]"]
OutputOption: TypeAlias = Annotated[Path | None, "Also write the table to this CSV or TSV file."]


MetricOption: TypeAlias = Annotated[MetricLike, "Another metric: a name, or '{type: minkowski, p: 3}'."]
CountOption: TypeAlias = Annotated[int, "How many to show."]


def at_least(least: int, **options: int) -> None:
    for name, value in options.items():
        if value < least:
            raise DsmError(f"`{name}` must be at least {least}, not {value}.")
        if value >= 2**32:
            raise DsmError(f"`{name}` must be below {2**32:,}, not {value:,}.")
