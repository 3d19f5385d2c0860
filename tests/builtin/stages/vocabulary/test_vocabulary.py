"""The choice of targets and features."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsmcore
from dsmcore import DsmError, DsmWarning
from dsmcore.model import lookup, stored_model
from dsmcore.spec.parser import load_spec
from support.viewing import SAVED, TREEBANK, cells, totals

TEXT = ["the dog bit the man", "the man saw a dog", "no dog ran on"]


def model_of(vocabulary, lines=TEXT, **spec):
    return dsmcore.build({"vocabulary": vocabulary, **spec}, [line.split() for line in lines])


def passing(frequencies, min_count=1, max_size=None, words=None, stop_words=()):
    kept = [
        w for w in frequencies if frequencies[w] >= min_count and w in (words or w) and w not in stop_words
    ]
    return set(sorted(kept, key=lambda word: (-frequencies[word], word))[:max_size])


WORDS = st.lists(st.sampled_from("abcde"), min_size=1, max_size=4)
CHOICES = st.fixed_dictionaries(
    {},
    optional={
        "min_count": st.integers(1, 3),
        "max_size": st.integers(2, 4),
        "words": WORDS.map(lambda words: ["a", *words]),
        "stop_words": WORDS.map(lambda words: [word for word in words if word != "a"]),
    },
)


@pytest.mark.filterwarnings("ignore::dsmcore.DsmWarning")
@given(
    st.lists(st.text("abcde", min_size=1, max_size=9), max_size=4), CHOICES, CHOICES, CHOICES, st.booleans()
)
def test_choices_against_a_plain_loop(texts, shared, targets, features, keep_places):
    texts = ["a" * 40, *texts]  # One word that passes everything.
    frequencies = Counter("".join(texts))
    rows, columns = (passing(frequencies, **shared | own) for own in (targets, features))
    pairs = Counter()
    for text in texts:
        placed = [word for word in text if keep_places or word in rows | columns]
        pairs.update((a, b) for (i, a), (j, b) in permutations(enumerate(placed), 2) if abs(i - j) <= 2)
    vocabulary = {**shared, "targets": targets, "features": features, "keep_places": keep_places}
    counts = model_of(vocabulary, map(" ".join, texts), context={"window": 2}).counts
    assert (set(counts.terms), set(counts.features)) == (rows, columns)
    assert cells(counts) == {(a, b): n for (a, b), n in pairs.items() if a in rows and b in columns}
    assert counts.sample_size == pairs.total()
    assert totals(counts.rows) == {row: sum(n for (a, _), n in pairs.items() if a == row) for row in rows}


@pytest.mark.parametrize(("keep_places", "count"), [(False, 1), (True, 0)])
def test_whether_a_removed_word_keeps_its_place(keep_places, count):
    model = model_of({"stop_words": "english", "keep_places": keep_places}, context={"window": 1})
    assert model.counts["bit", "man"] == count


def test_ties_go_by_code_point_in_any_order_of_lines():
    for lines in permutations(["d b", "b a c", "c a d"]):
        assert list(model_of({"max_size": 2}, lines).terms) == ["a", "b"]


@given(st.sets(st.tuples(st.sampled_from("abcde"), st.sampled_from("vwxyz")), min_size=4), st.integers(2, 3))
def test_min_nonzero_against_a_plain_loop(write, pairs, least):
    kept = pairs
    for _ in pairs:
        sizes = Counter(word for pair in kept for word in pair)
        kept = {pair for pair in kept if min(map(sizes.get, pair)) >= least}
    spec = {"corpus": {"format": "triples"}, "vocabulary": {"min_nonzero": least}}
    path = write("counts.txt", "".join(f"{a}\t{b}\t1\n" for a, b in sorted(pairs)))
    if not kept:
        with pytest.raises(DsmError, match=r"Nothing is left after pruning by `vocabulary.min_nonzero`"):
            dsmcore.build(spec, path)
        return
    counts = dsmcore.build(spec, path).counts
    assert (set(cells(counts)), counts.sample_size) == (kept, len(pairs))
    assert totals(counts.rows) == {a: sum(a == other for other, _ in pairs) for a, _ in kept}


def test_min_nonzero_after_counting_text():
    assert set(model_of({"min_nonzero": 2}, ["a b c a d e"], context={"window": 1}).terms) == set("abc")


def test_ready_counts_are_chosen_by_their_totals(write):
    vocabulary = {"targets": {"min_count": 3}, "features": {"stop_words": ["be"]}}
    path = write("counts.txt", "dog be 2\ndog bark 1\ncat purr 2\n")
    counts = dsmcore.build({"corpus": {"format": "triples"}, "vocabulary": vocabulary}, path).counts
    assert (cells(counts), counts.sample_size) == ({("dog", "bark"): 1}, 5)


@pytest.fixture
def tagged(write):
    spec, path = {"corpus": {"format": "conllu"}}, write("a.conllu", TREEBANK)
    return lambda vocabulary, term="form": dsmcore.build(
        {**spec, "term": term, "vocabulary": vocabulary}, path
    )


def test_nouns_by_verbs(tagged):
    counts = tagged({"targets": {"pos": "noun"}, "features": {"pos": ["V"]}}, "lemma-pos").counts
    assert set(counts.terms) == {"dog_N", "fire_N", "light_N"}
    assert set(counts.features) == {"do_V", "light_V", "sleeps_V", "shine_V"}
    assert set(tagged({"pos": "P*N"}).terms) == {"New", "York"}
    with pytest.raises(DsmError, match=r"no token has the tag 'NOUNS'. Did you mean 'noun'"):
        tagged({"pos": "NOUNS"})


@pytest.mark.parametrize(
    ("term", "gone"), [("form", {"The", "do", "n't"}), ("lemma-pos", {"the_DET", "do_V", "not_PART"})]
)
def test_english_stop_words_in_a_treebank(tagged, term, gone):
    assert set(tagged({}, term).terms) - set(tagged({"stop_words": "english"}, term).terms) == gone


def test_a_stop_word_takes_its_stem_but_not_a_phrase_with_it():
    term = ["stem", {"type": "phrases", "list": ["very well"]}, {"type": "phrases", "list": ["big dogs"]}]
    model = model_of({"stop_words": "english"}, ["very big dogs swim very well"], term=term)
    assert set(model.terms) == {"big_dog", "swim", "veri_well"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("a.txt", save("# Nouns\ndog\nman\n")) for save in SAVED.values()),
        ("a.csv", "rank;Word\n1;dog\n2;man\n"),
        ("a.csv", "word\ndog\nman\n"),
        ("a.txt", "dog\t12\nman\t7\n"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_word_list_however_it_was_saved(write, name, text):
    assert set(model_of({"words": write(name, text)}).terms) == {"dog", "man"}


def test_listed_words_that_never_occur_are_named():
    with pytest.warns(DsmWarning, match="1 of the listed targets never occur: cat"):
        assert list(model_of({"targets": {"words": ["Dog", "cat"]}}, tokenizer="words").terms) == ["dog"]


@pytest.mark.parametrize(
    ("vocabulary", "message"),
    [
        ({"min_count": 9}, "`vocabulary.min_count` is 9, and no term occurs more than 3 times"),
        ({"words": ["dog"], "stop_words": ["dog"]}, "`vocabulary.stop_words` leaves no terms"),
        ({"features": {"words": ["dog"], "stop_words": ["dog"]}}, "leaves no features"),
    ],
)
def test_nothing_left_after_pruning(vocabulary, message):
    with pytest.raises(DsmError, match=f"Nothing is left after pruning: .*{message}"):
        model_of(vocabulary)


def test_a_pruned_word_is_told_why():
    with pytest.raises(DsmError, match=r"has it 2 times, but `vocabulary.min_count` is 3"):
        lookup(model_of({"min_count": 3})).row("man")


def test_yamls_other_values_are_words_in_a_list(write):
    words = ["no", "yes", "on", "off", "null", "true", "~", "1e5", "007", "1:30"]
    spec = write("spec.yaml", f"vocabulary:\n  stop_words: [{', '.join(words)}]\n")
    model = dsmcore.build(spec, [["a", *words, "b"]])
    assert list(model.terms) == ["a", "b"]
    assert load_spec(write("again.yaml", model.spec.to_yaml())).vocabulary.stop_words == tuple(words)


def test_a_spec_holds_a_list_of_100_000_words(write):
    words = tuple(f"w{number}" for number in range(100_000))
    model = dsmcore.build(
        write("spec.yaml", f"vocabulary:\n  stop_words: [{', '.join(words)}]"), [["a", "w99999", "b"]]
    )
    assert (list(model.terms), stored_model(model).stages("vocabulary")[0].stop_words) == (["a", "b"], words)
