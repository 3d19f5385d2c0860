import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show
from dsmcore.manage.unpack import MAX_GIGABYTES, unpack
from dsmcore.model import stored_model
from dsmcore.pipeline.summary import model_facts
from dsmcore.results import Report


@click.command("unpack")
@click.argument("file")
@click.option("--name", help="What to call the model.  [default: its name in the pack]")
@click.option(
    "--max-gigabytes",
    type=click.FloatRange(0, 1e6),
    default=MAX_GIGABYTES,
    show_default=True,
    help="Refuse a pack that unpacks to more.",
)
@store_option
@json_option
def command(file: str, name: str | None, max_gigabytes: float, store: str | None, as_json: bool) -> None:
    """Add the model in a pack to the store."""
    model = unpack(file, store=store, name=name, max_gigabytes=max_gigabytes)
    show(Report(f"Unpacked {model.reference}", model_facts(stored_model(model))), as_json)
