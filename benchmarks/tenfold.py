"""The shards ten times over, within 8 GB. It needs about 30 GB of disk. Usage: tenfold.py [SHARDS]"""

import shutil
import sys

from builds import one_file, timed_build
from common import WORK, few, report, table_row, wiki_spec
from dsmcore.model import stored_model


def write_copies(count, folder):
    """Each copy has its own spelling for the words that start with some letters, so the vocabulary grows."""
    folder.mkdir(exist_ok=True)
    for copy in range(few(10, 2)):
        text = one_file(count).read_bytes()
        for letter in "gjkvGJKV":
            text = text.replace(f" {letter}".encode(), f" {letter}{copy}".encode())
        (folder / f"{copy}.txt").write_bytes(text)


def main(count=10):
    write_copies(few(count, 2), folder := WORK / "copies")
    spec = wiki_spec(count) | {"corpus": {"paths": [str(folder)], "document": "line"}}
    build = timed_build(spec, "--memory", "8GB")
    report("peak memory, GB", build.gigabytes, at_most=8, detail=f"in {build.seconds:.0f} s")
    for step in stored_model(build.model).record["steps"]:
        figures = ", ".join(f"{number:,} {name}" for name, number in step["figures"].items())
        table_row([step["label"], f"{step['seconds']:.0f} s", f"{step['bytes'] / 1e9:.1f} GB", figures])
    print("Neighbours of city:", *(term for term, _ in build.model.neighbours("city")))
    shutil.rmtree(folder)
    shutil.rmtree(stored_model(build.model).store.root, ignore_errors=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
