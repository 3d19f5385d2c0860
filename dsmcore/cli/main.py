"""The group of all commands. Each is imported only when it is asked for, to keep start-up short."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from dsmcore.cli import commands
from dsmcore.cli.screen import Screen, complain
from dsmcore.errors import DsmError
from dsmcore.runtime import running


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from dsmcore.cli.queries import query_names

        return sorted({*_command_modules(), *query_names()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _command_modules():
            found: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
            return found
        from dsmcore.cli.queries import query_command

        return query_command(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and not args[0].startswith("-") and not self.get_command(ctx, args[0]):
            from dsmcore.errors import did_you_mean

            ctx.fail(f"There is no command {args[0]!r}.{did_you_mean(args[0], self.list_commands(ctx))}")
        return super().resolve_command(ctx, args)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with Screen() as screen, running(observer=screen):
                return super().main(*args, **kwargs)
        except (DsmError, OSError) as error:
            complain(str(error))
        except MemoryError:
            complain("There is not enough memory. Try a higher `vocabulary.min_count` or a smaller window.")
        sys.exit(1)


def _command_modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dsmcore")
def dsm() -> None:
    """Build word spaces from your own text, and ask them questions. Start with `dsm demo`."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # The same bytes under every locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    dsm(prog_name="dsm")
