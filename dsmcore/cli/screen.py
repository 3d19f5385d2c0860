"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any, Self

import click
from rich.console import Console
from rich.text import Text

from dsmcore._base.controls import CONTROLS
from dsmcore._base.runtime import Observer
from dsmcore.io.drafts import is_standard_output
from dsmcore.results import Table, jsonable, shown

if TYPE_CHECKING:
    from rich.progress import Progress


def show(result: Any, as_json: bool = False) -> None:
    """Print a result. It goes to standard error if the command wrote its file to standard output."""
    context = click.get_current_context(silent=True)
    files = [context.params.get(name) for name in ("file", "output", "save")] if context else []
    with redirect_stdout(sys.stderr if any(map(is_standard_output, filter(None, files))) else sys.stdout):
        _show(result, as_json)


def show_text(text: str) -> None:
    """Print CSV or YAML. A file or a pipe gets it unchanged, and a terminal with its controls escaped."""
    print(shown(text) if sys.stdout.isatty() else text, end="")


def _show(result: Any, as_json: bool) -> None:
    if as_json:
        escapes = {code: f"\\u{code:04x}" for code in CONTROLS}
        print(json.dumps(jsonable(result), ensure_ascii=False, indent=2).translate(escapes))
        for note in result.notes if isinstance(result, Table) else ():
            say(note)
    elif hasattr(result, "__rich__"):
        console = Console()
        if console.is_terminal:
            console.print(result)
        else:  # A file has no width, so a word is never folded across lines.
            with (wide := Console(width=1000)).capture() as captured:
                wide.print(result)
            print("\n".join(line.rstrip() for line in captured.get().splitlines()))
    elif result is not None:
        print(shown(result))


def say(message: str, label: str = "", style: str = "dim") -> None:
    text = Text.assemble((label, style), shown(message)) if label else Text(shown(message), style)
    Console(stderr=True).print(text, soft_wrap=True)


def complain(message: str) -> None:
    say(message, "Error: ", "bold red")


class Screen(Observer):
    """Draws a bar for the running step on a terminal, and a line for each step elsewhere."""

    _bar: "Progress | None" = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finished("")

    def started(self, task: str) -> None:
        from rich import progress

        self.finished("")
        console = Console(stderr=True)
        if not console.is_terminal:
            return say(f"{task} ...")
        label = progress.TextColumn("{task.description}", markup=False)
        columns = progress.SpinnerColumn(), label, progress.BarColumn(), progress.TimeElapsedColumn()
        self._bar = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
        self._bar.add_task(shown(task), total=None)
        return self._bar.start()

    def advanced(self, done: float, total: float) -> None:
        if bar := self._bar:  # A step may have several passes, so the bar is never quite full.
            bar.update(bar.task_ids[0], completed=min(done, 0.999 * total), total=total)

    def finished(self, task: str) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def noted(self, message: str) -> None:
        say(message)

    def warned(self, message: str) -> None:
        say(message, "Warning: ", "bold yellow")
