from collections import Counter
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import dsmcore
from dsmcore_builtin.stages.contexts.textual import Document, Textual
from support.worlds import UNITS, assert_counts_as_listed, worlds


def textual_loop(world, unit, once):
    for tokens in world.units(unit):
        seen = set()
        for own, other in permutations(tokens, 2):
            if not (once and (own.word, other.word) in seen):
                yield world.target(own), world.feature(other), own.at, other.at, 1
            seen.add((own.word, other.word))


def document_loop(world, unit, once):
    passed = Counter()
    for tokens in world.units(unit, placed=False):
        name, seen = f"d{tokens[0].units['document']}", set()
        passed[name] += 1
        column = name if unit == "document" else f"{name}, {unit} {passed[name]}"
        for token in filter(world.placed, tokens):
            if not (once and token.word in seen):
                yield world.target(token), column, token.at, token.at, 1
            seen.add(token.word)


@pytest.mark.parametrize("once", [False, True])
@pytest.mark.parametrize(("stage", "loop"), [(Textual, textual_loop), (Document, document_loop)])
@given(worlds(), st.sampled_from(UNITS))
def test_units_equal_a_plain_loop(stage, loop, once, world, unit):
    assume(len(list(world.units(unit, placed=False))) > 1)
    assert_counts_as_listed(stage(unit=unit, once=once), world, loop(world, unit, once))


def test_columns_keep_the_corpus_order_and_document_frequencies_count_them(tmp_path):
    (tmp_path / "a.txt").write_text("dog\n\ndog dog cat\n\nfox")
    counts = dsmcore.build({"context": {"type": "document", "unit": "paragraph"}}, tmp_path / "a.txt").counts
    assert counts.features == [f"a.txt, paragraph {n}" for n in (1, 2, 3)]
    assert counts.terms == ["dog", "cat", "fox"]
    assert counts.rows.document_frequencies.tolist() == [2, 1, 1]
    assert counts.rows.frequencies.tolist() == [3, 1, 1]
    assert counts.documents == 3


def test_a_long_document_costs_its_words_and_not_its_pairs_and_stays_exact_past_32_bits():
    counts = dsmcore.build({"context": "textual"}, [["x", "y"] * 150_001]).counts
    assert counts["x", "y"] == 150_001**2 > 2**34
    assert counts["x", "x"] == 150_001 * 150_000
    assert counts.sample_size == 300_002 * 300_001


def test_a_hopeless_matrix_is_refused_before_it_is_counted():
    with pytest.raises(dsmcore.DsmError, match="the limit is 1,000,000,000"):
        dsmcore.build({"context": "textual"}, [list(map(str, range(50_000)))])


@pytest.mark.parametrize("name", ["document", "textual"])
@pytest.mark.parametrize("unit", ["document", "paragraph"])
def test_a_corpus_of_one_unit_is_refused_with_advice_that_works(tmp_path, name, unit):
    (path := tmp_path / "all.txt").write_text("Dogs bite men.\nCats chase mice.\n")
    spec = {"context": {"type": name, "unit": unit}}
    with pytest.raises(
        dsmcore.DsmError, match=f"single {unit}.*corpus.document: line.*context.unit: sentence"
    ):
        dsmcore.build(spec, path)
    for advice in ("corpus.document=line", "context.unit=sentence"):
        counts = dsmcore.build(spec, path, overrides=[advice]).counts
        assert counts.cells.nnz == {"document": 6, "textual": 12}[name]
