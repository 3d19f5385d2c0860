import re

import numpy as np
import pytest
from scipy.spatial.distance import cosine

import dsmcore
from dsmcore.interop.matrices import from_matrix
from dsmcore.io.demo import demo_folder
from support.letters import window_pairs
from support.stories import from_texts, marked

ALL = 10**6


def unit_row(space, term):
    row = space.matrix[[space.terms.index(term)]].toarray()[0].astype(float)
    return row / np.linalg.norm(row)


def test_shares_by_hand():
    model = from_matrix(np.array([[3.0, 4, 0], [0, 5, 12]]), ["a", "b"], ["x", "y", "z"])
    found = model.explain("a", "b")
    assert found.shared == [("y", pytest.approx(4 / 13))]
    assert dict(found.only_a) == pytest.approx({"x": 0.6**2 / 2, "y": (0.8 - 5 / 13) ** 2 / 2})
    assert dict(found.only_b) == pytest.approx({"z": (12 / 13) ** 2 / 2})


def test_shares_add_up_to_the_similarity_and_differences_to_the_rest(sparse):
    found = sparse.explain("army", "navy", n=ALL, lines=0)
    x, y = unit_row(sparse.space, "army"), unit_row(sparse.space, "navy")
    wanted = {feature: share for feature, share in zip(sparse.space.features, x * y, strict=True) if share}
    assert {row[0]: row[1] for row in found.shared} == pytest.approx(wanted, rel=1e-12)
    assert sum(found.shared.column("share")) == pytest.approx(sparse.similarity("army", "navy"), abs=1e-9)
    apart = sum(found.only_a.column("share")) + sum(found.only_b.column("share"))
    assert found.similarity + apart == pytest.approx(1, abs=1e-9)
    assert found.notes[0] == "A part is a group's share of the similarity."


def test_a_short_list_accounts_for_the_rest(either):
    found = either.explain("army", "navy", n=3)
    assert sum(found.shared.column("share")) + found.shares_not_listed == pytest.approx(found.sum_of_shares)
    for feature, _, *counts in (*found.shared, *found.only_a, *found.only_b):
        assert counts == [either.kwic(word, feature).total for word in ("army", "navy")]


def test_a_reduced_model_says_what_is_approximate(sparse, reduced):
    found = reduced.explain("army", "navy")
    assert found.similarity == pytest.approx(1 - cosine(reduced["army"], reduced["navy"]), abs=1e-6)
    assert found.sum_of_shares == pytest.approx(sparse.similarity("army", "navy"))
    assert "the cosine before reduction" in found.notes[0]


def test_under_another_metric_shares_are_only_a_guide(sparse):
    assert "only a guide" in sparse.explain("army", "navy", metric="manhattan").notes[0]


def test_negative_shares_count_too(tmp_path):
    documents = [["a", "b", "a"], ["b", "c"], ["c", "c", "a"]]
    model = dsmcore.build({"context": "document", "scalers": ["standardize"]}, documents, store=tmp_path)
    found = model.explain("a", "c")
    assert found.sum_of_shares == pytest.approx(1 - cosine(model["a"], model["c"]), abs=1e-6)
    assert found.notes[0].endswith("the similarity.")


def test_lines_quote_both_words_with_different_features(reduced):
    found = reduced.explain("Army", "navy")
    assert [line.word.lower() for line in found.lines] == ["army", "navy"] * 4
    assert len({marked(line).lower() for line in found.lines}) == 4
    for line in found.lines:
        assert line.feature in found.shared.column("feature")
        written = (demo_folder() / "speeches" / line.document).read_text("utf-8")
        assert re.sub(r"\s", "", line.left + line.word + line.right) in re.sub(r"\s", "", written)


def test_several_contexts_are_named(reduced):
    notes = reduced.profile("navy").notes
    assert notes[0] == "Contexts: no mark: window of 5 words; @2: window of 2 words."
    assert "X-l" in notes[1]
    assert notes[2] == "A count is how often the text has the two within 5 words, or within 2 words for @2."


def test_profile_by_hand(tmp_path):
    texts = {"a.txt": "The dog bit the dog.", "b.txt": "A dog bit a cat.", "c.txt": "The cat."}
    model = from_texts(tmp_path, texts, context={"type": "surface", "window": 1}, scalers=["log"])
    found = model.profile("Dog", n=2)
    assert (found.frequency, found.rank, found.documents, found.per_million) == (3, 1, 2, 250_000)
    assert sorted(found.features) == [(word, 2, pytest.approx(np.log(3))) for word in ("bit", "the")]
    assert found.neighbours == model.neighbours("dog", 2)


def test_a_profile_has_the_scores_before_reduction(sparse, reduced):
    features = reduced.profile("navy").features
    assert features.column("score") == pytest.approx(
        [sparse.space["navy", f] for f in features.column("feature")]
    )
    assert features.column("count") == [reduced.kwic("navy", f).total for f in features.column("feature")]


def test_dimensions_against_numpy(sparse, reduced):
    matrix = sparse.vectors.astype(float)
    squares, axes = np.linalg.eigh((matrix @ matrix.T).toarray())
    words = axes[:, -2] * np.sign(axes[:, -2] @ reduced.vectors[:, 1])
    for (number, variance, _, terms, features), sign in zip(reduced.dimensions(2, n=3), (1, -1), strict=True):
        assert (number, variance) == (2, pytest.approx(squares[-2] / squares.sum(), rel=1e-3))
        assert terms == sparse.terms.take(np.argsort(-sign * words)[:3])
        assert features == sparse.space.features.take(np.argsort(-sign * words @ matrix)[:3])
    with pytest.raises(dsmcore.DsmError, match="dimensions 1 to 20, not 21"):
        reduced.dimensions(21)
    with pytest.raises(dsmcore.DsmError, match="no latent dimensions"):
        sparse.dimensions()


def test_groups_share_out_the_whole(either):
    found = either.explain("army", "navy", n=ALL, lines=0)
    shares = {row[0]: row[1] for row in found.shared}
    assert sorted(f for features in found.groups.column("features") for f in features) == sorted(shares)
    for _, part, size, features in found.groups:
        assert (part, size) == (
            pytest.approx(sum(map(shares.get, features)) / found.sum_of_shares),
            len(features),
        )


def test_well_attested_contexts_lead_and_alike_ones_go_together(demo):
    found = demo.explain("gold", "silver")
    assert all(
        min(counts) >= 3 and feature not in ("gold", "silver", "the") for feature, _, *counts in found.shared
    )
    assert any({"coin", "coinage"} <= set(features) for features in found.groups.column("features"))
    assert sum(found.groups.column("part")) == pytest.approx(1)
    assert not {"the", "of", "our"} & set(demo.explain("army", "navy").shared.column("feature"))
    features = demo.profile("navy").features
    assert {"secretary", "army"} <= set(features.column("feature"))
    assert min(features.column("count")) >= 3


def test_a_word_that_a_part_lacks_has_no_rank_there(demo):
    found = demo.profile("navy", where={"year": 1790})
    assert (found.frequency, hasattr(found, "rank")) == (0, False)


def test_counts_and_lines_of_a_part(letters):
    model, where = letters.model, {"side": "north"}
    north = [d.words for d in letters.documents if d.side == "north"]
    pairs, found = window_pairs(north, 3, 3), model.explain("ship", "sea", where=where, n=ALL)
    assert (
        [row[2:] for row in found.shared]
        == [(pairs["ship", f], pairs["sea", f]) for f, *_ in found.shared]
        != []
    )
    assert {
        model.corpus.metadata["side"][model.corpus.documents.index(line.document)] for line in found.lines
    } == {"north"}
    profile, counts = model.profile("sea", where=where), [words.count("sea") for words in north]
    assert (profile.frequency, profile.documents) == (sum(counts), np.count_nonzero(counts))
    assert profile.per_million == pytest.approx(1e6 * sum(counts) / sum(map(len, north)))
    assert all(count == pairs["sea", feature] for feature, count, _ in profile.features)
    picture = model.plot_features("the", "of", "ship", "sea", counts=True, where=where)
    points = np.vstack([dots.get_offsets() for dots in picture.axes[0].collections])
    assert points.tolist() == [[pairs[word, "the"], pairs[word, "of"]] for word in ("ship", "sea")]
