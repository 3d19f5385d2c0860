"""What Tab offers: commands, options, and whatever the parameter under the cursor takes."""

from collections.abc import Iterable, Iterator
from itertools import islice

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from dsmcore.cli.queries import MODEL
from dsmcore.cli.repl.session import Session, split
from dsmcore.errors import DsmError
from dsmcore.plugins.registry import registry
from dsmcore.results import shown

_MOST = 200
_FILES = {"data", "corpus", "file", "path"}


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
        for match in islice((c for c in candidates if c.startswith((start, start.lower()))), _MOST):
            yield Completion(f'"{match}"' if " " in match else match, -len(typed), shown(match))

    def _candidates(self, before: list[str], start: str) -> Iterable[str]:
        if not before:
            return self.session.command_names()
        command, used = self.session.find(before)
        if isinstance(command, click.Group):
            return command.list_commands(click.Context(command))
        if start.startswith("-"):
            options = [p for p in command.params if isinstance(p, click.Option) and p.name != "store"]
            return [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
        parameter = self._parameter(command, before[used:])
        return () if parameter is None else self._values(command.name, parameter, start)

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

    def _values(self, of: str | None, parameter: click.Parameter, start: str) -> Iterable[str]:
        name = parameter.name
        if isinstance(parameter.type, click.Choice):
            return map(str, parameter.type.choices)
        if isinstance(parameter.type, click.Path) or name in _FILES:
            found = PathCompleter().get_completions(Document(start), CompleteEvent())
            return (start + completion.text for completion in found)
        if parameter.type is MODEL or name == "model" or parameter.metavar == "MODEL" or of == "diff":
            return self.session.store.names.all()
        if name in ("metric", "task"):
            return sorted(registry().stages(name))
        if name == "command":
            return self.session.command_names()
        if name == "spec":
            return registry().presets
        return self.session.current().terms if parameter.type is click.STRING else ()
