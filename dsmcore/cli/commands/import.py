from typing import Any

import click

from dsmcore.cli.options import json_option, set_option, store_option, threads_option
from dsmcore.cli.screen import show


@click.command("import")
@click.argument("file")
@click.option("--name", help="What to call the model.  [default: the file's name]")
@click.option(
    "--format",
    default="vectors",
    help="word2vec, word2vec-binary, glove, csv, npz, or a plugin's.  [default: told from the file]",
)
@click.option("--encoding", default="utf-8", show_default=True, help="How the file's bytes spell text.")
@click.option("--limit", type=click.IntRange(1), help="Read only this many words, from the top.")
@set_option
@threads_option
@store_option
@json_option
def command(file: str, threads: int | None, as_json: bool, **options: Any) -> None:
    """Make a model of word2vec, GloVe, fastText, CSV or .npz vectors."""
    from dsmcore._base.runtime import running
    from dsmcore.interop.vector_files import import_vectors
    from dsmcore.model import stored_model
    from dsmcore.pipeline.summary import model_facts
    from dsmcore.results import Report

    with running(threads):
        model = import_vectors(file, **options)
    show(Report(f"Imported {model.reference}", model_facts(stored_model(model))), as_json)
