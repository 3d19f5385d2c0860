import click

from dsmcore.cli.options import json_option
from dsmcore.cli.screen import show
from dsmcore.plugins.registry import KINDS


@click.command("plugins")
@click.argument("kind", type=click.Choice(KINDS), required=False)
@json_option
def command(kind: str | None, as_json: bool) -> None:
    """List the stages, with their parameters and origin."""
    import attrs

    from dsmcore.plugins.registry import registry
    from dsmcore.results import Table

    rows = [
        (each, name, stage.version, list(attrs.fields_dict(stage)), registry().origin(stage).release)
        for each in ([kind] if kind else KINDS)
        for name, stage in registry().stages(each).items()
    ]
    show(Table(("kind", "name", "version", "parameters", "origin"), rows), as_json)
