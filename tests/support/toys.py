import numpy as np
import pytest

import dsmcore
from dsmcore.model import stored_model

TOPICS = {
    "animal": ["dog", "cat", "cow", "pig", "hen", "fox"],
    "tool": ["saw", "axe", "drill", "hammer", "nail", "file"],
    "odd": ["</script>", "[bold]", "$x$", "$$", "a_b", "<img/src=x/onerror=alert(1)>", "nation's"],
}
SPEC = {"context": {"type": "surface", "window": 2}, "scalers": ["ppmi"]}


@pytest.fixture(scope="session")
def toys(tmp_path_factory):
    """Documents that each keep to one topic, as the models `plain` and `reduced`."""
    random, store = np.random.default_rng(0), tmp_path_factory.mktemp("toys")
    documents = [random.choice(words, 12).tolist() for words in TOPICS.values() for _ in range(15)]
    reduced = {**SPEC, "reducer": {"type": "svd", "dimensions": 6}}
    specs = {"plain": SPEC, "reduced": reduced}
    return {name: dsmcore.build(spec, documents, name=name, store=store) for name, spec in specs.items()}


@pytest.fixture
def toy(toys, monkeypatch, tmp_path):
    """The model `reduced`, with its store as the default one and an empty working folder."""
    monkeypatch.setenv("DSM_STORE", str(stored_model(toys["reduced"]).store.root))
    monkeypatch.chdir(tmp_path)
    return toys["reduced"]


@pytest.fixture
def topics():
    return TOPICS
