"""The commands that only the REPL has."""

from typing import Protocol

import click

from dsmcore.cli.overview import write_overview
from dsmcore.cli.screen import say, show
from dsmcore.model import Model, load, lookup, stored_model
from dsmcore.store.store import Store


class Session(Protocol):
    """What these commands need of the running REPL."""

    store: Store
    model: Model | None
    ended: bool

    def current(self) -> Model: ...
    def command_names(self) -> list[str]: ...
    def run(self, line: str) -> bool: ...


@click.command("use")
@click.argument("name", metavar="MODEL")
@click.pass_obj
def use(session: Session, name: str) -> None:
    """Open another model, with its own metric."""
    model = session.model = load(name, session.store)
    say(f"{model.reference}: {len(model):,} terms, by {model.spec['metric']['type']}")


@click.command("metric")
@click.argument("metric", nargs=-1)
@click.pass_obj
def metric(session: Session, metric: tuple[str, ...]) -> None:
    """Show the metric, or switch to another: a name, or {type: minkowski, p: 3}."""
    model = session.current()
    if metric:
        stored_model(model).metric = lookup(model).scorer(" ".join(metric)).metric
    say(f"The metric is {model.metric.name}.")


@click.command("help")
@click.argument("command", nargs=-1)
@click.pass_obj
def help_(session: Session, command: tuple[str, ...]) -> None:
    """List the commands, or explain one."""
    if command:
        raise click.exceptions.Exit(not session.run(" ".join([*command, "--help"])))
    names = [name for name in session.command_names() if name not in OWN_COMMANDS]
    formatter = click.get_current_context().make_formatter()
    write_overview(formatter, names, ["use", "metric", "help", "quit"])
    click.echo(formatter.getvalue())
    show("Leave out the model: `neighbours navy`. `help COMMAND` explains one.")


@click.command("quit")
@click.pass_obj
def quit_(session: Session) -> None:
    """Leave. So do `exit` and Ctrl-D."""
    session.ended = True


OWN_COMMANDS = {"use": use, "metric": metric, "help": help_, "?": help_, "quit": quit_, "exit": quit_}
