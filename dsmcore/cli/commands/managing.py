"""Commands that look into a store, check it and tidy it."""

import click

import dsmcore
from dsmcore.cli.options import json_option, store_option
from dsmcore.cli.screen import show, show_text


@click.command("list")
@click.option(
    "--all-versions", "--all", "all_versions", is_flag=True, help="List every version, not only the latest."
)
@store_option
@json_option
def list_command(all_versions: bool, store: str | None, as_json: bool) -> None:
    """List the models in the store."""
    show(dsmcore.list_models(store, all_versions=all_versions), as_json)


@click.command("show")
@click.argument("model")
@click.option("--spec", is_flag=True, help="Print only the spec, as YAML that builds the same id.")
@click.option("--inputs", is_flag=True, help="List every input file, with its whole digest.")
@store_option
@json_option
def show_command(model: str, spec: bool, inputs: bool, store: str | None, as_json: bool) -> None:
    """Show what a model is and how it was made."""
    found = dsmcore.load(model, store)
    if spec and not as_json:
        show_text(found.spec.to_yaml())
    else:
        show(found.spec if spec else dsmcore.show(found, inputs=inputs or as_json), as_json)


@click.command("history")
@click.argument("model")
@store_option
@json_option
def history_command(model: str, store: str | None, as_json: bool) -> None:
    """List a name's versions, and what changed between them."""
    show(dsmcore.history(model, store=store), as_json)


@click.command("tag")
@click.argument("model")
@click.argument("tag")
@click.option("--move", is_flag=True, help="Take the tag from the version that has it.")
@click.option("--delete", is_flag=True, help="Take the tag off.")
@store_option
@json_option
def tag_command(model: str, tag: str, move: bool, delete: bool, store: str | None, as_json: bool) -> None:
    """Label a version, so that NAME@TAG always stands for it."""
    show(dsmcore.tag(model, tag, store=store, move=move, delete=delete), as_json)


@click.command("diff")
@click.argument("a")
@click.argument("b")
@store_option
@json_option
def diff_command(a: str, b: str, store: str | None, as_json: bool) -> None:
    """Show where two models' specs and inputs differ."""
    show(dsmcore.diff(a, b, store=store), as_json)


@click.command("verify")
@click.argument("model", required=False)
@click.argument("corpus", nargs=-1)
@click.option("--rebuild", is_flag=True, help="Also build again with nothing cached, and compare.")
@click.option("--repair", is_flag=True, help="Delete damaged objects, for the next build to make again.")
@store_option
@json_option
def verify_command(
    model: str | None, corpus: tuple[str, ...], rebuild: bool, repair: bool, store: str | None, as_json: bool
) -> None:
    """Check the store, or one model, against its digests.

    CORPUS tells --rebuild where the texts lie now. Tables and word lists are looked for beside them, or may
    be named too. The exit status is 1 if anything is wrong.
    """
    report = dsmcore.verify(model, corpus or None, store=store, rebuild=rebuild, repair=repair)
    show(report, as_json)
    if not report["sound"]:
        raise click.exceptions.Exit(1)


@click.command("remove")
@click.argument("model")
@click.option("--force", is_flag=True, help="Remove tagged versions too.")
@store_option
@json_option
def remove_command(model: str, force: bool, store: str | None, as_json: bool) -> None:
    """Forget one version of a model, or all versions of a name."""
    show(dsmcore.remove(model, store=store, force=force), as_json)


@click.command("gc")
@click.option(
    "--intermediate", is_flag=True, help="Also free the corpus, counts and scaled matrix of named models."
)
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@store_option
@json_option
def gc_command(intermediate: bool, dry_run: bool, store: str | None, as_json: bool) -> None:
    """Free the space of whatever no name reaches."""
    show(dsmcore.gc(store, intermediate=intermediate, dry_run=dry_run), as_json)
