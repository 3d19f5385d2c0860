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


def test_ppmi_discounts_small_counts():
    spec = {"context": {"type": "surface", "window": 1}}
    plain = dsmcore.build(spec | {"scalers": ["ppmi"]}, TEXT).scaled
    discounted = dsmcore.build(spec | {"scalers": [{"type": "ppmi", "discount": 0.5}]}, TEXT).scaled
    assert discounted["dog", "bites"] == pytest.approx(plain["dog", "bites"] * 3 / 3.5)
    assert discounted["dog", "twice"] == pytest.approx(plain["dog", "twice"] / 1.5)
    assert plain["dog", "twice"] > 0
