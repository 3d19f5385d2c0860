from collections import Counter, defaultdict
from itertools import permutations

import pytest

import dsmcore
from support.stories import TOKENS, WORDS, build, from_texts, marked

PLACES = {(token.document, token.at): token for token in TOKENS}


def pairs(tokens, *, within):
    return ((a, b) for a, b in permutations(tokens, 2) if all(getattr(a, u) == getattr(b, u) for u in within))


def window(size, suffix=""):
    for a, b in pairs(TOKENS, within=["document"]):
        if abs(a.at - b.at) <= size:
            yield a.lemma, b.lemma + suffix.format("l" if a.at < b.at else "r"), a, b, 1


def triangle():
    return ((*cell, a, b, (4 - abs(a.at - b.at)) / 3) for *cell, a, b, _ in window(3))


def sentence():
    return ((a.lemma, b.lemma, a, b, 1) for a, b in pairs(TOKENS, within=["document", "sentence"]))


def documents():
    return ((a.lemma, a.document, a, None, 1) for a in TOKENS)


def dependencies(mark=""):
    for a in WORDS:
        if a.head is not None:
            b = PLACES[a.document, a.head]
            yield a.lemma, f"{b.lemma}-{a.relation}{mark}", a, b, 1
            yield b.lemma, f"{a.lemma}-has-{a.relation}{mark}", b, a, 1


def such_as():
    for a in WORDS:
        if a.relation == "nmod":
            b = PLACES[a.document, a.head]
            yield f"{a.lemma} {b.lemma}", "kind", a, b, 1


def shown(line):
    """The places of the word and of the mark, in tokens."""
    text = line.left + line.word + line.right
    return line.document, len(line.left.split()), line.word, line.mark and len(text[: line.mark[0]].split())


SYNTAX = {"type": "syntactic", "structured": True, "exclude": ["punct"]}
SIDES = {"type": "surface", "window": 1, "structured": True}
LOOPS = {
    "window": ({"type": "surface", "window": 2}, window(2)),
    "triangle": ({"type": "surface", "window": 3, "weighting": "triangular"}, triangle()),
    "sentence": ("textual", sentence()),
    "document": ("document", documents()),
    "syntax": (SYNTAX, dependencies()),
    "pattern": ({"type": "pattern", "patterns": {"kind": "Y such as X"}, "targets": "pairs"}, such_as()),
    "side by side": (
        [{"type": "surface", "window": 2}, SIDES | {"weight": 2}, SYNTAX],
        [*window(2), *window(1, "-{}@2"), *dependencies("@3")],
    ),
}


@pytest.mark.parametrize("name", LOOPS)
def test_lines_are_those_that_a_plain_loop_finds(name, tmp_path):
    context, loop = LOOPS[name]
    model, cells = build(tmp_path, context=context), defaultdict(dict)
    for term, feature, a, b, weight in loop:
        if (a.pos != "PUNCT" and (b is None or b.pos != "PUNCT")) or "." in model:
            cells[term, feature][a.document, a.at, a.form, b and b.at] = weight
    assert len(cells) == model.counts.matrix.nnz
    for (term, feature), wanted in cells.items():
        lines = model.kwic(term, feature, n=0)
        assert len(lines) == len(wanted)
        assert {shown(line): line.count for line in lines} == pytest.approx(wanted)


CONTEXTS = [
    {"type": "surface", "subsample": 0.02, "weighting": "gaussian", "boundary": "sentence"},
    {"type": "surface", "left": 0, "right": 2, "structured": "position"},
    {"type": "surface", "window": 9, "distance": "characters", "weighting": "inverse-distance"},
    {"type": "textual", "unit": "document", "once": True},
    {"type": "document", "unit": "sentence", "once": True},
    {"type": "syntactic", "length": 2, "weighting": "inverse-length", "relation_weights": {"obj": 2.5}},
    {"type": "syntactic", "structured": True, "collapse_prepositions": True, "min_count": 2},
    {"type": "syntactic", "targets": "pairs"},
    {"type": "syntactic", "frames": True},
    {"type": "pattern", "patterns": "hearst", "structured": True},
    {"type": "pattern", "patterns": "hearst"},
    {"type": "pattern", "around": {"left": 1, "right": 1}},
    {"type": "pattern", "mine": {"size": 2}, "targets": "pairs"},
    {"type": "pattern", "mine": {"size": 2}, "structured": True},
    {"type": "pattern", "mine": {"size": 2}},
]
TERMS = [
    ["form", "stem"],
    "lemma-pos",
    ["lemma", {"type": "phrases", "list": ["such as", "big dog", "dog bite"]}],
    {"type": "characters", "size": [6]},
]
SPECS = [{"context": context} for context in CONTEXTS] + [
    {"term": term, "context": [{"type": "surface", "window": 1}, SYNTAX]} for term in TERMS
]
SPECS += [{"context": CONTEXTS[0], "seed": 5, "vocabulary": {"min_count": 6}}]


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_the_lines_of_a_cell_add_up_to_its_count(spec, tmp_path):
    model = build(tmp_path, **spec)
    cells = model.counts.matrix.tocoo()
    step = 1 + cells.nnz // 25
    for row, column, count in zip(cells.row[::step], cells.col[::step], cells.data[::step], strict=True):
        term, feature = model.counts.terms[row], model.counts.features[column]
        lines = model.kwic(term, feature, n=0)
        assert sum(line.count for line in lines) == pytest.approx(count), (term, feature)
        assert lines.notes[0].startswith("These are all")


def test_a_mined_pattern_that_was_not_chosen_gives_no_line(tmp_path):
    texts = {"a.txt": "Dogs or cats.", "b.txt": "Dogs like cats. Fish like eels."}
    model = from_texts(tmp_path, texts, context={"type": "pattern", "mine": {"size": 1}})
    assert model.counts["dogs", "cats"] == 1
    assert model.kwic("dogs", "cats").column("document") == ["b.txt"]


def test_a_subsampled_cell_of_the_demo_corpus(demo):
    for term, feature in ("navy", "ships"), ("war", "the"):
        lines = demo.kwic(term, feature, n=0)
        assert sum(line.count for line in lines) == pytest.approx(
            sum(demo.counts[term, f] for f in {line.feature for line in lines})
        )
        assert {(line.word.lower(), marked(line).lower()) for line in lines} == {(term, feature)}


TEXTS = {"a.txt": "We CONNECTED New York, twice. Connections to new york fail.", "b.txt": "A new connection."}


def test_stems_and_phrases_appear_as_written(tmp_path):
    model = from_texts(tmp_path, TEXTS, term=[{"type": "phrases", "list": ["new york"]}, "stem"])
    assert model.kwic("connecting").column("word") == ["CONNECTED", "Connections", "connection"]
    assert [(line.left, line.word) for line in model.kwic("New York")] == [
        ("We CONNECTED ", "New York"),
        ("We CONNECTED New York, twice. Connections to ", "new york"),
    ]
    assert Counter(map(marked, model.kwic("connect", "New York"))) == {"New York": 2, "new york": 2}
    assert model.kwic("new").column("document") == ["b.txt"]


def test_a_phrase_in_a_parse_is_shown_whole_whichever_word_heads_it(tmp_path):
    listed = ["such as", "big dog", "big cat", "dog bite"]
    model = build(tmp_path, term=["lemma", {"type": "phrases", "list": listed}], context=SYNTAX)
    lemmas = {token.form: token.lemma for token in TOKENS}
    assert {phrase.replace(" ", "_") for phrase in listed} <= set(model.terms)
    for term in model.terms:
        assert {"_".join(map(lemmas.get, line.word.split())) for line in model.kwic(term)} == {term}


def test_a_piece_is_shown_as_its_word(tmp_path):
    model = from_texts(tmp_path, TEXTS, term="characters")
    assert model.kwic("nec").column("word") == ["CONNECTED", "Connections", "connection"]
    assert model.kwic("ail")[0].left == "We CONNECTED New York, twice. Connections to new york "
    assert {marked(line) for line in model.kwic("ed>", "<ne")} == {"New"}


def test_a_bare_word_leads_to_its_features_in_every_context(tmp_path):
    text = {"a.txt": "well-known cats sleep well and dogs bark"}
    model = from_texts(tmp_path, text, context=[{"type": "surface", "window": 1}, SIDES | {"window": 2}])
    near = model.kwic("sleep", "Well")
    assert near.column("feature") == ["well"]
    assert near.notes[-1] == "It was also counted with well-l@2."
    assert model.kwic("cats", "well").column("feature") == ["well-l@2"]
    assert model.kwic("cats", "bark").notes == ("They were never counted together.",)
    with pytest.raises(dsmcore.DsmError, match="Did you mean 'sleep'"):
        model.kwic("cats", "sleeep")


def test_a_document_leads_to_its_paragraphs(tmp_path):
    texts = {"One.txt": "a dog\n\nno cat\n\nDog", "Two.txt": "dog"}
    model = from_texts(tmp_path, texts, context={"type": "document", "unit": "paragraph"})
    assert model.kwic("dog", "One.txt").column("feature") == ["One.txt, paragraph 1", "One.txt, paragraph 3"]


def test_a_distant_feature_stays_in_sight(tmp_path):
    model = from_texts(tmp_path, {"a.txt": "dog " + "and so on " * 30 + "Cat"}, context="textual")
    (line,) = lines = model.kwic("dog", "cat")
    assert marked(line) == "Cat"
    assert "… ‹Cat›" in repr(lines)


def test_a_few_lines_say_what_they_leave_out(tmp_path):
    model = from_texts(tmp_path, {"a.txt": "dog cat " * 5 + "rare"}, vocabulary={"min_count": 2})
    assert model.kwic("dog", n=2).notes[0].startswith("2 of 5 occurrences")
    assert model.kwic("dog", "cat", n=2).notes[0].startswith("These lines make up 2 of the count of 21")
    assert model.kwic("Rare").column("word") == ["rare"]
