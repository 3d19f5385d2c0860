import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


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
def command(
    model: str, file: str | None, corpus: bool, counts: bool, store: str | None, as_json: bool
) -> None:
    """Write a model and its provenance to one file, by default NAME.dsm."""
    from dsmcore.manage.pack import pack

    show(pack(model, file, store=store, counts=counts, corpus=corpus), as_json)
