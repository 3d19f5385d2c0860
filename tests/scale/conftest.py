import numpy as np
import pytest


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
    return lambda model: {
        (step["label"], step["key"], name): about["sha256"]
        for step in model.record["steps"]
        for name, about in model.store.objects.manifest(step["key"])["files"].items()
    }
