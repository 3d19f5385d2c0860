import click

from dsmcore.cli.options import (
    json_option,
    memory_option,
    scheduler_option,
    set_option,
    store_option,
    threads_option,
)
from dsmcore.cli.screen import show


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
def command(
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
    from dsmcore.model import stored_model
    from dsmcore.pipeline.build import carry_out, prepare
    from dsmcore.pipeline.resources import resources
    from dsmcore.pipeline.runner import Runner
    from dsmcore.pipeline.summary import build_summary
    from dsmcore.store.store import Store

    runner = Runner(Store(store))
    with resources(threads, memory, None if dry_run else scheduler):
        if dry_run:
            from dsmcore.pipeline import dry_run as forecast

            return show(
                forecast.dry_run(spec, corpus or None, name=name, store=store, overrides=overrides), as_json
            )
        model = carry_out(prepare(spec, corpus or None, runner.store, name=name, overrides=overrides), runner)
    return show(build_summary(stored_model(model), runner.ran), as_json)
