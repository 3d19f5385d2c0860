import click

from dsmcore.cli.screen import show


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of specs, for an editor."""
    from dsmcore.spec.schema import schema

    show(schema(), as_json=True)
