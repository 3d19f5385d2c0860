import pytest

from store.shelf import build, write_texts


@pytest.fixture
def texts(tmp_path):
    return write_texts(tmp_path / "texts")


@pytest.fixture
def model(texts):
    return build(texts)
