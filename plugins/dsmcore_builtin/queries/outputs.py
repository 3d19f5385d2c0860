"""Writing the files that queries are asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from dsmcore import Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import check_target, drafted


def check_output(output: Path | None) -> None:
    """Refuse before the work what `written` would refuse after it."""
    if output is not None:
        check_target(Path(output).expanduser())


def opened(path: Path, mode: Any = "wt", encoding: str = "utf-8") -> IO[Any]:
    """A file to write, compressed as its suffix says, with the same bytes on every platform."""
    from xopen import xopen

    file: IO[Any] = xopen(path, mode, encoding=encoding, newline="", threads=0)
    return file


@contextmanager
def writing(output: Path, encoding: str = "utf-8", *, named: bool = True) -> Iterator[IO[str]]:
    """A text file that appears whole, and is compressed if its suffix says so."""
    if Path(output).suffix.lower() in (".xlsx", ".xls", ".ods"):
        advice = "Name a .csv file, which spreadsheets open."
        raise DsmError(f"Cannot write a workbook such as {output}. {advice}")
    with drafted(output, named=named) as draft, opened(draft, encoding=encoding) as file:
        yield file


def separator_for(output: Path) -> str:
    suffixes = {suffix.lower() for suffix in Path(output).suffixes[-2:]}
    return "\t" if suffixes & {".tsv", ".tab", ".txt"} else ","


def written(table: Table, output: Path | None) -> Table:
    if output is not None:
        with writing(output) as file:
            file.write(table.to_csv(separator_for(output)))
    return table
