import random

import numpy as np
import pytest

import dsmcore
from dsmcore.errors import DsmError

SENSES = [[f"old{sense}{letter}" for letter in "abc"] for sense in "abcdefghijklmnopqrstuvwx"]
HEADER = "lemma\tgrouping\tcontext_tokenized\tindexes_target_token_tokenized\tcontext_lemmatized\n"


@pytest.fixture
def folder(tmp_path):
    """Each word has the new sense in a known share of its later uses. No model has the last's company."""
    chance, stats = random.Random(0), "lemma\tgrouping\tchange_graded\n"
    for number in range(12):
        (own := tmp_path / "dwug" / "data" / f"w{number}_nn").mkdir(parents=True)
        rows, stats = [], stats + f"w{number}_nn\t1_2\t{number / 10}\n"
        for period, use in np.ndindex(2, 30):
            words = chance.choices(SENSES[2 * number + (period and use < 3 * number)], k=6)
            text = " ".join(['"', "target", *(["strange"] * 6 if number == 11 else words)])
            rows.append(f"w{number}_nn\t{period + 1}\t{text.replace('old', 'olds')}\t1\t{text}\n")
        (own / "uses.csv").write_text(HEADER + "".join(rows), "utf-8")
    (tmp_path / "dwug/stats/opt").mkdir(parents=True)
    (tmp_path / "dwug/stats/opt/stats_groupings.csv").write_text(stats, "utf-8")
    return tmp_path / "dwug"


@pytest.fixture
def senses(model_of):
    noise = np.random.default_rng(0).normal(0, 0.1, (72, 24))
    return model_of(
        dict(zip(np.ravel(SENSES).tolist(), noise + np.repeat(np.eye(24), 3, axis=0), strict=True))
    )


def test_graded_change_is_found_and_an_unknown_company_is_missing(senses, folder):
    result = dsmcore.evaluate(senses, "change", folder, items=True)
    assert (result.used, result.total) == (11, 12)
    assert min(result.spearman, result.bag_of_words) > 0.9
    assert "strange" in result.unknown_words
    worst = dsmcore.evaluate(senses, "change", folder, missing="worst", items=True)
    assert worst.item_scores[0][:3] == ("w11_nn", 1.1, 0)
    assert worst.low < worst.spearman < result.spearman


def test_forms_are_read_on_request(senses, folder):
    with pytest.raises(DsmError, match=r"Too few usable items.*olds"):
        dsmcore.evaluate(senses, "change", folder, lemmas=False)


def test_faults_are_named(senses, folder):
    with pytest.raises(DsmError, match="no DWUG folder"):
        dsmcore.evaluate(senses, "change", folder / "data")
    (folder / "data/w3_nn/uses.csv").write_text(HEADER + "w3_nn\t1\ta b\t2\ta b\n", "utf-8")
    with pytest.raises(DsmError, match=r"uses.csv.*2.*'2' is not the place"):
        dsmcore.evaluate(senses, "change", folder)
