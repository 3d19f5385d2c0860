"""`dsm plot NAME` runs the query `plot_NAME`, and saves the figure that it returns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dsmcore.cli.group import Group
from dsmcore.cli.options import json_option
from dsmcore.cli.queries import PICTURE, QueryCommand, offered_queries
from dsmcore.cli.screen import say, show
from dsmcore.model.queries import find_query


def _picture_options(name: str) -> list[click.Parameter]:
    file = click.Path(dir_okay=False, path_type=Path)
    return [
        click.Option(
            ["-o", "--output"],
            type=file,
            default=f"{name}.png",
            show_default=True,
            help="A PNG, SVG or PDF file, or CSV or TSV for the numbers.",
        ),
        click.Option(
            ["--dpi"],
            type=click.IntRange(20, 600),
            default=150,
            show_default=True,
            help="A PNG's dots per inch.",
        ),
        click.Option(["--font"], help="A font's name or file."),
    ]


def _save(draw: Callable[[], Any], output: Path, dpi: int, font: str | None, as_json: bool) -> None:
    from matplotlib import rc_context

    from dsmcore.io.figures.fonts import chosen_family

    with rc_context({"font.family": [chosen_family(font)]} if font else {}):
        picture = draw()
        source = click.get_current_context().get_parameter_source("output")
        picture.write(output, dpi, named=source is not click.core.ParameterSource.DEFAULT)
    say(f"Wrote {output}")
    if as_json:
        show(picture.table, as_json)


class _PictureCommand(QueryCommand):
    def run(self, *, as_json: bool, **given: Any) -> None:
        output, dpi, font = map(given.pop, ("output", "dpi", "font"))
        _save(lambda: self.answer(**given), output, dpi, font, as_json)


class _Pictures(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        queries = offered_queries(ctx.obj and ctx.obj.model)  # In the REPL, `obj` is the session.
        found = [name.removeprefix(PICTURE) for name in queries if name.startswith(PICTURE)]
        return [*(name.replace("_", "-") for name in found), *self.commands]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each picture with its whole first sentence, which click would cut short."""
        pictures = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        with formatter.section("Pictures"):
            formatter.write_dl([(n, each.get_short_help_str(200)) for n, each in pictures.items() if each])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (query := find_query(PICTURE + cmd_name.replace("-", "_"))) is None:
            return self.commands.get(cmd_name)
        found = _PictureCommand(cmd_name, query)
        found.params += _picture_options(cmd_name)
        return found


@click.group("plot", cls=_Pictures)
def plot_command() -> None:
    """Draw a picture, as PNG, SVG or PDF.

    A CSV or TSV file gets the numbers that were drawn, and --json prints them.
    """


@plot_command.command("sweep", params=_picture_options("sweep"))
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def sweep(file: Path, **options: Any) -> None:
    """Draw each parameter's effect, from the output of `dsm sweep --json`."""
    from dsmcore.evaluation.sweeps.plot import plot_sweep

    _save(lambda: plot_sweep(file), **options)
