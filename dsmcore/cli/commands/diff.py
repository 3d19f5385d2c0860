import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("diff")
@click.argument("a")
@click.argument("b")
@store_option
@json_option
def command(a: str, b: str, store: str | None, as_json: bool) -> None:
    """Show where two models' specs and inputs differ."""
    from dsmcore.manage.diff import diff

    show(diff(a, b, store=store), as_json)
