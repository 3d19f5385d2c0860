"""Small models whose vectors the tests know, and files to score them on."""

import numpy as np
import pytest

from dsmcore.interop.matrices import from_matrix


@pytest.fixture
def model_of():
    """Stores a mapping from words to vectors."""

    def make(vectors, name="model", **spec):
        return from_matrix(np.array(list(vectors.values()), np.float32), list(vectors), name=name, spec=spec)

    return make


@pytest.fixture
def vectors():
    return {f"w{n}": row for n, row in enumerate(np.random.default_rng(1).normal(size=(40, 6)))}


@pytest.fixture
def model(model_of, vectors):
    return model_of(vectors)


@pytest.fixture
def cosine(vectors):
    return lambda a, b: vectors[a] @ vectors[b] / np.linalg.norm(vectors[a]) / np.linalg.norm(vectors[b])


@pytest.fixture
def file_of(tmp_path):
    """Writes text as it is, or rows with tabs between their cells."""

    def write(rows, name="items.txt"):
        text = rows if isinstance(rows, str) else "".join("\t".join(map(str, row)) + "\n" for row in rows)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def ratings(cosine):
    """Pairs whose ratings follow the cosine loosely, with ties."""
    random = np.random.default_rng(2)
    pairs = [(f"w{a}", f"w{(a + step) % 40}") for a in range(40) for step in (1, 7)]
    return [(a, b, round(float(5 + 3 * cosine(a, b) + random.normal()), 1)) for a, b in pairs]
