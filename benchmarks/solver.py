"""The SVD against ARPACK, and each step of a build against what the machine could do."""

import time
from unittest.mock import patch

import numpy as np
from scipy.sparse.linalg import svds

from common import few, seconds, table_row
from dsmcore._base.runtime import parallel, threads
from dsmcore.model import stored_model
from dsmcore_builtin.shared.linalg import panels, tall
from dsmcore_builtin.shared.linalg.svd import truncated_svd

QUERIES, SIDE, COPIED = few((2000, 4000, 1 << 25), (20, 100, 1000))


def our_svd(model):
    """The seconds that it takes, and the floating-point operations of its products."""
    matrix, operations = model.scaled.matrix, []

    def counted(owner, name, cost):
        real = getattr(owner, name)
        return patch.object(owner, name, lambda *given: operations.append(cost(*given)) or real(*given))

    def sparse(_offsets, columns, *_):
        return 2 * panels.WIDTH * len(columns)

    def dense(x, y, *_):
        return 2 * x.size * y.shape[1]

    with (
        counted(panels, "gather", sparse),
        counted(panels, "scatter", sparse),
        counted(tall, "inner", dense),
        counted(tall, "multiply", dense),
        counted(tall, "subtract", dense),
    ):
        return seconds(lambda: truncated_svd(matrix, len(model.singular_values))), sum(operations)


def arpack(model):
    """Its seconds, our largest relative error of a singular value, and the share of neighbours that agree."""
    matrix, power = model.scaled.matrix, model.spec["reducer"][0]["power"]
    ours, values, _ = truncated_svd(matrix, len(model.singular_values))
    start = time.perf_counter()
    u, s, _ = svds(matrix, len(values), return_singular_vectors="u", rng=0)
    took = time.perf_counter() - start
    rows = np.random.default_rng(0).choice(len(model), QUERIES, replace=False)
    pairs = zip(top_ten(ours * values**power, rows), top_ten(u * s**power, rows), strict=True)
    agreed = np.mean([len(np.intersect1d(found, exact)) / 10 for found, exact in pairs])
    return took, np.abs(values / np.sort(s)[::-1] - 1).max(), agreed


def top_ten(vectors, rows):
    unit = (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)).astype(np.float32)
    scores = unit[rows] @ unit.T
    scores[np.arange(len(rows)), rows] = -np.inf
    return np.argpartition(scores, -10, axis=1)[:, -10:]


def print_limits(model, text_bytes, operations):
    """A step must at least read its input and write its result, and the SVD must do its arithmetic."""
    pairs, square = np.ones((threads(), 2, COPIED)), np.ones((SIDE, SIDE), np.float32)
    bandwidth = pairs.nbytes / seconds(lambda: list(parallel(lambda pair: np.copyto(*pair), pairs)), 5)
    rate = 2 * SIDE**3 / seconds(lambda: square @ square, 5)
    print(f"\nMemory moves {bandwidth / 1e9:.0f} GB/s, and sgemm does {rate / 1e9:.0f} GFLOP/s.\n")
    table_row(["step", "seconds", "least work", "seconds at the limit", "times the limit"])
    table_row(["---", *["---:"] * 4])
    steps = stored_model(model).record["steps"]
    sizes = {step["key"]: step["bytes"] for step in steps}
    for step in steps:
        moved = step["bytes"] + (sum(map(sizes.get, step["inputs"])) or text_bytes)
        work, least = f"{moved / 1e9:.1f} GB", moved / bandwidth
        if step["label"] == "svd" and operations:  # A small matrix goes to LAPACK, which is not counted.
            work, least = f"{operations / 1e9:,.0f} GFLOP", operations / rate
        table_row(
            [step["label"], f"{step['seconds']:.1f}", work, f"{least:.2f}", f"{step['seconds'] / least:.0f}"]
        )
