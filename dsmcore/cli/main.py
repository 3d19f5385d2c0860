"""The `dsm` program: its group of commands, and how its process starts and ends."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from dsmcore._base.runtime import running
from dsmcore.cli.commands import command_names, find_command
from dsmcore.cli.group import Group, explained
from dsmcore.cli.interrupts import handling_interrupts
from dsmcore.cli.options import CONTEXT_SETTINGS, store_option
from dsmcore.cli.screen import Screen
from dsmcore.registry.plugins import registry


class _Commands(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *command_names()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self.commands.get(cmd_name) or find_command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the overview. Queries are imported only if a third party has some to add to it."""
        from dsmcore.cli.overview import BUILT_IN, write_overview

        names = self.list_commands(ctx) if registry().has_third_party_queries else BUILT_IN
        write_overview(formatter, names)

    def invoke(self, ctx: click.Context) -> Any:
        with explained(), Screen() as screen, running(observer=screen):
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings=CONTEXT_SETTINGS, epilog="`dsm COMMAND --help` explains one.")
@click.version_option(package_name="dsmcore")
def dsm() -> None:
    """Build word spaces from your texts, and query them. Start with `dsm demo`."""


@dsm.command("repl")
@click.argument("model", required=False)
@store_option
def repl_command(model: str | None, store: str | None) -> None:
    """Ask one question after another, with completion and history.

    Commands may also come from a pipe, one a line. The exit status is then 1 if any of them failed.
    """
    from dsmcore.cli.repl.session import Session

    session = Session(store, model)
    if sys.stdin.isatty():
        from dsmcore.cli.repl.prompt import converse

        converse(session)
    else:
        with click.open_file("-", encoding="utf-8-sig", errors="replace") as script:
            sys.exit(0 if session.run_script(script) else 1)


def _spare_last_collection() -> None:
    """Skip the garbage collection at exit, a tenth of a query's time, unless torch would report a leak."""
    if "torch" not in sys.modules:
        gc.freeze()


def _drop_unwritten_output() -> None:
    """Discard output that could not be written, or Python would report the failure again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    atexit.register(_spare_last_collection)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # The same bytes under every locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(_drop_unwritten_output)
    with handling_interrupts():
        dsm(prog_name="dsm", windows_expand_args=False)  # A word may be `?`, and globs are ours to expand.
