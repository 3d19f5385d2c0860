import numpy as np
import pytest

import dsmcore
from dsmcore._base.memory import scratch, spool
from dsmcore.model import stored_model
from dsmcore.pipeline import counting
from dsmcore.registry.plugins import registry
from dsmcore_builtin.shared.linalg import products


@pytest.fixture
def register():
    """Registers a stage until the test ends."""
    yield dsmcore.register
    registry.cache_clear()


@pytest.fixture
def cramp(monkeypatch):
    """Makes a small corpus take every path that a large one takes in little memory."""

    def apply():
        monkeypatch.setattr(spool, "_HELD_BYTES", 64)
        monkeypatch.setattr(scratch, "_SHARE_IN_MEMORY", 0)
        monkeypatch.setattr(counting, "_MOST_TOKENS", 700)
        monkeypatch.setattr(products, "LEAST_SLAB", 5000)
        monkeypatch.setattr(products, "BUDGET_A_CELL", 10**15)
        monkeypatch.setattr("dsmcore.store.files._WORTH_A_THREAD", 0)

    return apply


@pytest.fixture(scope="session")
def prose():
    """Makes lines of words with Zipf's frequencies. Each seed has some words of its own."""

    def lines(seed, count=20, length=40):
        numbers = np.random.default_rng(seed).zipf(1.3, (count, length)) % 400
        spell = lambda n: f"W{n}." if n % 17 == 3 else f"é{seed}x{n}" if n > 380 else f"w{n}"  # noqa: E731
        return "".join(" ".join(map(spell, row)) + "\n" for row in numbers.tolist())

    return lines


@pytest.fixture(scope="session")
def digests():
    """Gives the digest of every file of every step of a model."""

    def of(model):
        stored = stored_model(model)
        return {
            (step["label"], step["key"], name): about["sha256"]
            for step in stored.record["steps"]
            for name, about in stored.store.objects.manifest(step["key"])["files"].items()
        }

    return of
