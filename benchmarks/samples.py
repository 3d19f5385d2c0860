"""Small samples of the large corpora, under the same file names, for trial runs."""

import csv
import io
import lzma
from itertools import islice

ARTICLES, SPEECHES, CHARACTERS = 25, 100, 4000


def articles(lines):
    return "".join(line[:CHARACTERS].rstrip() + "\n" for line in islice(lines, ARTICLES))


def speeches(lines):
    """From every part of the file, so that all its years are there."""
    csv.field_size_limit(1 << 30)
    rows, text = list(csv.DictReader(lines)), io.StringIO()
    table = csv.DictWriter(text, rows[0])
    table.writeheader()
    table.writerows(row | {"text": row["text"][:CHARACTERS]} for row in rows[:: len(rows) // SPEECHES])
    return text.getvalue()


CORPORA = {"wiki": articles, "debates": speeches}


def sampled(corpus, parent):
    """A folder in `parent` with a sample of each packed file in the folder `corpus`, and the rest whole."""
    if not (folder := parent / corpus.name).exists():
        (draft := folder.with_suffix(".part")).mkdir(parents=True, exist_ok=True)
        for path in corpus.iterdir():
            if path.suffix != ".xz":
                (draft / path.name).write_bytes(path.read_bytes())
                continue
            with lzma.open(path, "rt", encoding="utf-8", newline="") as lines:
                sample = CORPORA[corpus.name](lines)
            (draft / path.name).write_bytes(lzma.compress(sample.encode(), preset=0))
        draft.rename(folder)
    return folder
