import sys

import click

from dsmcore.cli.options import store_option


@click.command("repl")
@click.argument("model", required=False)
@store_option
def command(model: str | None, store: str | None) -> None:
    """Ask one question after another, with completion and history.

    Commands may also come from a pipe, one a line. The exit status is then 1 if any of them failed.
    """
    from dsmcore.cli.repl.session import Session

    session = Session(store, model)
    if sys.stdin.isatty():
        from dsmcore.cli.repl.prompt import converse

        converse(session)
    else:
        with click.open_file("-", encoding="utf-8-sig", errors="replace") as script:
            sys.exit(0 if session.run_script(script) else 1)
