"""Key words in context."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore.toolkit import metadata_column, only_for
from dsmcore_builtin.queries.evidence.concordance import Concordance
from dsmcore_builtin.queries.evidence.counting.company import Company, in_relation, with_feature
from dsmcore_builtin.queries.evidence.counting.counts import WindowOption
from dsmcore_builtin.queries.evidence.lines import Hits, lines_of
from dsmcore_builtin.queries.evidence.matching import Node, node_of, reading_notes
from dsmcore_builtin.queries.evidence.ordering import sorted_hits
from dsmcore_builtin.queries.evidence.parts import Part, part_of
from dsmcore_builtin.queries.options import WhereOption, at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.shared.arguments import as_list
from dsmcore_builtin.shared.text.occurrences import Finder, evenly, finder, has_text
from dsmcore_builtin.shared.wording import counted

_USUAL_LINES, _FORMS = 20, 6


@only_for(has_text)
def kwic(
    model: Model,
    word: str,
    feature: str | None = None,
    *,
    where: WhereOption = None,
    sort: Annotated[Sequence[str], "Sort by left, right, word, or a column of the metadata."] = (),
    show: Annotated[Sequence[str], "Show this column of the metadata beside each line."] = (),
    n: Annotated[int | None, "How many lines; 0 for all.  [default: 20, and all in a file]"] = None,
    sentences: Annotated[bool, "Show whole sentences."] = False,
    window: WindowOption = None,
    relation: Annotated[str | None, "Only the pairs in this relation of `sketch`, such as 'has obj'."] = None,
    output: Annotated[Path | None, "Also write the lines to this CSV or TSV file."] = None,
) -> Concordance:
    """Show the lines in which a word or phrase occurs or, with a feature, those behind their count.

    WORD may be a phrase in quotes, and have wildcards ('rail*'), choices ('labor|labour'), or conditions on
    the annotations ('lemma=be pos=ADJ'). FEATURE is a word near it, or any feature of the model.
    """
    at_least(0, n=n or 0)
    check_output(output)
    found, part = finder(model), part_of(model, where)
    columns = dict(metadata_column(found.corpus, name) for name in as_list(show))
    node = node_of(model, word).within(part)
    hits, partner, notes = _company(model, node, feature, relation, window, part)
    title = f"{node.name} with {partner}" if partner else node.name
    notes = [*notes, *reading_notes(model, node, part)]

    def concordance(size: int) -> Concordance:
        # The first few of all lines would come from one place, so they are taken at equal steps.
        chosen = sorted_hits(found, hits.take(evenly(np.arange(len(hits)), size or None)), as_list(sort))
        documents = found.documents(chosen.starts).tolist()
        metadata = {name: [column[document] for document in documents] for name, column in columns.items()}
        lines = lines_of(found, chosen, sentences=sentences)
        said = [_total(found, hits, len(lines), part), *notes]
        return Concordance(lines, title, said, sentences=sentences, metadata=metadata, total=len(hits))

    shown = concordance(_USUAL_LINES if n is None else n)
    if output is not None:
        table = written(_for_a_sheet(concordance(0) if n is None else shown), output)
        shown.notes = (*shown.notes, f"Wrote {counted(len(table), 'line')} to {output}.")
    return shown


def _company(
    model: Model, node: Node, feature: str | None, relation: str | None, window: int | None, part: Part | None
) -> Company:
    if relation is not None:
        return in_relation(model, node, feature, relation, window)
    if feature is not None or node.is_pair:
        return with_feature(model, node, feature, window, part)
    if window is not None:
        raise DsmError("`window` says how near a second word must be. Name one, as in `kwic union soviet`.")
    return Company(Hits.of(node.starts, node.stops), "", _forms(finder(model), node))


def _forms(found: Finder, node: Node) -> list[str]:
    """A note on the words that a pattern has matched, if there are several."""
    if node.name in found.vocabulary.types.labels or not len(node):
        return []
    length = (node.stops - node.starts).max()
    tokens = node.starts[:, None] + np.arange(length)
    form, kinds = found.corpus.layers["form"], np.zeros(len(node), np.int64)
    for column in np.minimum(tokens, node.stops[:, None] - 1).T:
        keys = kinds * len(form.labels) + form.ids[column]
        _, firsts, kinds, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    forms = Counter[str]()
    for start, stop, count in zip(node.starts[firsts], node.stops[firsts], counts.tolist(), strict=True):
        forms[found.corpus.text(start, stop).strip().lower()] += count
    commonest = ", ".join(f"{text} {count:,}" for text, count in forms.most_common(_FORMS))
    more = f", and {len(forms) - _FORMS:,} more" * (len(forms) > _FORMS)
    return [f"As: {commonest}{more}."] if len(forms) > 1 else []


def _total(found: Finder, hits: Hits, shown: int, part: Part | None) -> str:
    chosen = "" if part is None else f" of the {part.documents.sum():,} chosen"
    if not len(hits):
        return f"It does not occur{' in any' * bool(chosen)}{chosen}{' documents' * bool(chosen)}."
    documents = 1 + int(np.count_nonzero(np.diff(found.documents(hits.starts))))
    plural = "s" * (documents != 1 or part is not None)
    total = f"{counted(len(hits), 'occurrence')}, in {documents:,}{chosen} document{plural}"
    return f"{total}." if shown == len(hits) else f"{shown:,} of {total}; n=0 (-n 0) shows all."


def _for_a_sheet(lines: Concordance) -> Table:
    """The columns that a reader of the file wants, with the metadata first."""
    metadata = lines.columns[lines.columns.index("mark") + 1 :]
    names = "document", *metadata, "left", "word", "right", *["feature"] * any(lines.column("feature"))
    return Table(names, zip(*map(lines.column, names), strict=True))
