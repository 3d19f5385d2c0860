"""Counts in the Matrix Market format."""

import io
from codecs import BOM_UTF8
from collections.abc import Sequence

from attrs import frozen

from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Counts, CountsReader, Source
from dsmcore.toolkit import checked_counts, open_bytes, read_lines


@frozen
class MatrixMarket(CountsReader):
    """Counts in three files: `NAME.mtx`, with a label a line in `NAME.rows.txt` and `NAME.columns.txt`."""

    name = "matrix-market"

    def counts(self, sources: Sequence[Source]) -> Counts:
        from scipy.io import mminfo, mmread

        matrix, rows, columns = (_one(sources, ending) for ending in (".mtx", ".rows.txt", ".columns.txt"))
        terms, features = self._labels(rows), self._labels(columns)
        try:
            with open_bytes(matrix.path) as file:
                content = file.read().removeprefix(BOM_UTF8)
            height, width, filled, *_ = mminfo(io.BytesIO(content))  # The reader would trust these sizes.
            if (height, width) != (len(terms), len(features)):
                labels = f"{len(terms):,} and {len(features):,} labels"
                raise DsmError(f"it has {height:,} rows and {width:,} columns, but {labels}.")
            if filled > len(content):
                raise DsmError(f"its header states {filled:,} cells, but it has only {len(content):,} bytes.")
            return checked_counts(mmread(io.BytesIO(content), spmatrix=False), terms, features)
        except InputError:
            raise
        except (DsmError, ValueError, OverflowError, MemoryError) as error:
            raise InputError(matrix.path, None, str(error)) from error

    def _labels(self, source: Source) -> list[str]:
        lines = read_lines(source.path, self.encoding, exact=True)
        return [line.removesuffix("\n") for _, line in lines if line != "\n"]


def _one(sources: Sequence[Source], ending: str) -> Source:
    found = [source for source in sources if ending in source.path.name.lower()]
    if len(found) != 1:
        raise DsmError(f"Matrix Market counts need one file named *{ending}, and there are {len(found)}.")
    return found[0]
