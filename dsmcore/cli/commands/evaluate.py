from typing import Any

import click

from dsmcore.cli.options import json_option, store_option, threads_option
from dsmcore.cli.screen import show, show_text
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
def command(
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
    from dsmcore._base.runtime import running
    from dsmcore.evaluation.evaluate import evaluate

    if as_csv and as_json:
        raise click.UsageError("Choose one of --csv and --json.")
    with running(threads):
        chosen = _with_settings(task, settings, options["seed"]) if settings else task
        names = [name.strip() for name in model.split(",")]
        result = evaluate(names if len(names) > 1 else names[0], chosen, *data, **options)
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
