import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("history")
@click.argument("model")
@store_option
@json_option
def command(model: str, store: str | None, as_json: bool) -> None:
    """List a name's versions, and what changed between them."""
    from dsmcore.manage.versions import history

    show(history(model, store=store), as_json)
