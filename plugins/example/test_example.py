import numpy as np
import pytest
from dsm_example import Attested, DeltaP, Frame, Intruders, mutual

import dsmcore
from dsmcore.conformance import check


@pytest.fixture
def model(tmp_path):
    vectors = np.array([[4, 1, 0], [4, 2, 0], [1, 2, 0], [0, 1, 9]])
    return dsmcore.from_matrix(vectors, ["dog", "cat", "fox", "car"], store=tmp_path / "store")


@pytest.mark.parametrize("stage", [DeltaP(), Frame(), Frame(boundary="document"), Attested()], ids=repr)
def test_conformance(stage):
    check(stage)


def test_attested():
    assert Attested().between(np.array([[3, 1, 0]]), np.array([[1, 0, 0], [1, 1, 1]])).tolist() == [[0.5, 1]]


def test_intruders(model, tmp_path):
    (file := tmp_path / "rows.csv").write_text("dog,cat,car\ndog,car,fox\n")
    check(Intruders(), file)
    assert dsmcore.evaluate(model, Intruders(), file).score == 0.5


def test_mutual(model):
    assert mutual(model, "dog", n=1).rows == [("cat", 1, 1)]
    assert mutual(model, "fox", n=1).rows == []
