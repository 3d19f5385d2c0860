import csv
import pickle
import shlex
from collections import Counter, defaultdict
from itertools import permutations

import pytest

import dsmcore
from support.letters import split
from support.stories import TOKENS, WORDS, build, from_texts, marked

PLACES = {(token.document, token.at): token for token in TOKENS}


def _bit_or_others(token):
    return (
        token.form == "bit" or token.pos in ("ADJ", "ADP") or (token.lemma, token.relation) == ("cat", "obj")
    )


def pairs(tokens, *, within):
    return ((a, b) for a, b in permutations(tokens, 2) if all(getattr(a, u) == getattr(b, u) for u in within))


def window(size, suffix=""):
    for a, b in pairs(TOKENS, within=["document"]):
        if abs(a.at - b.at) <= size:
            yield a.lemma, b.lemma + suffix.format("l" if a.at < b.at else "r"), a, b, 1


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
    "triangle": ({"type": "surface", "window": 3, "weighting": "triangular", "subsample": 0.5}, window(3)),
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
        assert {shown(line): line.count for line in lines} == wanted
        assert dict(row[:2] for row in model.collocates(term, n=0))[feature] == len(wanted)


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
    for row, column in zip(cells.row[::step], cells.col[::step], strict=True):
        term, feature = model.counts.terms[row], model.counts.features[column]
        lines, counts = model.kwic(term, feature, n=0), dict(row[:2] for row in model.collocates(term, n=0))
        assert len(lines) == lines.total == counts.get(feature, 0), (term, feature)
        assert lines or "subsample" in str(spec)  # Which reaches further than the window.


def test_a_mined_pattern_that_was_not_chosen_gives_no_line(tmp_path):
    texts = {"a.txt": "Dogs or cats.", "b.txt": "Dogs like cats. Fish like eels."}
    model = from_texts(tmp_path, texts, context={"type": "pattern", "mine": {"size": 1}})
    assert model.counts["dogs", "cats"] == 1
    assert model.kwic("dogs", "cats").column("document") == ["b.txt"]


def test_the_lines_of_the_demo_corpus_are_all_there(demo):
    words = [term for term in demo.corpus.terms.labels.take(demo.corpus.term_ids) if term]
    near = sum(words[at - 5 : at + 6].count("soviet") for at, word in enumerate(words) if word == "union")
    lines = demo.kwic("union", "soviet", n=0)
    assert len(lines) == near > 170
    assert {(line.word.lower(), marked(line).lower()) for line in lines} == {("union", "soviet")}


@pytest.mark.parametrize(
    ("query", "tests"),
    [
        ("lemma=dog", [lambda t: t.lemma == "dog"]),
        ("form=Dogs", [lambda t: t.form == "Dogs"]),
        ("bit", [lambda t: t.form == "bit"]),
        ("lemma=dog|lemma=cat", [lambda t: t.lemma in ("dog", "cat")]),
        ("bit|pos=ADJ|ADP|lemma=cat,relation=obj", [_bit_or_others]),
        ("pos=adj pos=NOUN", [lambda t: t.pos == "ADJ", lambda t: t.pos == "NOUN"]),
        (
            "lemma=cat|man,relation=nsubj *",
            [lambda t: t.lemma in ("cat", "man") and t.relation == "nsubj", bool],
        ),
        ("?i* big", [lambda t: t.form[1:2] == "i", lambda t: t.form == "big"]),
        ("big * .", [lambda t: t.form == "big", bool, lambda t: t.form == "."]),
        ("cat|dog such", [lambda t: t.lemma in ("cat", "dog"), lambda t: t.form == "such"]),
        (". *", [lambda _: False]),
    ],
)
def test_patterns_match_what_a_plain_loop_matches(query, tests, tmp_path):
    runs = (TOKENS[at : at + len(tests)] for at in range(len(TOKENS) - len(tests) + 1))
    wanted = [run for run in runs if all(test(token) for test, token in zip(tests, run, strict=True))]
    assert wanted or query == ". *"
    found = [shown(line)[:3] for line in build(tmp_path).kwic(query, n=0)]
    assert found == [(run[0].document, run[0].at, " ".join(t.form for t in run)) for run in wanted]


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
    for query in model.kwic, model.collocates, model.sketch, model.frequencies:
        assert query("new").notes[-1].startswith("'new' leaves out 2 tokens written so")
        assert "leaves out" not in " ".join(query("new", where={"document": "b.txt"}).notes)
    assert (model.kwic("form=new").total, model.kwic("york").total, model.kwic("to New").total) == (3, 2, 1)


def test_a_word_of_several_tokens_is_found_as_written_and_a_label_with_a_bar_whole(tmp_path):
    rows = [("do", "do", "Mood=Ind"), ("n't", "not", "_"), ("did", "do", "Mood=Ind|Tense=Past")]
    rows += [("n't", "not", "_"), ("gone", "go", "Tense=Past")]
    cells = ((at, form, lemma, "X", "_", feats, *"____") for at, (form, lemma, feats) in enumerate(rows, 1))
    (path := tmp_path / "a.conllu").write_text("".join("\t".join(map(str, c)) + "\n" for c in cells), "utf-8")
    model = dsmcore.build({"term": "lemma"}, path)
    assert model.kwic("don't").column("word") == ["do n't"]
    assert model.kwic("do not").total == 2
    assert model.kwic("feats=Mood=Ind|Tense=Past").column("word") == ["did"]
    assert model.kwic("feats=*Tense=Past*").column("word") == ["did", "gone"]


@pytest.mark.parametrize(
    "query",
    ['[lemma="dog"]', 'lemma="dog"', "pos!=NOUN", "lemma=dog&pos=NOUN", "lemma=dog, pos=NOUN", "pos="],
)
def test_another_tools_notation_is_no_count_of_zero(query, tmp_path):
    with pytest.raises(dsmcore.DsmError, match="Write a condition as"):
        build(tmp_path).frequencies(query)


def test_a_query_that_finds_nothing_says_why(tmp_path):
    model = build(tmp_path, term="lemma-pos", context="textual")
    hints = {
        "pos=N": "are: ADJ, ADP, NOUN, PUNCT, VERB.",
        "*_N": "write 'term=*_N'",
        "dog.*": "no regular expression",
        "big dogs|big cats": "is big, then dogs or big, then cats",
    }
    for query, hint in hints.items():
        table = model.frequencies(query)
        assert table.column("count") == [0]
        assert hint in table.notes[-1]
    assert model.kwic("term=*_N").total == sum(token.pos == "NOUN" for token in TOKENS)
    assert "--window 5" in model.kwic("dog_N", "bi*").notes[-1]
    assert model.kwic("dog_N", "bi*", window=5).total > 0


def test_a_phrase_that_is_also_a_row_is_counted_in_the_text(tmp_path):
    texts = {"a.txt": "Pets such as cats. The cats pets love, and cats pets fear."}
    context = {"type": "pattern", "patterns": {"kind": "Y such as X"}, "targets": "pairs"}
    model = from_texts(tmp_path, texts, context=context)
    assert "cats pets" in model.terms
    assert model.frequencies("cats pets").column("count") == [2]
    assert model.sketch("cats pets").notes[0] == "cats pets: 2 occurrences."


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
    assert model.kwic("to new york").column("word") == ["to new york"]


def test_a_bare_word_leads_to_its_features_in_every_context(tmp_path):
    text = {"a.txt": "well-known cats sleep well and dogs bark"}
    model = from_texts(tmp_path, text, context=[{"type": "surface", "window": 1}, SIDES | {"window": 2}])
    near = model.kwic("sleep", "Well")
    assert near.column("feature") == ["well"]
    assert near.notes[-1] == "It also stands with well-l@2."
    assert model.kwic("cats", "well").column("feature") == ["well-l@2"]
    assert model.kwic("cats", "bark").notes[0] == "It does not occur."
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
    assert model.kwic("dog", "cat", n=2).notes[0].startswith("2 of 21 occurrences, in 1 document")
    assert model.kwic("Rare").column("word") == ["rare"]


def test_any_spelling_finds_a_word(tmp_path):
    text = {"a.txt": "The Café in St. Louis doesn’t open. 我们喜欢北京大学。"}
    model = from_texts(tmp_path, text, tokenizer={"type": "words", "lowercase": False})
    for typed, written in {"cafe\u0301": "Café", "st. LOUIS": "St. Louis", "Doesn't": "doesn’t"}.items():
        assert model.kwic(typed).column("word") == [written]
    assert model.kwic("喜欢北京").column("word") == ["喜欢北京"]


def test_sorting_metadata_and_a_file(letters, dsm, tmp_path):
    model = letters.model
    wanted = [(d, at) for d in letters.documents for at, word in enumerate(d.words) if word == "ship"]
    right = model.kwic("ship", n=0, sort="right")
    assert [split(line.right)[:5] for line in right] == sorted(d.words[at + 1 : at + 6] for d, at in wanted)
    left = model.kwic("ship", n=0, sort=["YEAR", "left"], show="year")
    found = [(int(line[-1]), split(line.left)[::-1][:5]) for line in left]
    assert found == sorted((d.year, d.words[:at][::-1][:5]) for d, at in wanted)
    assert pickle.loads(pickle.dumps(left.rows)) == left.rows  # noqa: S301
    forms = model.kwic("s*", n=0, sort="word").column("word")
    assert forms == sorted(forms, key=str.lower)

    options = (
        "--where",
        "side=north",
        "--show",
        "year",
        "-o",
        tmp_path / "lines.csv",
        "--store",
        letters.store,
    )
    assert "20 of" in dsm("kwic", "letters", "ship", *options).stdout
    header, *rows = csv.reader((tmp_path / "lines.csv").read_text("utf-8").splitlines())
    assert header == ["document", "year", "left", "word", "right"]
    assert [row[1] for row in rows] == [str(d.year) for d, _ in wanted if d.side == "north"]


def test_whole_sentences(tmp_path):
    sentence = "The dog " + "ran and " * 20 + "slept."
    lines = from_texts(tmp_path, {"a.txt": f"It rained. {sentence} So it goes."}).kwic("dog", sentences=True)
    assert [line.left + line.word + line.right for line in lines] == [sentence]
    assert "slept." in repr(lines) and "slept." in lines._repr_html_()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        *(
            (f"{query} ship --where side=west", "west")
            for query in ("kwic", "collocates", "sketch", "profile")
        ),
        ("explain ship sea --where yaer=1900", "Did you mean 'year'"),
        ("kwic ship --show yaer", "Did you mean 'year'"),
        ("kwic ship --sort middle", "takes left, right, word"),
        ("kwic lemma=ship", "has no 'lemma'"),
        ("kwic shipp", "Did you mean 'ship'"),
        ("kwic x*", "nor in its text"),
        ("kwic ship --window 2", "second word"),
        ("kwic ship sea --relation obj", "no relation 'obj'"),
        ("kwic ship 'the sea'", "Put 'the sea' first"),
        ("kwic ship sea --relation obj --window 2", "the relations are left and right"),
        ("frequencies ''", "Name a word"),
        ("collocates ship --measure MI", "pmi, which other tools call MI"),
        ("kwic ship ,", "Look for it in a phrase"),
        ("sketch ship 'port port port port'", "nothing to compare"),
        ("collocates ship --window 0", "at least 1"),
        ("sketch ship --by year", "compares two groups, but there are"),
        ("sketch ship sea --by side", "but not both"),
    ],
)
def test_mistakes(letters, dsm, line, message):
    query, *arguments = shlex.split(line)
    answer = dsm(query, "letters", *arguments, "--store", letters.store)
    assert (answer.exit_code, answer.stdout) == (1, "")
    assert message in answer.stderr
