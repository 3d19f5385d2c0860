import shlex

import click

from dsmcore.cli.options import json_option, store_option, threads_option
from dsmcore.cli.screen import show

_WORDS = "navy", "cotton", "taxes", "freedom"
_NEXT = (
    "dsm neighbours demo railroad",
    "dsm explain demo army navy",
    "dsm repl demo",
    "dsm report demo -o demo.html",
    "dsm build ppmi-svd my-texts/ --name mine",
)


@click.command("demo")
@click.option("--copy", metavar="DIR", help="Only copy the speeches and their metadata into this folder.")
@threads_option
@store_option
@json_option
def command(copy: str | None, threads: int | None, store: str | None, as_json: bool) -> None:
    """Build a model of the State of the Union addresses, and query it."""
    from dsmcore.io.demo import copy_demo, demo_folder
    from dsmcore.pipeline.build import build
    from dsmcore.results import Report, Table

    if copy:
        return show(Report("Copied the demo corpus", {"folder": str(copy_demo(copy))}), as_json)
    model = build("ppmi-svd", demo_folder() / "speeches", name="demo", store=store, threads=threads)
    rows = [(word, model.neighbours(word, 7).column("term")) for word in _WORDS]
    where = f" --store {shlex.quote(store)}" if store else ""
    parts = {
        **model.summary(),
        "neighbours": Table(("word", "neighbours"), rows),
        "next": Table(("try next",), [(line + where,) for line in _NEXT]),
    }
    return show(Report("The model 'demo': State of the Union addresses", parts), as_json)
