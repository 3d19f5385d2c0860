"""A model as one web page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import dsmcore
from dsmcore import Model, Report
from dsmcore.errors import DsmError
from dsmcore.toolkit import drafted

_MOST_WORDS, _MOST_PAIRS = 10_000, 150_000


class WrittenPage(Report):
    """The web page that was written."""

    file: str
    """Its path."""
    words: int
    """How many words it holds."""
    bytes: int
    """Its size."""


def report(
    model: Model,
    *,
    output: Annotated[Path | None, "The file to write.  [default: the model's name, with .html]"] = None,
    limit: Annotated[int, "How many of the commonest words it holds."] = 5000,
    word: Annotated[Sequence[str], "Hold this word too, and open on the first. May be repeated."] = (),
    n: Annotated[int, "How many neighbours each word has."] = 10,
    evaluate: Annotated[
        Sequence[tuple[str, str]], "A task and its data, to show the score. May be repeated."
    ] = (),
) -> WrittenPage:
    """Write one HTML file that works offline, with a word search, evidence and a map."""
    from dsmcore_builtin.queries.sharing.webpage.page import page
    from dsmcore_builtin.queries.sharing.webpage.words import held_rows, word_data

    if not (2 <= limit <= _MOST_WORDS and 1 <= n * min(limit, len(model)) <= _MOST_PAIRS):
        limits = f"2 to {_MOST_WORDS:,} words (limit), and up to {_MOST_PAIRS:,} neighbours (limit times n)"
        raise DsmError(f"A report holds {limits}, not {limit:,} words with {n:,} each.")
    path, words = Path(output or f"{model.name}.html").expanduser(), [word] if isinstance(word, str) else word
    with drafted(path, named=bool(output)) as draft:
        evaluations = [dsmcore.evaluate(model, task, source) for task, source in evaluate]
        rows = held_rows(model, limit, words)
        # The very commonest words have dull neighbours.
        data = word_data(model, rows, n, first=0 if words else len(rows) // 20)
        draft.write_bytes(page(model, data, evaluations))
    return WrittenPage(f"Wrote {path}", {"file": str(path), "words": len(rows), "bytes": path.stat().st_size})
