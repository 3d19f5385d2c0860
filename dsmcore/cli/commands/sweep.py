from pathlib import Path
from typing import Any

import click

from dsmcore.cli.options import (
    json_option,
    memory_option,
    scheduler_option,
    set_option,
    store_option,
    threads_option,
)
from dsmcore.cli.screen import say, show, show_text


@click.command("sweep")
@click.argument("spec")
@click.argument("corpus", nargs=-1)
@click.option(
    "--evaluate",
    nargs=2,
    multiple=True,
    metavar="TASK DATA",
    help="What to score on, in place of the spec's.",
)
@click.option("--sample", type=click.IntRange(1), help="Try only this many settings, drawn by the seed.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Write the winner's spec here.")
@click.option("-n", type=click.IntRange(1), default=10, show_default=True, help="How many ranks to show.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the whole ranking as CSV.")
@json_option
@set_option
@threads_option
@memory_option
@scheduler_option
@store_option
def command(
    spec: str,
    corpus: tuple[str, ...],
    evaluate: tuple[tuple[str, str], ...],
    save: Path | None,
    n: int,
    as_csv: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Try many settings, and rank them on a task.

    SPEC lists the values under `sweep`. Run the command again to resume, or to see the result once more.
    """
    from dsmcore.evaluation.sweeps.sweep import sweep

    if as_csv and as_json:
        raise click.UsageError("Choose one of --csv and --json.")
    tasks = {task: [data for own, data in evaluate if own == task] for task, _ in evaluate}
    result = sweep(spec, corpus or None, evaluate=tasks or None, **options)
    if as_csv:
        show_text(result.to_csv())
    else:
        show(result if as_json else result.top(n), as_json)
    if save:
        result.save(save)
        say(f"Saved the winner as {save}. `dsm build` makes its model.")
