"""Several contexts in one model."""

import numpy as np
import pytest

import dsmcore
from support.worlds import cells

TEXT = [s.split() for s in ("a dog bite a man", "the man and dog bite a dog", "a cat and man run", "fox")]
CONTEXTS = [
    {"type": "surface", "window": 3, "weighting": "triangular"},
    {"type": "surface", "window": 2, "weighting": "inverse-distance", "weight": 2},
    {"type": "document", "weight": 0.25},
]


def built(context, *scalers):
    return dsmcore.build({"context": context, "scalers": list(scalers)}, TEXT)


def ppmi(counts):
    observed = counts.matrix.toarray()
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return np.log2(np.maximum(observed / np.where(expected, expected, 1), 1))


def test_counts_stand_side_by_side_unweighted_with_their_marginals():
    joined, parts = built(CONTEXTS).counts, [built(context).counts for context in CONTEXTS]
    assert cells(joined) == {
        (term, feature + suffix): count
        for part, suffix in zip(parts, ("", "@2", "@3"), strict=True)
        for (term, feature), count in cells(part).items()
    }
    assert joined.rows.totals == pytest.approx(joined.matrix.sum(axis=1))
    assert joined.columns.totals == pytest.approx(joined.matrix.sum(axis=0))
    assert joined.sample_size == pytest.approx(joined.matrix.sum())
    assert joined.rows.frequencies[joined.terms.index("dog")] == 3


def test_each_context_is_scored_by_its_own_marginals_then_weighted_and_rows_are_normalised_whole():
    expected = np.hstack([c.get("weight", 1) * ppmi(built(c).counts) for c in CONTEXTS])
    assert built(CONTEXTS, "ppmi").vectors.toarray() == pytest.approx(expected, abs=1e-5)
    unit = expected / np.linalg.norm(expected, axis=1, keepdims=True)
    assert built(CONTEXTS, "ppmi", "normalize").vectors.toarray() == pytest.approx(unit, abs=1e-5)


def test_a_row_that_one_context_lacks_is_empty_there():
    contexts = [
        {"type": "pattern", "patterns": {"and": "X and Y"}, "targets": "pairs", "weight": 3},
        "document",
    ]
    model = built(contexts)
    in_documents = {(term, f"{name}@2"): n for (term, name), n in cells(built("document").counts).items()}
    assert cells(model.counts) == {("man dog", "and"): 1, ("cat man", "and"): 1, **in_documents}
    assert cells(model.space) == {("man dog", "and"): 3, ("cat man", "and"): 3, **in_documents}


def test_a_new_weight_makes_a_new_model_and_recounts_nothing(monkeypatch):
    first = built(["textual", "document"])
    monkeypatch.setattr("dsmcore.data.counting.rows.count_rows", lambda *_: pytest.fail("counted again"))
    second = built(["textual", {"type": "document", "weight": 2}])
    assert second.id != first.id
    assert second.space["dog", "2@2"] == 2 * first.space["dog", "2@2"] == 4


@pytest.mark.parametrize("weight", [0, -1])
def test_a_weight_must_be_positive(weight):
    with pytest.raises(dsmcore.DsmError, match="weight"):
        built(["surface", {"type": "document", "weight": weight}])


def test_a_missing_layer_stops_the_build_before_any_context_counts(monkeypatch, tmp_path):
    monkeypatch.setattr("dsmcore.data.counting.rows.count_rows", lambda *_: pytest.fail("counted"))
    (tmp_path / "raw.txt").write_text("A dog bites.")
    with pytest.raises(dsmcore.DsmError, match=r"needs a dependency parse.*spacy.*conllu"):
        dsmcore.build({"context": ["surface", "syntactic"]}, tmp_path / "raw.txt")

    rows = [f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(["dogs", "bite"], 1)]
    (tmp_path / "bare.conllu").write_text("\n".join(rows) + "\n\n")
    spec = {"corpus": {"format": "conllu"}, "context": ["surface", "syntactic"]}
    with pytest.raises(dsmcore.DsmError, match=r"needs a dependency parse"):
        dsmcore.build(spec, tmp_path / "bare.conllu")
