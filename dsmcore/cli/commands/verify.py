import click

from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show


@click.command("verify")
@click.argument("model", required=False)
@click.argument("corpus", nargs=-1)
@click.option("--rebuild", is_flag=True, help="Also build again with nothing cached, and compare.")
@click.option("--repair", is_flag=True, help="Delete damaged objects, for the next build to make again.")
@store_option
@json_option
def command(
    model: str | None, corpus: tuple[str, ...], rebuild: bool, repair: bool, store: str | None, as_json: bool
) -> None:
    """Check the store, or one model, against its digests.

    CORPUS tells --rebuild where the texts lie now. Tables and word lists are looked for beside them, or may
    be named too. The exit status is 1 if anything is wrong.
    """
    from dsmcore.manage.verify import verify

    report = verify(model, corpus or None, store=store, rebuild=rebuild, repair=repair)
    show(report, as_json)
    if not report["sound"]:
        raise click.exceptions.Exit(1)
