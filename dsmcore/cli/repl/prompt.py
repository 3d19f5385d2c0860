"""The REPL at a terminal."""

from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from dsmcore.cli.repl.completion import Completions
from dsmcore.cli.repl.session import Session
from dsmcore.cli.screen import say
from dsmcore.model import stored_model


def converse(session: Session) -> None:
    editor = PromptSession[str](
        history=_history(),
        completer=Completions(session),
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
    )
    opening = "Try `neighbours WORD`." if session.model is not None else "Type `list`, then `use MODEL`."
    say(f"{opening} Tab completes, `help` lists the commands, Ctrl-D leaves.")
    while not session.ended:
        try:
            line = editor.prompt(_prompt(session))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        try:
            session.run_script(line.splitlines())  # A paste may hold several commands.
            click.echo()
        except KeyboardInterrupt:
            say("\nInterrupted.")


def _prompt(session: Session) -> FormattedText:
    if (model := session.model) is None:
        return FormattedText([("bold", "dsm> ")])
    switched = vars(stored_model(model)).get("metric")  # Asking the model would need the metric's plugin.
    metric = f" ({switched.name})" if switched and switched.name != model.spec["metric"]["type"] else ""
    return FormattedText([("bold ansigreen", model.name), ("ansicyan", metric), ("bold", "> ")])


def _history() -> History:
    path = Path(click.get_app_dir("dsmcore")) / "history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    except OSError as error:
        say(f"The history will not be kept: {error}")
        return InMemoryHistory()
    return FileHistory(path)
