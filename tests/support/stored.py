import os

import pytest

from support.shelf import build, write_texts


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell. One test checks what is synced, and when."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def texts(tmp_path):
    return write_texts(tmp_path / "texts")


@pytest.fixture
def model(texts):
    return build(texts)
