"""Arguments that may be given in more than one form."""

from collections.abc import Iterable


def as_list(names: Iterable[str] | str | None) -> list[str]:
    """One name, several or none, as a list."""
    return [names] if isinstance(names, str) else [] if names is None else list(names)
