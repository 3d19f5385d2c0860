"""A concordance and collocates on the UN General Debates, against `grep` on the plain text.

It takes about 20 seconds, and as long again if it has to build the model.
"""

import csv
import lzma
import os
import subprocess
from statistics import median

import numpy as np

import dsmcore
from common import STORE, WORK, data, debates_spec, report, seconds

FREQUENCY, WORDS, TARGET = 10_000, 5, 1 / 20


def plain_text(files):
    path = WORK / "debates.txt"
    if not path.exists():
        csv.field_size_limit(1 << 30)
        with (draft := path.with_suffix(".draft")).open("w", encoding="utf-8") as text:
            for file in files:
                with lzma.open(file, "rt", encoding="utf-8", newline="") as table:
                    text.writelines(row["text"] + "\n" for row in csv.DictReader(table))
        draft.replace(path)
    return path


def grep(word, path, locale):
    """The count goes to a pipe: given /dev/null, grep stops at the first match."""
    command, settings = ["grep", "-c", "-i", "-w", word, path], os.environ | {"LC_ALL": locale}
    return seconds(lambda: subprocess.run(command, env=settings, capture_output=True, check=True), 2)


def main():
    files = sorted(data("debates").glob("speeches-*.csv.xz"))
    # These queries read only the text, so they share the model of `keywords.py`, which is quick to build.
    spec = debates_spec()
    spec |= {"vocabulary": {"max_size": 100}, "reducer": None}
    model = dsmcore.build(spec, name="debates-text", store=STORE)
    text, types = plain_text(files), model.vocabulary.types
    nearest = types.labels.take(np.argsort(abs(types.frequencies - FREQUENCY), kind="stable"))
    # No word is asked for twice, since the model remembers where the last few stand.
    words = iter(nearest)
    queries = {
        "kwic": model.kwic,
        "collocates": model.collocates,
        "kwic with all its lines": lambda word: model.kwic(word, n=0),
    }
    for query in queries.values():
        query(next(words))
    for name, query in queries.items():
        asked = [next(words) for _ in range(WORDS)]
        ours = median(seconds(lambda word=word, query=query: query(word)) for word in asked)
        theirs, in_bytes = (
            median(grep(word, text, locale) for word in asked[:3]) for locale in ("C.UTF-8", "C")
        )
        detail = (
            f"{ours * 1e3:.1f} ms against {theirs * 1e3:.0f} ms; {ours / in_bytes:.3f} of grep with LC_ALL=C"
        )
        if name in ("kwic", "collocates"):
            report(f"{name} / grep -c -i -w", ours / theirs, at_most=TARGET, detail=detail)
        else:
            print(f"{name} / grep -c -i -w: {ours / theirs:.4g} {detail}")
    print("There is no index, so the build takes no longer.")


if __name__ == "__main__":
    main()
