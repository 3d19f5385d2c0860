"""The files that queries read and write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dsmcore import Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import check_target, drafted


def check_output(output: Path | None) -> None:
    """Refuse before the work what `written` would refuse after it."""
    if output is not None:
        check_target(Path(output).expanduser())


@contextmanager
def writing(output: Path, encoding: str = "utf-8", *, named: bool = True) -> Iterator[IO[str]]:
    """A text file that appears whole, and is compressed if its suffix says so."""
    from xopen import xopen

    if Path(output).suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise DsmError(
            f"Cannot write a workbook such as {output}. Name a .csv file, which spreadsheets open."
        )
    with (
        drafted(output, named=named) as draft,
        xopen(draft, "wt", encoding=encoding, newline="", threads=0) as file,
    ):
        yield file


def separator_for(output: Path) -> str:
    return (
        "\t" if {".tsv", ".tab", ".txt"} & {suffix.lower() for suffix in Path(output).suffixes[-2:]} else ","
    )


def written(table: Table, output: Path | None) -> Table:
    if output is not None:
        with writing(output) as file:
            file.write(table.to_csv(separator_for(output)))
    return table
