import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("list")
@click.option("--all", "every_version", is_flag=True, help="List every version, not only the latest.")
@store_option
@json_option
def command(every_version: bool, store: str | None, as_json: bool) -> None:
    """List the models in the store."""
    from dsmcore.keeping.catalogue import list_models

    show(list_models(store, every_version=every_version), as_json)
