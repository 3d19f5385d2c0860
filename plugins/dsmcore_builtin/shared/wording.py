"""Phrases for titles and notes."""

from collections.abc import Iterable, Mapping
from typing import Any


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def described(where: Mapping[str, Any] | None) -> str:
    """A choice of documents, much as it is typed: `party=Whig or Tory, year=1900..`."""
    return ", ".join(f"{key}={_values(wanted)}" for key, wanted in (where or {}).items())


def _values(wanted: Any) -> str:
    if isinstance(wanted, Mapping):
        return f"{wanted.get('from', '')}..{wanted.get('to', '')}"
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return str(wanted)
    values = list(map(str, wanted))
    return " or ".join(values) if len(values) <= 4 else f"one of {len(values):,} values"
