import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("show")
@click.argument("model")
@store_option
@json_option
def command(model: str, store: str | None, as_json: bool) -> None:
    """Show what a model is and how it was made."""
    from dsmcore.model import load
    from dsmcore.results import Report

    found = load(model, store)
    summary = found.summary()
    show(Report(summary.title, {**summary, "spec": found.spec}), as_json)
