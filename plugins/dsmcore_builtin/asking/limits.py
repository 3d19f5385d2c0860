"""Checks on the numbers that a query is given."""

from dsmcore.errors import DsmError


def at_least(least: int, **options: int) -> None:
    for name, value in options.items():
        if value < least:
            raise DsmError(f"`{name}` must be at least {least}, not {value}.")
        if value >= 2**32:
            raise DsmError(f"`{name}` must be below {2**32:,}, not {value:,}.")
