import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True)
def single_threaded_blas():
    """BLAS threads wait for each other by spinning, which makes the references crawl on a busy computer."""
    with threadpool_limits(1, "blas"):
        yield
