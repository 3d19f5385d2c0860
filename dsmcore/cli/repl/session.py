"""What the REPL remembers, and how it runs one line."""

import copy
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from dsmcore._base.runtime import observer
from dsmcore.cli.commands import command_names, find_command
from dsmcore.cli.group import explained
from dsmcore.cli.options import CONTEXT_SETTINGS
from dsmcore.cli.queries import QueryCommand
from dsmcore.cli.repl.commands import OWN_COMMANDS
from dsmcore.cli.screen import complain, say
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.model import Model, load, stored_model
from dsmcore.spec.writing import stage_data
from dsmcore.store.store import Store, StoreLike

# A quote counts only around a whole word or the value in KEY=VALUE, and a backslash never.
# So `nation's` and `C:\texts` need no care.
WORD = re.compile(r"""([^\s"']*=)?(?:"([^"]*)"|'([^']*)')(?!\S)|(\S+)""")
_NEVER_IMPLIED = {"remove"}


def split(line: str) -> list[str]:
    """Split a line into words. As in a shell, an unquoted `~/` is the home folder."""
    words = WORD.findall(line)
    return [str(Path(parts[-1]).expanduser()) if parts[-1][:2] == "~/" else "".join(parts) for parts in words]


class Session:
    """A store and the model that is open in it."""

    def __init__(self, store: StoreLike = None, reference: str | None = None) -> None:
        self.store, self.ended = Store(store), False
        self._commands: dict[str, click.Command | None] = {**OWN_COMMANDS}
        if reference is None and len(names := self.store.names.all()) == 1:
            reference = names[0]
        self.model: Model | None = None if reference is None else load(reference, self.store)

    def current(self) -> Model:
        if self.model is None:
            raise DsmError("No model is open. Type `list` to see them, then `use MODEL`.")
        return self.model

    def command_names(self) -> list[str]:
        """The commands to offer, which leave out the queries that the open model cannot answer."""
        return sorted({*OWN_COMMANDS, *command_names(self.model)})

    def find(self, words: list[str]) -> tuple[click.Command, int]:
        """The command that a line begins with, and how many words name it."""
        name = words[0].lower()
        if name not in self._commands:
            self._commands[name] = find_command(name)
        if (command := self._commands[name]) is None:
            hint = did_you_mean(name, [*OWN_COMMANDS, *command_names()]) or " Type `help` for a list."
            if self.model is not None and name in self.model.terms:
                hint += f" To ask about the word, type `profile {name}`."
            raise DsmError(f"There is no command {words[0]!r}.{hint}")
        inner = (
            command.get_command(click.Context(command), words[1])
            if isinstance(command, click.Group) and words[1:]
            else None
        )
        return (inner, 2) if inner else (command, 1)

    def implies_model(self, command: click.Command) -> bool:
        first = next((p for p in command.params if isinstance(p, click.Argument)), None)
        return bool(first and first.name == "model" and first.required and command.name not in _NEVER_IMPLIED)

    def run(self, line: str) -> bool:
        """Run one line, and say whether it went well. No mistake ends the session."""
        try:
            if (words := split(line)) and not words[0].startswith("#"):
                with (
                    explained(),
                    self._parse(words[1:] if words[0] == "dsm" and words[1:] else words) as context,
                ):
                    context.command.invoke(context)
            return True
        except click.exceptions.Exit as stop:
            return not stop.exit_code
        except SystemExit as stop:
            return not stop.code
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            return True
        except click.ClickException as error:
            complain(error.format_message())
            if isinstance(error, click.UsageError) and error.ctx:
                say(error.ctx.get_usage())
        except BrokenPipeError:
            raise
        except Exception as error:  # A plugin's own fault must not cost the user the session either.
            complain(f"{type(error).__name__}: {error}")
        finally:
            observer().finished("")
        return False

    def run_script(self, lines: Iterable[str]) -> bool:
        all_well = True
        for line in lines:
            all_well &= self.run(line)
            if self.ended:
                break
        return all_well

    def _parse(self, words: list[str]) -> click.Context:
        """Parse a line. The open model is implied, unless the line only makes sense with a model first."""
        command, used = self.find(words)
        name, arguments = " ".join(words[:used]), words[used:]

        def parse(**fixed: Any) -> click.Context:
            bound = _bound(command, store=str(self.store.root), **fixed)
            settings = {**CONTEXT_SETTINGS, "obj": self, "default_map": self._defaults(fixed)}
            return bound.make_context(name, list(arguments), **settings)

        # A model's name can also be a word, but only a query takes words.
        takes_words = self.model is not None and isinstance(command, QueryCommand)
        if not self.implies_model(command) or (not takes_words and self._names_model(arguments)):
            return parse()
        try:
            context = parse(model=self._implied(command))
        except click.UsageError:
            if self._names_model(arguments):
                return parse()
            raise
        opened = self.current()
        if self._names_model(arguments):
            say(f"{arguments[0]!r} is read as a word of {opened.name!r}. For that model: use {arguments[0]}")
        return context

    def _defaults(self, fixed: dict[str, Any]) -> dict[str, str]:
        """The session's metric as a default, for a command that opens the model anew by its name."""
        if (
            self.model is None
            or not isinstance(fixed.get("model"), str)
            or "metric" not in vars(stored_model(self.model))
        ):
            return {}
        return {"metric": json.dumps(stage_data(self.model.metric))}

    def _implied(self, command: click.Command) -> Model | str | None:
        if self.model is None or isinstance(command, QueryCommand):
            return self.model
        return self.model.reference

    def _names_model(self, arguments: list[str]) -> bool:
        with suppress(DsmError):
            return bool(arguments and self.store.names.history(re.split("[@,]", arguments[0])[0]))
        return False


def _bound(command: click.Command, **fixed: Any) -> click.Command:
    """A copy of a command in which some parameters have their values already."""
    fixed = {p.name: fixed[p.name] for p in command.params if p.name in fixed}
    bound = copy.copy(command)
    bound.params = [p for p in command.params if p.name not in fixed]
    bound.callback = command.callback and partial(command.callback, **fixed)
    return bound
