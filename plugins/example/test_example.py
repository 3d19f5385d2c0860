import pytest
from dsm_example import DeltaP, Frame

from dsmcore.conformance import check


@pytest.mark.parametrize("stage", [DeltaP(), Frame(), Frame(boundary="document")], ids=repr)
def test_conformance(stage):
    check(stage)
