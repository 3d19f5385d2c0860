"""A model as one web page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import dsmcore
from dsmcore import Model, Report
from dsmcore.errors import DsmError
from dsmcore.toolkit import Groups, check_shareable, drafted, stored_model
from dsmcore_builtin.queries.options import ByOption, CutOption, EveryOption
from dsmcore_builtin.queries.usage.studies import ClusterOption, ControlOption
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.text.occurrences import has_text

_MOST_WORDS, _MOST_PAIRS, _WORDS_OF_A_LARGE_MODEL = 15_000, 150_000, 5000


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
    title: Annotated[str, "The page's title."] = "",
    description: Annotated[str, "What the corpus is, in a few sentences under the title."] = "",
    author: Annotated[str, "Whom the citation names."] = "",
    by: ByOption = None,
    cut: CutOption = (),
    every: EveryOption = None,
    control: ControlOption = (),
    cluster: ClusterOption = None,
    show: Annotated[
        Sequence[str], "A column to show under each quotation. May be repeated.  [default: the date]"
    ] = (),
    quotes: Annotated[bool, "Whether it holds sentences of the corpus, and the names of its files."] = True,
    limit: Annotated[
        int | None, "How many of the commonest words it holds.  [default: all, or 5000 of over 15000]"
    ] = None,
    word: Annotated[Sequence[str], "Hold this word too, and open on the first. May be repeated."] = (),
    n: Annotated[int, "How many neighbours each word has."] = 10,
    evaluate: Annotated[
        Sequence[tuple[str, str]], "A task and its data, to show the score. May be repeated."
    ] = (),
) -> WrittenPage:
    """Write one HTML file that works offline, with a word search, evidence, a map and a citation.

    With `by`, it lists the words that differ most between the groups or periods, and shows each word's
    frequency and use in them.
    """
    from dsmcore_builtin.queries.sharing.webpage.contents import Contents, step
    from dsmcore_builtin.queries.sharing.webpage.documents import Sources
    from dsmcore_builtin.queries.sharing.webpage.groups import grouped_study, ranked_terms
    from dsmcore_builtin.queries.sharing.webpage.page import page
    from dsmcore_builtin.queries.sharing.webpage.wording import Front, texts
    from dsmcore_builtin.queries.sharing.webpage.words import Words
    from dsmcore_builtin.shared.text.occurrences import finder

    limit, path = _checked_limit(model, limit, n), Path(output or f"{model.name}.html").expanduser()
    check_shareable(stored_model(model))
    if not by and (control or cluster):
        raise DsmError(
            "`control` and `cluster` serve a comparison. Name its column with `by`, as in --by party."
        )
    if show and not quotes:
        raise DsmError(
            "`show` chooses what stands under a quotation, and this report has none. Leave it out."
        )
    with drafted(path, named=bool(output)) as draft:
        is_quoted = quotes and (show or has_text(model))
        sources = Sources.of(finder(model).corpus, as_list(show), by) if is_quoted else None
        groups = (
            Groups.of(finder(model).corpus, None, by, cut, every) if by or cut or every is not None else None
        )
        grouped = (groups, grouped_study(model, groups, control, cluster)) if groups else None
        evaluations = [dsmcore.evaluate(model, task, source) for task, source in evaluate]
        with step("neighbours"):
            ranked = ranked_terms(model, grouped[1]) if grouped else ()
            words = Words.of(model, limit, as_list(word), ranked, n)
        design = grouped[1].design if grouped else None
        said = texts(model, Front(title, description, author), len(words), design, quotes)
        content, quoted = page(model, Contents.of(words, sources, grouped, quotes), said, evaluations, quotes)
        draft.write_bytes(content)
    parts = {"file": str(path), "words": len(words), "bytes": len(content)}
    return WrittenPage(f"Wrote {path}", parts, [sources.disclosure(quoted)] if sources and quoted else [])


def _checked_limit(model: Model, limit: int | None, n: int) -> int:
    if limit is None:
        is_small = len(model) <= _MOST_WORDS and n * len(model) <= _MOST_PAIRS
        limit = max(len(model), 2) if is_small else _WORDS_OF_A_LARGE_MODEL
    if not (2 <= limit <= _MOST_WORDS and 1 <= n * min(limit, len(model)) <= _MOST_PAIRS):
        limits = f"2 to {_MOST_WORDS:,} words (limit), and up to {_MOST_PAIRS:,} neighbours (limit times n)"
        raise DsmError(f"A report holds {limits}, not {limit:,} words with {n:,} each.")
    return limit
