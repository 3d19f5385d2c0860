import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array

from dsmcore_builtin.stages.learners.brown import merges
from support.texts import CLASSES, grammatical, learned


def information(bigrams, frequencies, clusters):
    pairs = (
        (bigrams[np.ix_(a, b)].sum(), frequencies[a].sum() * frequencies[b].sum())
        for a in clusters
        for b in clusters
    )
    return sum(count * math.log(count / product) for count, product in pairs if count)


@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 3), (2, 5), (3, 14), (4, 20)])
def test_each_merge_is_the_best_of_all(seed, classes):
    random, size = np.random.default_rng(seed), 14
    bigrams = random.poisson(30, (size, size)) * (random.random((size, size)) < 0.5)
    frequencies = bigrams.sum(axis=1) + random.integers(1, 9, size)
    window = {slot: [slot] for slot in range(min(classes + 1, size))}
    waiting = list(range(len(window), size))
    cells = csr_array(bigrams)
    cells.data.flags.writeable = cells.indices.flags.writeable = False  # As those of a large corpus are.
    for kept, freed in merges(cells, frequencies, classes, np.full(size, -1, np.int32)):

        def after(pair):
            others = [words for slot, words in window.items() if slot not in pair]
            return information(bigrams, frequencies, [*others, window[pair[0]] + window[pair[1]]])

        assert (kept, freed) == max(combinations(sorted(window), 2), key=after)
        window[kept] += window.pop(freed)
        if waiting:
            window[freed] = [waiting.pop(0)]
    assert sorted(*window.values()) == list(range(size))


@pytest.fixture
def model():
    return learned(grammatical(), {"type": "brown", "classes": 4})


def test_planted_classes_their_prefixes_and_the_paths_file(model, tmp_path):
    found = {bits: set(words) for bits, _, words in model.classes()}
    assert sorted(map(sorted, found.values())) == sorted(map(sorted, CLASSES.values()))
    assert not any(b.startswith(a) for a, b in pairwise(sorted(found)))
    for bit, _, words in model.classes(bits=1, n=99):
        assert set(words) == {word for bits in found if bits[0] == bit for word in found[bits]}
    assert set(model.classes("cat")[0][2]) == set(CLASSES["noun"])
    model.export(tmp_path / "m.paths")
    rows = [line.split("\t") for line in (tmp_path / "m.paths").read_text().splitlines()]
    assert {(bits, word) for bits, word, _ in rows} == {(b, w) for b in found for w in found[b]}
    assert sum(int(count) for *_, count in rows) == 1600


def test_the_class_bigram_model(model):
    following, share = dict(model.next_words("the", n=99)), sum(s[1] == "dog" for s in grammatical()) / 400
    assert sum(following.values()) == pytest.approx(1)
    assert following["dog"] == pytest.approx(share, rel=0.01)
    assert dict(model.probability("the dog sees ann").words)["dog"] == pytest.approx(following["dog"])
