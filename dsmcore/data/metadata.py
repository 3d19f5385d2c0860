"""A stored corpus's metadata: finding a column, and choosing documents by it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import Corpus
from dsmcore.data.dates import readings
from dsmcore.data.document import column_key
from dsmcore.data.where import NAME, Wanted, Where
from dsmcore.errors import DsmError, did_you_mean

_NO_VALUE = frozenset(["", "[]", "-", "?", "n/a", "N/A", "#N/A", "<NA>", "nan", "NaN", "null", "NULL"])
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_NO_NUMBER = frozenset(["na", "none", "nan", "null", "unknown", "n.d.", "."])


def metadata_column(corpus: Corpus, name: str) -> tuple[str, Sequence[str]]:
    """Return a column's own name and its value for each document. `name` may be in any letter case.

    `document` gives the documents' names. For an unknown name, a DsmError lists the columns.
    """
    columns: Mapping[str, Sequence[str]] = {NAME: corpus.documents, **corpus.metadata}
    alike = {column_key(own): own for own in columns}
    if (own := name if name in columns else alike.get(column_key(str(name)))) is not None:
        return own, columns[own]
    known = f" They have: {', '.join(columns)[:500]}."
    advice = " Build the model with a table in `corpus.metadata`, or a `corpus.name_pattern`."
    hint = did_you_mean(str(name), columns) or (known if corpus.metadata else advice)
    raise DsmError(f"The documents have no column {name!r}.{hint}")


def chosen_documents(corpus: Corpus, where: Mapping[str, Any] | None, setting: str = "where") -> Array:
    """Return for each document whether it meets `where`, which takes what a spec's `corpus.where` takes.

    A choice that leaves no document is a DsmError, which calls it by the name of its `setting`.
    """
    if where is not None and not isinstance(where, Mapping):
        raise DsmError(f"`{setting}` maps columns to values, as in {setting}={{'year': '1900..'}}.")
    if not where:
        return np.ones(len(corpus.documents), bool)
    conditions = Where({key: _wanted(values) for key, values in where.items()})
    columns = [metadata_column(corpus, key)[1] for key in where]
    rows = list(zip(*columns, strict=True))
    distinct = dict.fromkeys(rows)
    conditions.look_ahead(distinct.keys)
    kept = {row: conditions.keeps(row) for row in distinct}
    conditions.report(setting)
    return np.fromiter(map(kept.__getitem__, rows), bool, len(rows))


def missing_values(values: Collection[str]) -> set[str]:
    """Those of a column's distinct values that stand for no value, such as a blank or `n/a`.

    `NA` does, unless it is among codes of two capitals, where it may be Namibia. `none` does among numbers.
    """
    missing = {value for value in values if value.strip() in _NO_VALUE}
    if not (doubtful := {value for value in values if value.strip().lower() in _NO_NUMBER} - missing):
        return missing
    others = [value.strip() for value in values if value not in missing and value not in doubtful]
    if others and all(readings(value)[0] is not None for value in others):
        return missing | doubtful
    codes = sum(len(value) == 2 and value.isalpha() and value.isupper() for value in others)
    return missing | {value for value in doubtful if value.strip() == "NA" and 2 * codes < len(others)}


def without_times(values: Iterable[str]) -> list[str]:
    """The values with ISO timestamps cut to their days, of which there are far fewer to read."""
    return [value[:10] if _TIMESTAMP.match(value) else value for value in values]


def _wanted(values: Any) -> Wanted:
    if isinstance(values, Mapping):
        return values
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple("" if value is None else value for value in listed)
