"""Commands that carry a model from one store to another."""

import click

import dsmcore
from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show
from dsmcore.manage.unpack import MAX_GIGABYTES, unpack
from dsmcore.model import stored_model
from dsmcore.pipeline.summary import model_facts
from dsmcore.results import Report


@click.command("pack")
@click.argument("model")
@click.argument("file", required=False)
@click.option(
    "--corpus", is_flag=True, help="Add the text and the input files. Check that their licence allows it."
)
@click.option(
    "--counts/--no-counts", default=True, help="Whether the counts and the scaled matrix go in too."
)
@store_option
@json_option
def pack_command(
    model: str, file: str | None, corpus: bool, counts: bool, store: str | None, as_json: bool
) -> None:
    """Write a model and its provenance to one file, by default NAME.dsm."""
    show(dsmcore.pack(model, file, store=store, counts=counts, corpus=corpus), as_json)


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
def unpack_command(
    file: str, name: str | None, max_gigabytes: float, store: str | None, as_json: bool
) -> None:
    """Add the model in a pack to the store."""
    model = unpack(file, store=store, name=name, max_gigabytes=max_gigabytes)
    show(Report(f"Unpacked {model.reference}", model_facts(stored_model(model))), as_json)
