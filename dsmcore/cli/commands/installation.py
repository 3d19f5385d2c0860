"""Commands that describe what is installed, to a person, an editor or a shell."""

import click
from click.shell_completion import get_completion_class

import dsmcore
from dsmcore.cli.options import json_option
from dsmcore.cli.screen import show
from dsmcore.errors import DsmError, did_you_mean
from dsmcore.registry.plugins import KINDS, registry
from dsmcore.stages.base import Stage


@click.command("plugins", epilog=f"KIND is one of: {', '.join(KINDS)}.")
@click.argument("words", nargs=-1, metavar="[KIND] [NAME]")
@click.option("--check", is_flag=True, help="Run the conformance kit on the stages.")
@click.option("--origin", metavar="PACKAGE", help="Only the stages of this distribution.")
@click.option("--markdown", is_flag=True, help="Print the whole catalogue as Markdown.")
@json_option
def plugins_command(
    words: tuple[str, ...], check: bool, origin: str | None, markdown: bool, as_json: bool
) -> None:
    """List the stages with their parameters and origin, or describe or check some."""
    from dsmcore.spec import catalogue

    stages, named = _chosen([word.lower() for word in words])
    stages = _from(origin, stages) if origin else stages
    if check:
        _check(stages, as_json)
    elif markdown:
        click.echo(catalogue.markdown(stages), nl=False)
    elif named and as_json:
        show([catalogue.details(stage) for stage in stages], as_json)
    elif named:
        for place, stage in enumerate(stages):
            click.echo(nl=place > 0)
            show(catalogue.details(stage))
    else:
        show(catalogue.overview(stages), as_json)


def _chosen(words: list[str]) -> tuple[list[type[Stage]], bool]:
    """The stages that the arguments stand for, and whether they were asked for by name."""
    kinds = [kind for kind in KINDS if words and words[0] in (kind, f"{kind}s")]
    names = words[len(kinds) :]
    stages = [stage for kind in kinds or KINDS for _, stage in sorted(registry().stages(kind).items())]
    known = [stage.name for stage in stages]
    for name in names:
        if name not in known:
            hint = did_you_mean(name, [*known, *KINDS]) or " `dsm plugins` lists them all."
            raise DsmError(f"There is no {kinds[0] if kinds else 'kind or stage'} {name!r}.{hint}")
    return [stage for stage in stages if not names or stage.name in names], bool(names)


def _from(package: str, stages: list[type[Stage]]) -> list[type[Stage]]:
    packages = [registry().origin(stage).release.split()[0] for stage in stages]
    wanted = package.lower().replace("_", "-")
    chosen = [s for s, own in zip(stages, packages, strict=True) if own.lower().replace("_", "-") == wanted]
    if not chosen:
        raise DsmError(f"No such stage comes from {package!r}, only from {', '.join(sorted({*packages}))}.")
    return chosen


def _check(stages: list[type[Stage]], as_json: bool) -> None:
    from dsmcore.conformance import survey

    found = survey(stages)
    show(found, as_json)
    if "FAILED" in found.column("result") or registry().problems:
        raise click.exceptions.Exit(1)


@click.command("schema")
def schema_command() -> None:
    """Print the JSON Schema of specs, for an editor."""
    show(dsmcore.schema(), as_json=True)


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the script that lets Tab complete commands, models and words.

    Add this to ~/.bashrc, or the same with zsh to ~/.zshrc: eval "$(dsm completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(context.find_root().command, {}, "dsm", "_DSM_COMPLETE").source())
