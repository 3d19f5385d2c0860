"""The words that are typical of one part of a corpus."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from dsmcore import Model, Table
from dsmcore.toolkit import only_for
from dsmcore_builtin.queries.corpus.comparison import comparison
from dsmcore_builtin.queries.options import OutputOption, WhereOption, at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.shared import keyness
from dsmcore_builtin.shared.tally import FEWEST_DOCUMENTS, Tally
from dsmcore_builtin.shared.text.occurrences import has_text
from dsmcore_builtin.shared.wording import counted

_LEVEL = 0.05
_HEADINGS = {
    "term": "term",
    "count": "count",
    "count_against": "against",
    "documents": "docs",
    "log_ratio": "log ratio",
    "log_likelihood": "G²",
    "simple_maths": "maths",
    "q": "q",
}


@only_for(has_text)
def keywords(
    model: Model,
    where: WhereOption = None,
    against: Annotated[
        Mapping[str, Any] | Model | None,
        "The documents to compare with, or another model's name.  [default: the rest]",
    ] = None,
    *,
    n: Annotated[int, "How many to show; 0 for all."] = 20,
    output: OutputOption = None,
) -> Table:
    """List the words that are typical of some documents, against others, the rest, or another model's.

    `q` takes the documents as the units, so that one long text cannot make a keyword. The words with
    q < 0.05 come first, and at most one in twenty of them is expected to be there by chance.
    """
    at_least(0, n=n)
    check_output(output)
    terms, focus, reference, title = comparison(model, where, {} if against is None else against)
    leads, likelihood = keyness.is_commoner(focus, reference), keyness.log_likelihood(focus, reference)
    if min(len(focus.lengths), len(reference.lengths)) >= FEWEST_DOCUMENTS:
        clumping = keyness.joint_clumping(focus, reference)
        p = keyness.p_values(focus, reference, clumping)
        q = keyness.q_values(focus, reference, p)
        # G² favours one text's subject, and G² over the clumping favours small words that all texts have.
        evidence = [likelihood / np.sqrt(clumping), 1.0 * (p < _LEVEL) + (q < _LEVEL)]
        verdict = _found(*(int(np.sum(side & (q < _LEVEL))) for side in (leads, ~leads)))
    else:
        q, evidence = np.full(len(terms), None), [likelihood]
        verdict = (
            f"There is no q: each part needs {FEWEST_DOCUMENTS} documents to tell a keyword from one text's "
            "subject. The order is by G², which overstates the evidence."
        )
    order = np.lexsort([*(np.where(leads, -key, key) for key in evidence), ~leads])
    order = order[(leads if n else focus.counts + reference.counts > 0)[order]][: n or None]
    columns = (
        *(focus.counts, reference.counts, focus.documents),
        *(keyness.log_ratio(focus, reference), likelihood, keyness.simple_maths(focus, reference), q),
    )
    table = Table(
        tuple(_HEADINGS),
        zip(terms.take(order), *(column[order].tolist() for column in columns), strict=True),
        f"Keywords of {title}",
        [f"{_size(focus)}, against {_size(reference)}.", verdict],
        headings=tuple(_HEADINGS.values()),
        decimals={"log_ratio": 2, "log_likelihood": 0, "simple_maths": 1},
    )
    return written(table, output)


def _size(part: Tally) -> str:
    return f"{counted(part.tokens, 'token')} in {counted(len(part.lengths), 'document')}"


def _found(commoner: int, rarer: int) -> str:
    if not commoner + rarer:
        return f"No word has q < {_LEVEL}: these differences may be chance, given how much documents differ."
    return f"With q < {_LEVEL}: {counted(commoner, 'word')} commoner here, and {rarer:,} rarer."
