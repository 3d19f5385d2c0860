from collections import Counter
from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsmcore
from dsmcore_builtin.stages.contexts.pattern import Around, Pattern
from dsmcore_builtin.stages.contexts.patterns.language import PatternError, parse, written
from dsmcore_builtin.stages.contexts.patterns.mining import Mining
from dsmcore_builtin.stages.contexts.patterns.parts import tokens_in
from support.worlds import VIEWS, assert_counts_as_listed, cells, worlds

# A piece of a pattern is its text, and a function from a sentence and a start to where it can end.


def token(text, test):
    return text, lambda tokens, at: {at + 1} if at < len(tokens) and test(tokens[at]) else set()


def sequence(pieces):
    def ends(tokens, at):
        reached = {at}
        for _, piece in pieces:
            reached = {end for start in reached for end in piece(tokens, start)}
        return reached

    return " ".join(text for text, _ in pieces), ends


def either(pieces):
    return f"({'|'.join(text for text, _ in pieces)})", lambda *at: set().union(*(p(*at) for _, p in pieces))


def repeated(piece, least, more):
    _, ends = either([sequence([piece] * times) for times in range(least, least + more + 1)])
    return f"({piece[0]})" + f"{{{least},{least + more}}}".replace("{0,1}", "?"), ends


ATOMS = [
    token("_", lambda t: True),
    token("a", lambda t: t.word == "a"),
    token("OF", lambda t: t.word == "of"),
    token('","', lambda t: t.word == ","),
    token("[pos=N]", lambda t: t.pos == "N"),
    token("[lemma=b|c & pos!=v]", lambda t: t.word[0] in "bc" and t.pos != "V"),
    token("[form=c*|*f|e]", lambda t: t.word in ("ccc", "of", "e")),
    ("^", lambda tokens, at: {at} & {0}),
    ("$", lambda tokens, at: {at} & {len(tokens)}),
]
pieces = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.builds(repeated, inner, st.integers(0, 1), st.integers(1, 2))
        | st.builds(either, st.lists(inner, min_size=2, max_size=3))
        | st.builds(sequence, st.lists(inner, min_size=2, max_size=2))
    ),
    max_leaves=3,
).filter(lambda piece: piece[0].count("{") < 3)
stretches = st.lists(pieces, max_size=1).map(sequence)


def viewed(world, context, matches):
    for x, name, y in matches:
        if world.placed(x) and world.placed(y) and context.targets == "pairs":
            yield *world.cell(context, x, name, y), x.at, y.at, 1
        elif world.placed(x) and world.placed(y):
            yield *world.cell(context, x, f"X ({name})", y), x.at, y.at, 1
            yield *world.cell(context, y, f"Y ({name})", x), y.at, x.at, 1


@settings(max_examples=150)
@given(worlds(), st.sampled_from(VIEWS), stretches, stretches, stretches, st.permutations(["X", "Y[pos=N]"]))
def test_patterns_equal_a_plain_loop(world, view, before, between, after, slots):
    def matches():
        for tokens in world.units("sentence", placed=False):
            for i, j in combinations(range(len(tokens)), 2):
                x, y = (tokens[i], tokens[j])[:: 1 if slots[0] == "X" else -1]
                begins = any(i in before[1](tokens, start) for start in range(i + 1))
                if begins and j in between[1](tokens, i + 1) and after[1](tokens, j + 1) and y.pos == "N":
                    yield x, "p", y

    context = Pattern(patterns={"p": f"{before[0]} {slots[0]} {between[0]} {slots[1]} {after[0]}"}, **view)
    assert_counts_as_listed(context, world, viewed(world, context, matches()))


@given(worlds(), st.integers(0, 3), st.integers(1, 3))
def test_tag_sequences_equal_a_plain_loop(world, left, right):
    def listed():
        for tokens in world.units("sentence", placed=False):
            tags = ["^"] * left + [t.pos for t in tokens] + ["$"] * right
            for i, own in enumerate(tokens):
                if world.placed(own):
                    feature = " ".join([*tags[i : i + left], "_", *tags[i + left + 1 : i + left + 1 + right]])
                    yield world.target(own), feature, own.at, own.at, 1

    assert_counts_as_listed(Pattern(around=Around(left=left, right=right)), world, listed())


@settings(max_examples=50)
@given(worlds(), st.sampled_from(VIEWS), st.integers(1, 3), st.integers(1, 6), st.booleans())
def test_mining_equals_a_plain_loop(world, view, length, size, tags):
    def mined(size):
        general = {"generalize": "tags", "keep": ("of",)} if tags else {}
        return Pattern(mine=Mining(length=length, size=size, **general), **view)

    found = []
    for tokens in world.units("sentence", placed=False):
        ends = [i for i, t in enumerate(tokens) if world.placed(t) and t.word not in world.not_targets]
        for i, j in combinations(ends, 2):
            symbols = [f"[pos={t.pos}]" if tags and t.word != "of" else t.word for t in tokens[i + 1 : j]]
            if 1 <= len(symbols) <= length:
                found.append((tokens[i], f"X {' '.join(symbols)} Y", tokens[j]))
    assert_counts_as_listed(mined(1000), world, viewed(world, mined(1000), found))
    best = dict(Counter(sorted(name for _, name, _ in found)).most_common(size))
    chosen = viewed(world, mined(size), [match for match in found if match[1] in best])
    assert_counts_as_listed(mined(size).fitted(world.shards(1)), world, chosen)


@pytest.fixture
def pairs_in(tmp_path):
    def count(text, **context):
        (tmp_path / "text.txt").write_text(text, encoding="utf-8")
        spec = {"context": {"type": "pattern", "targets": "pairs", **context}}
        return cells(dsmcore.build(spec, tmp_path / "text.txt").counts)

    return count


@pytest.mark.parametrize(
    ("text", "name", "pairs"),
    [
        ("Animals, such as dogs, big cats and the fox, eat.", "such-as", ["dogs", "cats", "fox"]),
        ("We saw such animals as dogs or cats in town.", "such-y-as", ["dogs", "cats"]),
        ("Dogs, cats, and other small animals are kept.", "and-other", ["dogs", "cats"]),
        ("It bites dogs or other animals.", "or-other", ["dogs"]),
        ("All animals, including dogs, must go.", "including", ["dogs"]),
        ("He likes animals, especially dogs", "especially", ["dogs"]),
        ("Dogs are a kind of animals.", "kind-of", ["dogs"]),
    ],
)
def test_the_hearst_set_reads_plain_text(pairs_in, text, name, pairs):
    assert pairs_in(text) == {(f"{word} animals", name): 1 for word in pairs}


def test_a_match_never_crosses_a_sentence(pairs_in):
    assert pairs_in("One two. Three four.", patterns="X _{0,3} Y").keys() == {
        (pair, "X _{0,3} Y") for pair in ("one two", "three four")
    }


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n")])
def test_a_file_has_comments_definitions_and_shared_names(pairs_in, tmp_path, saved):
    lines = "# Likeness\ndet = a|the\nlike: X like <det> Y\nlike: Y as <det> X\nX, “or” Y\n"
    (tmp_path / "patterns.txt").write_bytes(saved(lines).encode())
    found = pairs_in("Ice like the glass. Glass as a ice. Tea, or milk.", file=tmp_path / "patterns.txt")
    assert found == {("ice glass", "like"): 2, ("tea milk", "X, “or” Y"): 1}


SAVED_TABLES = [
    str,
    lambda text: "\ufeff" + text.upper().replace("\t", ";").replace("\n", "\r\n\r\n"),
    lambda text: text.partition("\n")[2].replace("\t", ","),
]


@pytest.mark.parametrize("saved", SAVED_TABLES)
def test_seeds_choose_the_patterns_that_join_most_of_them_in_either_order(pairs_in, tmp_path, saved):
    (tmp_path / "seeds.tsv").write_bytes(saved("x\ty\nparis\tfrance\nrome\titaly\n").encode())
    text = "Paris rules France. Rome rules Italy. France loves Paris. Italy loves Rome. Oslo rules Norway. "
    text += "Peru loves Lima. " + "Paris or France. " * 5
    assert pairs_in(text, mine={"seeds": tmp_path / "seeds.tsv", "size": 2}) == {
        **{(pair, "X rules Y"): 1 for pair in ("paris france", "rome italy", "oslo norway")},
        **{(pair, "Y loves X"): 1 for pair in ("paris france", "rome italy", "lima peru")},
    }
    with pytest.raises(dsmcore.DsmError, match=r"seeds\.tsv: none of these pairs occurs"):
        pairs_in("Oslo rules Norway.", mine={"seeds": tmp_path / "seeds.tsv"})


@pytest.mark.parametrize("saved", SAVED_TABLES)
def test_classes_serve_stated_and_mined_patterns(pairs_in, tmp_path, saved):
    classes = tmp_path / "classes.tsv"
    classes.write_bytes(saved("word\tclass\neat\tconsume\ndrink\tconsume\nsee\tperceive\n").encode())
    text = "Dogs eat meat. Cats drink milk. Owls see mice."
    expected = dict.fromkeys([("dogs meat", "X <consume> Y"), ("cats milk", "X <consume> Y")], 1)
    assert pairs_in(text, classes=classes, patterns="X <consume> Y") == expected
    assert pairs_in(text, classes=classes, mine={"generalize": "classes", "size": 1}) == expected


def test_seed_columns_go_by_name_and_unseen_seeds_are_reported(pairs_in, tmp_path):
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(",Hypernym,Hyponym\n0,animals,dogs\n1,trees,oaks\n")
    with pytest.warns(dsmcore.DsmWarning, match="1 of the 2 seed pairs never occur .*: oaks trees"):
        assert pairs_in("Animals like dogs.", mine={"seeds": seeds}) == {("dogs animals", "Y like X"): 1}
    seeds.write_text("dogs,animals\n,trees\ncats,animals\n")
    with pytest.raises(dsmcore.DsmError, match="line 2: column 1 is empty"):
        pairs_in("Animals like dogs.", mine={"seeds": seeds})


def test_a_word_may_have_two_classes_and_mining_takes_the_first(pairs_in, tmp_path):
    classes, text = tmp_path / "classes.csv", "Dogs eat meat."
    classes.write_text("word,class\neat,Cafe\u0301 verb.\neat,क्रिया\n", encoding="utf-8")
    patterns = ["X <café-verb> Y", "X <क्रिया> Y"]
    assert pairs_in(text, classes=classes, patterns=patterns) == {("dogs meat", p): 1 for p in patterns}
    assert pairs_in(text, classes=classes, mine={"generalize": "classes"}) == {("dogs meat", patterns[0]): 1}


def test_a_concordance_shows_only_what_the_mined_patterns_found(dsm):
    documents = [s.split() for s in ("tea or milk", "tea and milk", "salt and pepper")]
    dsmcore.build({"context": {"type": "pattern", "mine": {"size": 1}}}, documents, name="mined")
    shown = dsm("kwic", "mined", "tea", "milk").stdout
    assert " and " in shown
    assert " or " not in shown


def test_a_fault_in_a_file_names_its_line(pairs_in, tmp_path):
    (tmp_path / "patterns.txt").write_text("X and Y\n\nX (or Y\n")
    with pytest.raises(dsmcore.DsmError, match=r"patterns.txt, line 3: a '\(' is never closed"):
        pairs_in("a and b", file=tmp_path / "patterns.txt")


def test_a_pattern_that_would_make_a_backtracker_explode_is_matched(pairs_in):
    found = pairs_in("a " * 3000 + "b c", patterns={"p": "X (a?){40} (a|a _){0,20} b Y"})
    assert found == {("a c", "p"): 81}


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ({"patterns": "x such as y"}, "slots X and Y"),
        ({"patterns": "X X Y"}, "once each"),
        ({"patterns": "X? of Y"}, "cannot be optional"),
        ({"patterns": "X and|or Y"}, "same slots"),
        ({"patterns": "X _* Y"}, "no bound"),
        ({"patterns": "X _{2,} Y"}, "no repeat"),
        ({"patterns": "X _{3,1} Y"}, "no repeat"),
        ({"patterns": "X (_{10}){10} Y"}, "102 tokens"),
        ({"patterns": "X ((^{999}){999}){999} Y"}, "5,000 parts"),
        ({"patterns": "(" * 5000}, "nest at most"),
        ({"patterns": "X Y)"}, "closes nothing"),
        ({"patterns": "X [pos] Y"}, "A test looks like"),
        ({"patterns": "X [pos=N Y"}, "never closed"),
        ({"patterns": "X <noun> Y"}, "<noun> is no class"),
        ({"patterns": "X [lemma=be] Y"}, "lemma"),
        ({"patterns": "a = b"}, "only definitions"),
        ({"patterns": "hearst", "mine": {}}, "second context"),
        ({"mine": {"generalize": "tags"}}, "pos"),
        ({"mine": {"generalize": "classes"}}, "classes: is needed"),
        ({"mine": {"keep": "of"}}, "only with `generalize`"),
        ({"around": {}}, "around: cannot go with"),
    ],
)
def test_faults_are_named(pairs_in, context, message):
    with pytest.raises(dsmcore.DsmError, match=message):
        pairs_in("a and b", **context)


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*'XY_a ()[]{}<>|?*^$"=&!,1', "{1,2}", "[pos=", '"a"']), max_size=12).map(
        "".join
    )
)
def test_any_text_is_a_pattern_or_a_fault(text):
    with suppress(PatternError):
        assert parse(text, {}).branches


@settings(max_examples=200)
@given(st.text("a1_-'\"()[]|?*$<>{}, ", min_size=1, max_size=4))
def test_a_mined_word_is_written_so_that_it_reads_back(word):
    (only,) = tokens_in(parse(written(word), {}))
    assert only.conditions[0].values == {word}
