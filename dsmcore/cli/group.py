"""How mistakes reach the user: as a message, with a suggestion for a mistyped command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import click

from dsmcore.cli.interrupts import undisguised
from dsmcore.cli.screen import complain
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.io.inputs import Inputs, gathering
from dsmcore.results import shown


class Refusal(click.ClickException):
    """A mistake that click reports for us, with exit status 1."""

    def show(self, file: IO[Any] | None = None) -> None:
        complain(self.message)


@contextmanager
def explained() -> Iterator[None]:
    """Run one command, with inputs of its own, and turn what a user can put right into a message."""
    try:
        with undisguised(), gathering(Inputs()):
            yield
        sys.stdout.flush()  # At exit, a full disk would get Python's own message.
    except click.UsageError as error:
        if (escaped := shown(message := error.format_message())) == message:
            raise
        raise click.UsageError(escaped, error.ctx) from error
    except BrokenPipeError:  # The reader has seen enough, and click ends quietly.
        raise
    except (DsmError, OSError) as error:
        raise Refusal(str(error)) from error
    except MemoryError as error:
        advice = "Try a higher `vocabulary.min_count` or a smaller window."
        raise Refusal(f"There is not enough memory. {advice}") from error


class Group(click.Group):
    """A group that suggests a command for a mistyped one, and completes values for a shell."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and not args[0].startswith("-") and not self.get_command(ctx, args[0]):
            ctx.fail(f"There is no command {args[0]!r}.{did_you_mean(args[0], self.list_commands(ctx))}")
        name, command, rest = super().resolve_command(ctx, args)
        if command and ctx.resilient_parsing:  # A shell is asking what to complete.
            from dsmcore.cli.suggestions import completing

            command = completing(command)
        return name, command, rest
