import pytest

import dsmcore
from dsmcore.io.demo import demo_folder

WINDOWS = [
    {"type": "surface", "window": 5, "weighting": "triangular", "subsample": 1e-3},
    {"type": "surface", "window": 2, "structured": True, "weight": 0.5},
]


@pytest.fixture(scope="session")
def speeches(tmp_path_factory):
    """Builds a model of a few of the demo's speeches. Tests must leave its store as it is."""
    store, files = tmp_path_factory.mktemp("speeches"), sorted((demo_folder() / "speeches").glob("186[1-7]*"))

    def build(name, **spec):
        common = {"tokenizer": {"type": "words", "lowercase": True}, "vocabulary": {"min_count": 5}}
        return dsmcore.build({**common, **spec}, files, name=name, store=store)

    return build


@pytest.fixture(scope="session")
def sparse(speeches):
    return speeches("sparse", context=WINDOWS, scalers=["ppmi", "sqrt"])


@pytest.fixture(scope="session")
def reduced(speeches):
    reducer = {"type": "svd", "dimensions": 20}
    return speeches("reduced", context=WINDOWS, scalers=["ppmi", "sqrt"], reducer=reducer)


@pytest.fixture(scope="session", params=["sparse", "reduced"])
def either(request):
    return request.getfixturevalue(request.param)
