import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("list")
@store_option
@json_option
def command(store: str | None, as_json: bool) -> None:
    """List the models in the store."""
    from dsmcore.model import load
    from dsmcore.results import Table
    from dsmcore.store.store import Store

    models = [load(name, store) for name in Store(store).names.all()]
    rows = [(model.name, model.version, model.id[:12], model.created) for model in models]
    show(Table(("name", "version", "id", "created"), rows), as_json)
