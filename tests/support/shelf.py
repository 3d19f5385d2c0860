"""A small corpus, a spec with every kind of step, and ways to watch and harm a store."""

import hashlib
import json
import random
from pathlib import Path

import numpy as np

import dsmcore
from dsmcore._base.runtime import Observer
from dsmcore.model import stored_model
from dsmcore.store.files import canonical_digest

SPEC = {
    "context": {"type": "surface", "window": 2, "subsample": 0.05},
    "scalers": ["ppmi"],
    "reducer": [{"type": "svd", "dimensions": 4}, "normalize"],
}
STEPS = ["read", "vocabulary", "count surface", "ppmi", "svd", "cut, normalize", "model"]
WORDS = ["dog", "cat", "fox", "hen", "owl", "eats", "sees", "hunts", "fears", "the", "a", "old", "café"]


def write_texts(folder, words=150):
    folder.mkdir(exist_ok=True)
    for name in ("a.txt", "b.txt", "c.txt"):
        chosen = random.Random(name).choices(WORDS, range(1, len(WORDS) + 1), k=words)
        (folder / name).write_text(" ".join(chosen) + ".\n", "utf-8")
    return folder


class Log(Observer):
    """Keeps the steps and warnings of a build, and can act when a step starts."""

    def __init__(self, at=None):
        self.steps, self.warnings, self.at = [], [], at or {}

    def started(self, task):
        self.steps.append(task)
        self.at.get(task, lambda: None)()

    def warned(self, message):
        self.warnings.append(message)


def build(texts, *overrides, name="m", **options):
    return dsmcore.build(SPEC, texts, name=name, overrides=overrides, **options)


def logged(texts, *overrides, at=None, **options):
    log = Log(at)
    return build(texts, *overrides, observer=log, **options), log


def folder_of(model, role):
    return stored_model(model).store.objects.path(
        model.id if role == "model" else stored_model(model).record["roles"][role][0]
    )


def flip(path, place=-1):
    content = bytearray(path.read_bytes())
    content[place] ^= 0x10
    path.write_bytes(content)


def snapshot(folder):
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")
    }


def forge(folder: Path, name=None, array=None, **changes):
    """Change an object and its digests together, as a faulty writer would."""
    manifest = json.loads((folder / "manifest.json").read_bytes()) | changes
    if name:
        np.save(folder / name, array)
        content = (folder / name).read_bytes()
        about = {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
        manifest["files"][name] = about | {"dtype": array.dtype.str, "shape": list(array.shape)}
    del manifest["sha256"]
    (folder / "manifest.json").write_text(json.dumps(manifest | {"sha256": canonical_digest(manifest)}))
