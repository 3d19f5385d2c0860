"""The group of all commands. Each is imported only when it is asked for, to keep start-up short."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

import click

from dsmcore._base.runtime import running, warn
from dsmcore.cli import commands
from dsmcore.cli.interrupts import handling_interrupts, undisguised
from dsmcore.cli.screen import Screen, complain
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.io.inputs import Inputs, gathering

_TASKS = {
    "Build": "demo init build import",
    "Ask about words": "neighbours similarity distance profile explain kwic collocates senses",
    "Combine words": "calculate analogy most-similar odd-one-out axis phrase compositionality slot-fit",
    "Ask about many words": "similarities distances batch-neighbours clusters thesaurus norms",
    "Ask about texts": "search similar-documents text-similarity text-vector",
    "Ask a language model": "probability next-words generate perplexity tune-k",
    "Ask another family": "topics document-topics classes fill-gap contextual-vector contextual-neighbours",
    "Look around": "repl plot report dimensions",
    "Judge": "evaluate sweep compare stability sense-purity synonym-questions",
    "Keep and share": "list show history tag diff verify remove gc pack unpack export",
    "Set up": "plugins schema completion",
}
_OTHER_TASK = "Other"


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
        from dsmcore.results import shown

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


def by_task(names: Sequence[str]) -> dict[str, list[str]]:
    """Command names under the headings of the help."""
    groups = {task: [name for name in known.split() if name in names] for task, known in _TASKS.items()}
    groups[_OTHER_TASK] = [name for name in names if not any(name in group for group in groups.values())]
    return {task: group for task, group in groups.items() if group}


def write_commands(
    formatter: click.HelpFormatter, groups: dict[str, list[str]], find: Callable[[str], click.Command | None]
) -> None:
    """Each command with its whole first sentence, which click would cut short."""
    for heading, names in groups.items():
        with formatter.section(heading):
            formatter.write_dl([(n, each.get_short_help_str(200)) for n in names if (each := find(n))])


class Group(click.Group):
    """It suggests a command for one that is mistyped, and values to a shell that completes."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and not args[0].startswith("-") and not self.get_command(ctx, args[0]):
            ctx.fail(f"There is no command {args[0]!r}.{did_you_mean(args[0], self.list_commands(ctx))}")
        name, command, rest = super().resolve_command(ctx, args)
        if command and ctx.resilient_parsing:  # A shell is asking what to complete.
            from dsmcore.cli.suggestions import completing

            command = completing(command)
        return name, command, rest


class Commands(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from dsmcore.cli.queries import query_names

        for name in sorted({*_command_modules()} & {*query_names()}):
            warn(f"A plugin's query {name!r} has the name of a command, so it works only in Python.")
        return sorted({*_command_modules(), *query_names()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _command_modules():
            found: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
            return found
        from dsmcore.cli.queries import query_command

        return query_command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_commands(formatter, by_task(self.list_commands(ctx)), partial(self.get_command, ctx))

    def invoke(self, ctx: click.Context) -> Any:
        with explained(), Screen() as screen, running(observer=screen):
            return super().invoke(ctx)


def _command_modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="dsmcore")
def dsm() -> None:
    """Build word spaces from your own text, and ask them questions. Start with `dsm demo`."""


def _spare_last_collection() -> None:
    """It takes a tenth of a query's time. But torch reports whatever is left as a leak."""
    if "torch" not in sys.modules:
        gc.freeze()


def _drop_unwritten_output() -> None:
    """The command has said that it cannot be written. Python would try once more, and say so again."""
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
