import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("remove")
@click.argument("model")
@click.option("--force", is_flag=True, help="Remove tagged versions too.")
@store_option
@json_option
def command(model: str, force: bool, store: str | None, as_json: bool) -> None:
    """Forget one version of a model, or all versions of a name."""
    from dsmcore.manage.versions import remove

    show(remove(model, store=store, force=force), as_json)
