"""Small files, and models of them."""

from importlib.util import find_spec

import pytest

import dsmcore


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes under a name, exactly as given."""

    def save(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(write):
    """The corpus in one file's content, read with these `corpus` keys."""

    def corpus(content, name="file.txt", **keys):
        return dsmcore.build({"corpus": keys}, write(name, content)).corpus

    return corpus


@pytest.fixture(scope="session")
def english():
    """The name of spaCy's small English pipeline."""
    if not (find_spec("spacy") and find_spec("en_core_web_sm")):
        pytest.skip("spaCy's en_core_web_sm is not installed (conda-forge: spacy-model-en_core_web_sm)")
    return "en_core_web_sm"
