import pytest

import dsmcore

TEXT = [["dog", "bites", "man"], ["dog", "bites", "dog", "twice"]]


def test_a_column_is_divided_by_its_words_frequency():
    spec = {"context": {"type": "surface", "window": 1}, "scalers": [{"type": "rarity", "power": 0.5}]}
    scaled = dsmcore.build(spec, TEXT).scaled
    assert scaled["bites", "dog"] == pytest.approx(3 / 3**0.5)
    assert scaled["dog", "bites"] == pytest.approx(3 / 2**0.5)
    assert scaled["dog", "twice"] == 1


def test_other_features_go_by_their_totals():
    context = {"type": "surface", "window": 1, "structured": True}
    scaled = dsmcore.build({"context": context, "scalers": [{"type": "rarity", "power": 1}]}, TEXT).scaled
    assert (scaled["man", "bites-r"], scaled["dog", "bites-r"]) == (0.5, 0.5)


def test_dimensions_have_no_frequency():
    with pytest.raises(dsmcore.DsmError, match="before any reducer"):
        dsmcore.build({"reducer": [{"type": "svd", "dimensions": 2}, "rarity"]}, TEXT)
