import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import entropy

import dsmcore
from dsmcore.errors import DsmError
from dsmcore.spec.stages import make_stage
from dsmcore_builtin.shared.clustering import branches
from dsmcore_builtin.stages.tasks.tags import tags_from_other_units
from support.texts import CLASSES, grammatical, learned

TAG_OF = {word: tag for tag, words in CLASSES.items() for word in words}


def conllu(documents):
    """Each document is a list of sentences, and each of those a list of words with their tags."""
    return "".join(
        "# newdoc\n"
        + "".join(
            "".join(f"{n}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (word, tag) in enumerate(pairs, 1))
            + "\n"
            for pairs in sentences
        )
        for sentences in documents
    )


@pytest.fixture
def treebank(file_of):
    """Thirty documents, each of four known words, a stop and an unknown word."""
    tagged = ([(word, TAG_OF[word]) for word in sentence] for sentence in grammatical()[:30])
    return file_of(conllu([[*pairs, (".", "PUNCT")], [("Zounds", "INTJ")]] for pairs in tagged), "t.conllu")


@pytest.fixture
def neighbours():
    return dsmcore.build("word-classes", grammatical(), overrides=["reducer.dimensions=4"])


def test_planted_classes_are_found_and_shown(neighbours, treebank):
    result = dsmcore.evaluate(neighbours, "tags", treebank, classes=4)
    assert (result.many_to_one, result.v_measure, result.commonest_tag) == pytest.approx((1, 1, 0.25))
    assert (result.used, result.total, result.unknown_words) == (120, 150, ["Zounds"])
    assert {tag: set(words) for _, tag, *_, words in result.word_classes} == {
        tag: set(words) for tag, words in CLASSES.items()
    }
    assert 0.25 < result.commonest_words < 1


@pytest.mark.parametrize("rule", ["worst", "zero"])
def test_a_missing_word_is_wrong(neighbours, treebank, rule):
    result = dsmcore.evaluate(neighbours, "tags", treebank, classes=4, missing=rule, items=True)
    assert result.low < result.many_to_one == 0.8 < result.high
    assert result.item_scores[0] == ("Zounds", "INTJ", None, None, 30, False)
    assert sum(result.item_scores.column("tokens")) == 150


def test_halves_take_whole_documents(neighbours, treebank):
    for half in ("tuning", "held-out"):
        result = dsmcore.evaluate(neighbours, "tags", treebank, classes=4, half=half)
        assert (result.used, result.total) == (60, 75)


def test_brown_is_scored_on_its_own_tree(treebank):
    brown = learned(grammatical(), {"type": "brown", "classes": 4})
    whole = dsmcore.evaluate(brown, "tags", treebank)
    assert (whole.many_to_one, whole.classes) == (1, 4)
    assert any("--set classes=4" in note for note in whole.notes)
    cut = dsmcore.evaluate(brown, "tags", treebank, classes=2)
    expected = {frozenset(words) for *_, words in brown.classes(bits=1, n=99)}
    assert all(any(set(words) <= own for own in expected) for words in cut.word_classes.column("words"))
    assert cut.many_to_one == 0.5
    # With two classes for four tags, each class tells its tags from the others' and no more.
    shares = np.array(cut.word_classes.column("tokens")) / 120
    assert cut.v_measure == pytest.approx(2 * entropy(shares) / (entropy(shares) + np.log(4)))


def test_a_tree_is_split_where_it_has_most_leaves():
    paths = ["00", "01", "100", "101", "110", "1110", "1111"]
    assert branches(paths, 3).tolist() == [0, 0, 1, 1, 2, 2, 2]
    assert branches(paths, 4).tolist() == [0, 0, 1, 1, 2, 3, 3]
    assert branches(paths, 99).tolist() == list(range(7))


@pytest.mark.parametrize("spec", [{"context": {"window": 1, "structured": True}}, {"learner": "ngram"}])
def test_sparse_models_and_several_at_once(neighbours, treebank, spec):
    other = dsmcore.build(spec, grammatical(), name="other")
    first, second = (both := dsmcore.evaluate([neighbours, other], "tags", treebank, classes=4)).results
    assert first.score == 1 >= second.score > 0.5
    assert both.comparisons.column("difference") == [1 - second.score]


def test_a_rare_word_joins_the_nearest_class_of_vectors_without_counts(model_of, file_of):
    noise = np.random.default_rng(0).normal(0, 0.05, (5010, 2))
    model = model_of({f"w{n}": np.eye(2)[n % 2] + row for n, row in enumerate(noise)})
    path = file_of(conllu([[[(f"w{n}", "AB"[n % 2])] for n in range(5000, 5010)]]))
    assert dsmcore.evaluate(model, "tags", path, classes=2).many_to_one == 1


def test_tags_come_from_the_other_units_as_in_a_plain_loop():
    chance = random.Random(0)
    tokens = [(chance.randrange(-1, 30), chance.choice("NNNNVVA"), chance.randrange(9)) for _ in range(150)]
    classes, tags, units = zip(*tokens, strict=True)

    def tag_of(own, unit):
        others = Counter(t for c, t, u in tokens if c == own and u != unit)
        return max("NVA", key=others.__getitem__)

    assert tags_from_other_units(np.array(classes), tags, units).tolist() == list(map(tag_of, classes, units))


def test_the_interval_covers_when_documents_differ():
    """Each document has its own rate at which a token has its class's tag, and the mean rate is 0.7."""
    chance, task, hits = np.random.default_rng(0), make_stage("task", "tags"), []
    units = np.repeat(np.arange(40), 30)
    for _ in range(300):
        classes, usual = chance.integers(4, size=1200), chance.random(1200) < chance.beta(7, 3, 40)[units]
        tags = (classes + np.where(usual, 0, chance.integers(1, 4, 1200))) % 4
        right = tags_from_other_units(classes, tags.tolist(), units) == tags
        low, high = task.estimate(right, np.c_[units, units]).interval()
        hits.append(low <= 0.7 <= high)
    assert 0.94 <= np.mean(hits) < 1


def test_a_file_without_documents_is_cut_into_stretches_of_sentences(file_of):
    path = file_of(conllu([[[("a", "X"), ("b", "Y")]] * 200]))
    assert [token.unit for token in make_stage("task", "tags").read(path)] == np.repeat(range(50), 8).tolist()


@pytest.mark.parametrize(
    ("text", "settings", "problem"),
    [
        (conllu([[[("dog", "_")]]]), {}, "no tags in the column UPOS"),
        (conllu([[[("dog", "NOUN")]]]), {"column": "tag"}, "no tags in the column XPOS"),
        (conllu([[[("!", "PUNCT")]]]), {}, "no items"),
        ("", {}, "no tags"),
        ("dog\tcat\t8\n", {}, "expected 10 columns"),
    ],
)
def test_faults_are_named(model, file_of, text, settings, problem):
    with pytest.raises(DsmError, match=problem):
        dsmcore.evaluate(model, "tags", file_of(text), **settings)


@pytest.mark.filterwarnings("ignore:The corpus has fewer")
def test_neighbours_beat_the_default_recipe_on_a_treebank_of_their_own_text(data):
    path = data / "conllu/de_gsd-ud-test.conllu"
    models = [dsmcore.build(preset, path) for preset in ("word-classes", "ppmi-svd")]
    result = dsmcore.evaluate(models, "tags", path, classes=17)
    assert result.comparisons.column("low")[0] > 0.05
