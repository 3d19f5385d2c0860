import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("gc")
@click.option(
    "--intermediate", is_flag=True, help="Also free the corpus, counts and scaled matrix of named models."
)
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@store_option
@json_option
def command(intermediate: bool, dry_run: bool, store: str | None, as_json: bool) -> None:
    """Free the space of whatever no name reaches."""
    from dsmcore.manage.gc import gc

    show(gc(store, intermediate=intermediate, dry_run=dry_run), as_json)
