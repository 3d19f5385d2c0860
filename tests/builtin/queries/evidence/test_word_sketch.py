from collections import Counter
from math import log2

import numpy as np
import pytest

import dsmcore
from support.letters import window_pairs
from support.stories import TOKENS, WORDS, build, marked

PLACES = {(token.document, token.at): token for token in TOKENS}


def links(word):
    found = Counter()
    for token in (t for t in WORDS if t.head is not None and t.relation not in ("case", "fixed")):
        head, name = PLACES[token.document, token.head], token.relation.replace("nmod", "nmod:such_as")
        found[f"{name} of", head.lemma] += token.lemma == word
        found[f"has {name}", token.lemma] += head.lemma == word
    return +found


def log_dice(count, x, y):
    return pytest.approx(min(14, 14 + log2(2 * count / (x + y)))) if count else None


def test_relations_counts_and_lines_against_a_plain_loop(tmp_path):
    model, frequency = build(tmp_path), Counter(token.lemma for token in WORDS)
    for word in "dog", "bite":
        table = model.sketch(word, n=0)
        wanted = {
            cell: (n, log_dice(n, frequency[word], frequency[cell[1]])) for cell, n in links(word).items()
        }
        assert {row[:2]: row[2:] for row in table} == wanted != {}
        for relation, collocate, count, _ in table:
            assert len(model.kwic(word, collocate, relation=relation, n=0)) == count
            scores = [row[3] for row in table if row[0] == relation]
            assert scores == sorted(scores, reverse=True)
    dog, cat = links("dog"), links("cat")
    both = {row[:2]: (row[2], row[4]) for row in model.sketch("dog", "cat", n=0)}
    assert both == {cell: (dog[cell], cat[cell]) for cell in dog | cat}


def test_two_parts_of_an_unparsed_text(letters):
    table, wanted = letters.model.sketch("sea", by="side", n=0), {}
    sides = [[d.words for d in letters.documents if d.side == side] for side in ("north", "south")]
    pairs = [
        window_pairs(side, 3, 3, lambda word, at: ("left" if at < 0 else "right", word)) for side in sides
    ]
    for cell in (cell for word, cell in pairs[0] | pairs[1] if word == "sea"):
        for side, own in zip(sides, pairs, strict=True):
            x, y = (sum(words.count(word) for words in side) for word in ("sea", cell[1]))
            wanted[cell] = (*wanted.get(cell, ()), own["sea", cell], log_dice(own["sea", cell], x, y))
    assert {row[:2]: row[2:6] for row in table} == wanted
    assert "not parsed" in table.notes[-1]
    lines = letters.model.kwic("sea", "ship", relation="left", where={"side": "north"}, n=0)
    assert [line.mark[1] <= len(line.left) for line in lines] == [True] * wanted["left", "ship"][0]


def test_every_makes_two_periods_as_a_cut_does(letters):
    model = letters.model
    assert model.sketch("sea", by="year", every=1000) == model.sketch("sea", by="year", cut=[1000]) != []


def test_a_word_in_no_listed_relation_says_what_to_do(tmp_path):
    model = build(tmp_path)
    assert "--window 2" in model.sketch("such").notes[-1]
    assert len(model.sketch("such")) == 0 < len(model.sketch("such", window=2))


def test_random_halves_do_not_differ_and_periods_do(demo):
    names, alarms = np.array(demo.corpus.documents), 0
    for seed in range(8):
        half = np.random.default_rng(seed).permutation(len(names)) % 2
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(demo.corpus.metadata, "half", list(map(str, half)))
            alarms += min(demo.sketch("war", by="half", n=0).column("q")) < 0.05
    assert alarms <= 1
    q = {row[:2]: row[-1] for row in demo.sketch("union", by="year", cut=[1900])}
    assert q["left", "soviet"] < 0.01


def test_a_treebank(data):
    path = data / "conllu/en_ewt-ud-dev.conllu"
    model, adjectives = dsmcore.build({"term": "lemma"}, path), Counter()
    for sentence in path.read_text("utf-8").split("\n\n"):
        rows = {
            row[0]: row for row in (line.split("\t") for line in sentence.splitlines()) if row[0].isdigit()
        }
        adjectives.update(
            r[2].lower() for r in rows.values() if r[7] == "amod" and rows[r[6]][2].lower() == "food"
        )
    found = {row[1].lower(): row[2] for row in model.sketch("food", n=0) if row[0] == "has amod"}
    assert found.keys() == adjectives.keys()
    assert found["good"] == adjectives["good"] > 2
    assert {marked(line).lower() for line in model.kwic("food", "good", relation="has amod")} <= {
        "good",
        "best",
        "better",
    }
