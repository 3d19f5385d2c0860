import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show, show_text


@click.command("show")
@click.argument("model")
@click.option("--spec", is_flag=True, help="Print only the spec, as YAML that builds the same id.")
@click.option("--inputs", is_flag=True, help="List every input file, with its whole digest.")
@store_option
@json_option
def command(model: str, spec: bool, inputs: bool, store: str | None, as_json: bool) -> None:
    """Show what a model is and how it was made."""
    from dsmcore.manage import show as description
    from dsmcore.model import load

    found = load(model, store)
    if spec and not as_json:
        show_text(found.spec.to_yaml())
    else:
        show(found.spec if spec else description.show(found, inputs=inputs or as_json), as_json)
