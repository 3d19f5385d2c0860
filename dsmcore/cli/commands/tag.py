import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("tag")
@click.argument("model")
@click.argument("tag")
@click.option("--move", is_flag=True, help="Take the tag from the version that has it.")
@click.option("--delete", is_flag=True, help="Take the tag off.")
@store_option
@json_option
def command(model: str, tag: str, move: bool, delete: bool, store: str | None, as_json: bool) -> None:
    """Label a version, so that NAME@TAG always stands for it."""
    from dsmcore.manage import versions as catalogue

    show(catalogue.tag(model, tag, store=store, move=move, delete=delete), as_json)
