"""Commands that make a model, or the spec for one."""

import shlex
from functools import partial
from typing import Any

import click

import dsmcore
from dsmcore._base.runtime import running
from dsmcore.cli.options import (
    json_option,
    memory_option,
    scheduler_option,
    set_option,
    store_option,
    threads_option,
)
from dsmcore.cli.screen import show
from dsmcore.model import stored_model
from dsmcore.results import Report, Table
from dsmcore.store.store import Store

_DEMO_WORDS = "navy", "cotton", "taxes", "freedom"
_AFTER_DEMO = (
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
def demo_command(copy: str | None, threads: int | None, store: str | None, as_json: bool) -> None:
    """Build a model of the State of the Union addresses, and query it."""
    from dsmcore.io.demo import copy_demo, demo_spec

    if copy:
        return show(Report("Copied the demo corpus", {"folder": str(copy_demo(copy))}), as_json)
    model = dsmcore.build(demo_spec(), name="demo", store=store, threads=threads)
    rows = [(word, model.neighbours(word, 7).column("term")) for word in _DEMO_WORDS]
    where = f" --store {shlex.quote(store)}" if store else ""
    parts = {
        **model.summary(),
        "neighbours": Table(("word", "neighbours"), rows),
        "next": Table(("try next",), [(line + where,) for line in _AFTER_DEMO]),
    }
    return show(Report("The model 'demo': State of the Union addresses", parts), as_json)


@click.command("init")
@click.argument("corpus", nargs=-1, required=True)
@click.option("--preset", default="ppmi-svd", show_default=True, help="The recipe to start from.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False), help="[default: the corpus's name, with .yaml]"
)
@set_option
@json_option
def init_command(corpus: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Write a commented spec for a corpus, to edit and build."""
    path = dsmcore.init(*corpus, **options)
    show(
        Report("Wrote a spec", {"file": str(path)}, [f'Look it over, then run: dsm build "{path}"']), as_json
    )


@click.command("build")
@click.argument("spec")
@click.argument("corpus", nargs=-1)
@click.option("--name", help="What to call the model.  [default: the spec's name]")
@click.option("--dry-run", is_flag=True, help="Only say which steps are cached, which would run, and why.")
@set_option
@threads_option
@memory_option
@scheduler_option
@store_option
@json_option
def build_command(
    spec: str,
    corpus: tuple[str, ...],
    name: str | None,
    dry_run: bool,
    overrides: tuple[str, ...],
    threads: int | None,
    memory: str | None,
    scheduler: str | None,
    store: str | None,
    as_json: bool,
) -> None:
    """Build a model from a preset or spec file.

    CORPUS is files, folders or globs, and takes the place of the spec's own paths.
    """
    from dsmcore.pipeline.build import carry_out, prepare
    from dsmcore.pipeline.resources import resources
    from dsmcore.pipeline.runner import Runner
    from dsmcore.pipeline.sizing import read_and_keep
    from dsmcore.pipeline.summary import build_summary

    runner = Runner(Store(store))
    with resources(threads, memory, None if dry_run else scheduler):
        if dry_run:
            forecast = dsmcore.dry_run(spec, corpus or None, name=name, store=store, overrides=overrides)
            return show(forecast, as_json)
        sizing = partial(read_and_keep, runner)
        planned = prepare(
            spec, corpus or None, runner.store, name=name, overrides=overrides, tokens_in=sizing
        )
        model = carry_out(planned, runner)
    return show(build_summary(stored_model(model), runner.ran, planned), as_json)


@click.command("import")
@click.argument("file")
@click.option("--name", help="What to call the model.  [default: the file's name]")
@click.option(
    "--format",
    default="vectors",
    help="word2vec, word2vec-binary, glove, csv, npz, or a plugin's.  [default: told from the file]",
)
@click.option("--encoding", help="How the file's bytes spell text.  [default: detected]")
@click.option("--limit", type=click.IntRange(1), help="Read only this many words, from the top.")
@set_option
@threads_option
@store_option
@json_option
def import_command(file: str, threads: int | None, as_json: bool, **options: Any) -> None:
    """Make a model of word2vec, GloVe, fastText, CSV or .npz vectors."""
    from dsmcore.pipeline.summary import model_facts

    with running(threads):
        model = dsmcore.import_vectors(file, **options)
    show(Report(f"Imported {model.reference}", model_facts(stored_model(model))), as_json)
