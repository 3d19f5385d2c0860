from typing import Any

import click

from dsmcore.cli.options import json_option, set_option
from dsmcore.cli.screen import show


@click.command("init")
@click.argument("corpus", nargs=-1, required=True)
@click.option("--preset", default="ppmi-svd", show_default=True, help="The recipe to start from.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False), help="[default: the corpus's name, with .yaml]"
)
@set_option
@json_option
def command(corpus: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Write a commented spec for a corpus, to edit and build."""
    from dsmcore.manage.init import init
    from dsmcore.results import Report

    path = init(*corpus, **options)
    show(
        Report("Wrote a spec", {"file": str(path)}, [f'Look it over, then run: dsm build "{path}"']), as_json
    )
