"""Commands that score models."""

from pathlib import Path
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
from dsmcore.cli.screen import say, show, show_text
from dsmcore.errors import SpecError


@click.command("evaluate")
@click.argument("model")
@click.argument("task")
@click.argument("data", nargs=-1, required=True)
@click.option(
    "--missing",
    type=click.Choice(["skip", "worst", "zero"], case_sensitive=False),
    default="skip",
    show_default=True,
    help="What becomes of an item with a word that the model lacks.",
)
@click.option("--metric", help="Another metric: a name, or '{type: minkowski, p: 3}'.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A task's parameter: limit=5000.")
@click.option("--half", type=click.Choice(["tuning", "held-out"]), help="Score one seeded half of the items.")
@click.option("--items", is_flag=True, help="List the items too, worst first.")
@click.option(
    "--resamples", default=1000, show_default=True, help="The jackknife's batch; 0 for no intervals."
)
@click.option("--seed", default=0, show_default=True, help="Decides resamples, halves, folds and clusters.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@json_option
@threads_option
@store_option
def evaluate_command(
    model: str,
    task: str,
    data: tuple[str, ...],
    settings: tuple[str, ...],
    as_csv: bool,
    as_json: bool,
    threads: int | None,
    **options: Any,
) -> None:
    """Score a model on a task.

    MODEL may be several, joined by commas, which are then compared. `dsm plugins task` lists the tasks.
    DATA is files, or the names of published sets such as simlex.
    """
    _check_one_format(as_csv, as_json)
    with running(threads):
        chosen = _with_settings(task, settings, options["seed"]) if settings else task
        names = [name.strip() for name in model.split(",")]
        result = dsmcore.evaluate(names if len(names) > 1 else names[0], chosen, *data, **options)
    if as_csv:
        show_text(result.to_csv())
    else:
        show(result, as_json)


def _with_settings(task: str, settings: tuple[str, ...], seed: int) -> Any:
    from dsmcore.evaluation.evaluate import seeded_task
    from dsmcore.spec.layering import read_overrides

    faults: list[str] = []
    parameters = dict(read_overrides(settings, faults))
    if faults:
        raise SpecError(*faults)
    return seeded_task(task, seed, parameters)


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
def sweep_command(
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
    _check_one_format(as_csv, as_json)
    tasks = {task: [data for own, data in evaluate if own == task] for task, _ in evaluate}
    result = dsmcore.sweep(spec, corpus or None, evaluate=tasks or None, **options)
    if as_csv:
        show_text(result.to_csv())
    else:
        show(result if as_json else result.top(n), as_json)
    if save:
        result.save(save)
        say(f"Saved the winner as {save}. `dsm build` makes its model.")


def _check_one_format(as_csv: bool, as_json: bool) -> None:
    if as_csv and as_json:
        raise click.UsageError("Choose one of --csv and --json.")
