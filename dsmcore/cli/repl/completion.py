"""What Tab offers: commands, options, and whatever the parameter under the cursor takes."""

from collections.abc import Iterable, Iterator

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from dsmcore.cli.queries import MODEL
from dsmcore.cli.repl.session import Session, split
from dsmcore.cli.suggestions import starting, takes_file, values
from dsmcore.errors import DsmError


class Completions(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.get_word_before_cursor(WORD=True)
        before = split(document.text_before_cursor.removesuffix(typed))
        start = typed.lstrip('"')
        try:
            candidates = self._candidates(before, start)
        except DsmError:  # The mistake is reported when the line is run.
            return
        for match in starting(candidates, start):
            yield Completion(f'"{match}"' if " " in match else match, -len(typed), match)

    def _candidates(self, before: list[str], start: str) -> Iterable[str]:
        if not before:
            return self.session.command_names()
        command, used = self.session.find(before)
        if isinstance(command, click.Group):
            return command.list_commands(click.Context(command, obj=self.session))
        if start.startswith("-"):
            options = [p for p in command.params if isinstance(p, click.Option) and p.name != "store"]
            return [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
        parameter = self._parameter(command, before[used:])
        return () if parameter is None else self._values(command, parameter, start)

    def _parameter(self, command: click.Command, given: list[str]) -> click.Parameter | None:
        """The option or argument that the next word belongs to."""
        options = [p for p in command.params if isinstance(p, click.Option) and not p.is_flag]
        valued = {flag: option for option in options for flag in option.opts}
        if given and given[-1] in valued:
            return valued[given[-1]]
        pairs = zip(["", *given], given, strict=False)
        position = sum(not word.startswith("-") and previous not in valued for previous, word in pairs)
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        if self.session.implies_model(command) and len(arguments) > 1:
            arguments = arguments[1:]
        if position < len(arguments):
            return arguments[position]
        return (
            arguments[-1] if arguments and (arguments[-1].nargs < 0 or arguments[-1].type is MODEL) else None
        )

    def _values(self, command: click.Command, parameter: click.Parameter, start: str) -> Iterable[str]:
        if takes_file(parameter):
            found = PathCompleter().get_completions(Document(start), CompleteEvent())
            return (start + completion.text for completion in found)
        if parameter.name == "command":
            return self.session.command_names()
        return values(command, parameter, self.session.store, self.session.current, start)
