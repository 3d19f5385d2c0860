"""How the store and the pack beside this file were made. Every release must open them as they are.

For a new format, copy this script to a new folder and run it there. Never make these again.
"""

import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import dsmcore

HERE = Path(__file__).parent.resolve()
TEXT = "The dog bites the cat. The cat bites the 猫. The dog sees the café. The cat sees the dog.\n"
SPEC = {
    "corpus": {"paths": ["pets.txt"]},
    "tokenizer": {"type": "words", "lowercase": True},
    "context": {"type": "surface", "window": 2},
    "scalers": ["ppmi"],
}


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("pets.txt").write_text(TEXT, "utf-8", newline="")
        sparse = dsmcore.build(SPEC, name="pets", store="store")
        dense = dsmcore.build(
            SPEC | {"reducer": {"type": "svd", "dimensions": 3}}, name="pets", store="store"
        )
        dsmcore.tag(sparse, "paper")
        dsmcore.pack(dense, HERE / "pets.dsm", corpus=True)
        shutil.copytree("store", HERE / "store", ignore=shutil.ignore_patterns("drafts"))
        expected = {
            f"pets@{model.version}": {"id": model.id, "vectors": {t: model[t].tolist() for t in model.terms}}
            for model in (sparse, dense)
        }
    (HERE / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
