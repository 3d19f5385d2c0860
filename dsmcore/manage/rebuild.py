"""Building a model again with nothing cached, and comparing the two."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from dsmcore._base.arrays import Array, Sparse, row_blocks, row_range, values
from dsmcore._base.runtime import running, threads
from dsmcore.errors import DsmError
from dsmcore.manage.replanning import planned_again, software_changes
from dsmcore.model.stored import StoredModel
from dsmcore.pipeline.build import CorpusLike, carry_out
from dsmcore.pipeline.runner import Runner
from dsmcore.registry.plugins import registry
from dsmcore.results import Table
from dsmcore.store.objects import StoredObject
from dsmcore.store.store import Store

TOLERANCE = 1e-4
_ANCHORS = 256


def compare_with_rebuilt(models: Sequence[StoredModel], corpus: CorpusLike) -> tuple[bool, Table]:
    """Whether all the models come out the same, and a row for each part that was compared."""
    rows = []
    for model in {model.id: model for model in models}.values():
        try:
            rows += [(model.reference, *row) for row in _comparisons(model, corpus)]
        except DsmError as error:
            rows.append((model.reference, "all", False, f"cannot be rebuilt: {error}"))
    return all(row[2] for row in rows), Table(("model", "part", "same", "outcome"), rows, "Rebuilt")


def _comparisons(model: StoredModel, corpus: CorpusLike) -> Iterator[tuple[str, bool, str]]:
    planned = planned_again(model, corpus)
    parts = {
        key: (role, step.key)
        for role, steps in planned.roles.items()
        for key, step in zip(model.record["roles"][role], steps, strict=True)
    }
    software = "; ".join(map(str, software_changes(model, planned)))
    reasons = [step["unrepeatable"] for step in model.record["steps"] if "unrepeatable" in step]
    agreeing = True
    # The scratch store is elsewhere, so that a read-only store can be checked too.
    with tempfile.TemporaryDirectory(prefix="dsm-rebuild-", ignore_cleanup_errors=True) as folder:
        with running(min(threads(), model.record["threads"])):
            carry_out(planned, Runner(scratch := Store(folder)))
        for key, (role, new) in parts.items():
            if key in model.store.objects:
                same, outcome = _compare(model.store.objects.open(key), scratch.objects.open(new))
                excuse = f". It is not repeatable: {reasons[0]}" if reasons and not same else ""
                yield role, same, outcome + excuse
                agreeing &= same
    if software:
        yield (
            "software",
            agreeing,
            f"differs, and so would the id: {software}" + ("" if agreeing else _advice(model)),
        )


def _advice(model: StoredModel) -> str:
    """What the model's stages have changed since it was built, and what its owner can do."""
    built = (stage for step in model.record["steps"] for stage in step["stages"])
    # A stage that only runs as a part of another, such as the cut of an SVD, is in no registry.
    known = ((registry().stages(stage["kind"]).get(stage["name"]), stage["version"]) for stage in built)
    changes = (stage.changes_since(version) for stage, version in known if stage)
    advice = (
        "The stored model still answers queries. To repeat it exactly, install the software that `dsm show` "
        "lists for it. To move on, build its spec again."
    )
    return " ".join([".", *chain.from_iterable(changes), advice])


def _compare(old: StoredObject, new: StoredObject) -> tuple[bool, str]:
    differing = [name for name, about in old.listed.items() if new.listed.get(name) != about]
    if not differing:
        return True, "identical, byte for byte"
    other_recipe = old.folder.name != new.folder.name
    if other_recipe and old.manifest["kind"] == "corpus" and differing == ["about.json"]:
        # Newer software has rules of spelling of its own. If they change a term, the vocabulary differs.
        before, after = ({**stored.files["about"], "spelling": None} for stored in (old, new))
        if before == after:
            return True, "the same tokens, under other rules of spelling"
    if old.manifest["kind"] == "space":
        a, b = old.value(), new.value()
        alike = (a.terms, a.features, a.is_sparse) == (b.terms, b.features, b.is_sparse)
        if alike and a.cells.dtype.kind == "f":
            measure, what = (_cell_gap, "cells") if a.is_sparse else (_similarity_gap, "similarities")
            gap = measure(a.matrix, b.matrix)
            return gap <= TOLERANCE, f"{what} differ by up to {gap:.1e} (rounding explains {TOLERANCE:.0e})"
    return False, f"differs in {', '.join(differing)}"


def _cell_gap(a: Sparse, b: Sparse) -> float:
    """The largest difference, as a share of the largest cell."""
    gaps = (values(row_range(a, *rows) - row_range(b, *rows)) for rows in row_blocks(a))
    return float(max(abs(gap).max(initial=0) for gap in gaps) / (abs(values(a)).max(initial=0) or 1))


def _similarity_gap(a: Array, b: Array) -> float:
    """The largest difference in a row's length, or in its cosine with a spread of other rows.

    The axes may turn without changing these.
    """
    anchors = np.linspace(0, len(a) - 1, _ANCHORS).astype(int)
    old, new = _unit(a[anchors]), _unit(b[anchors])
    blocks = (slice(start, start + 4096) for start in range(0, len(a), 4096))
    cosines = max(abs(_unit(a[rows]) @ old.T - _unit(b[rows]) @ new.T).max() for rows in blocks)
    lengths = [np.sqrt(np.vecdot(vectors, vectors)) for vectors in (a, b)]
    return float(max(cosines, abs(lengths[0] - lengths[1]).max() / (lengths[0].max() or 1)))


def _unit(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))
