import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("list")
@click.option(
    "--all-versions", "--all", "all_versions", is_flag=True, help="List every version, not only the latest."
)
@store_option
@json_option
def command(all_versions: bool, store: str | None, as_json: bool) -> None:
    """List the models in the store."""
    from dsmcore.manage.versions import list_models

    show(list_models(store, all_versions=all_versions), as_json)
