import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsmcore
from dsmcore.data.counting.merging import finish
from dsmcore.spec.stages import make_stage
from dsmcore_builtin.stages.contexts.syntactic import Syntactic
from support.worlds import RELATIONS, VIEWS, Token, World, assert_counts_as_listed, cells, worlds

BITES = [
    "a/1/det dog/2/subj bite a/4/det man/2/obj",
    "the/1/det man/3/poss s/1/case dog/4/subj bite a/6/det dog/4/obj",
    "a/1/det dog/2/subj bite a/4/det man/2/obj",
]


def parsed(*sentences):
    """Tokens read word/head/relation, with heads counted from 0. Each sentence is a document."""
    tokens = []
    for number, sentence in enumerate(sentences):
        start, units = len(tokens), dict.fromkeys(("sentence", "paragraph", "turn", "document"), number)
        for form, *tie in (word.split("/") for word in sentence.split()):
            link = (start + int(tie[0]), tie[1]) if tie else ()
            tokens.append(Token(len(tokens), form, "N" if tie else "V", 1, units, *link))
    return World(tokens, len(sentences), set(), set(), set())


def counted(world, **parameters):
    shards = world.shards(100)
    return finish(
        make_stage("context", {"type": "syntactic", **parameters}).count(shards), shards[0].vocabulary
    )


def covers(name, relation):
    return relation == name or relation.startswith(name + ":")


def edges_loop(world, c):
    """Each dependent's head and relation."""
    edges = {t.at: (t.head, t.relation) for t in world.tokens if t.head is not None}
    for noun in world.tokens if c.collapse_prepositions else ():
        cases = [t for t in world.tokens if t.head == noun.at and t.relation == "case"]
        if noun.relation == "obl" and cases:
            edges[noun.at] = noun.head, "obl:" + "_".join(t.word[0] for t in cases)
            for case in cases:
                del edges[case.at]
    return {
        at: (head, relation)
        for at, (head, relation) in edges.items()
        if any(covers(n, relation) for n in c.relations or [relation])
        and not any(covers(n, relation) for n in c.exclude)
    }


def paths_loop(world, c):
    edges = edges_loop(world, c)

    def onwards(visited, steps):
        here = visited[-1]
        moves = [(edges[here][0], "", edges[here][1])] if here in edges else []
        moves += [(at, "has-", r) for at, (head, r) in edges.items() if head == here and c.inverse]
        for at, *step in moves:
            if at not in visited and len(steps) < c.length:
                yield at, [*steps, step]
                yield from onwards([*visited, at], [*steps, step])

    for own in filter(world.placed, world.tokens):
        for at, steps in onwards([own.at], []):
            link = "/".join(way + r.replace("nsubj", c.rename.get("nsubj", "nsubj")) for way, r in steps)
            weight = max(c.relation_weights.get(r.split(":")[0], 1) for _, r in steps)
            if world.placed(other := world.tokens[at]):
                divisor = len(steps) if c.weighting == "inverse-length" else 1
                yield *world.cell(c, own, link, other), own.at, at, weight / divisor


@pytest.mark.filterwarnings("ignore:The corpus has no relation")
@settings(max_examples=80)
@given(
    worlds(),
    st.sampled_from(VIEWS),
    st.sampled_from([{}, {"length": 2}, {"length": 4, "weighting": "inverse-length"}]),
    st.fixed_dictionaries(
        {"inverse": st.booleans(), "collapse_prepositions": st.booleans()},
        optional={
            "relations": st.lists(st.sampled_from(RELATIONS), min_size=2, max_size=4).map(tuple),
            "exclude": st.tuples(st.sampled_from(RELATIONS)),
            "rename": st.just({"nsubj": "subj"}),
            "relation_weights": st.just({"nsubj": 5, "obl": 0.3}),
        },
    ),
)
def test_paths_equal_a_plain_loop(world, view, reach, options):
    context = Syntactic(**view, **reach, **options)
    assert_counts_as_listed(context, world, paths_loop(world, context))


@pytest.mark.filterwarnings("ignore:The corpus has no relation")
@given(worlds(), st.booleans(), st.sampled_from([(), ("case",)]))
def test_frames_equal_a_plain_loop(world, collapse, exclude):
    context = Syntactic(frames=True, collapse_prepositions=collapse, exclude=exclude)
    edges = edges_loop(world, context).values()
    verbs = [token for token in world.tokens if token.pos == "V" and world.placed(token)]
    frames = ["+".join(sorted(r for head, r in edges if head == verb.at)) or "(none)" for verb in verbs]
    listed = [(world.target(v), frame, v.at, v.at, 1) for v, frame in zip(verbs, frames, strict=True)]
    assert_counts_as_listed(context, world, listed)


def test_the_reference_table():
    plain, roles = counted(parsed(*BITES)), counted(parsed(*BITES), structured=True)
    assert [plain[word, "bite"] for word in ("dog", "man")] == [4, 2]
    assert [roles[word, f"bite-{role}"] for word in ("dog", "man") for role in ("subj", "obj")] == [
        3,
        1,
        0,
        2,
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("sit in/2/case room/0/obl", {("room", "sit-obl:i")}),
        ("sit because/3/case of/1/fixed rain/0/obl", {("rain", "sit-obl:b_o")}),
        ("sit in/0/prep room/1/pobj right/1/advmod", {("room", "sit-prep:i"), ("right", "room-advmod")}),
        ("dog man/0/nmod:poss s/1/case", {("man", "dog-nmod:poss"), ("s", "man-case")}),
    ],
)
def test_prepositions_collapse_in_both_styles_of_tree(sentence, expected):
    """A word's lemma is its first letter here."""
    counts = counted(parsed(sentence), collapse_prepositions=True, structured=True, inverse=False)
    assert cells(counts) == dict.fromkeys(expected, 1)


def test_min_count_drops_rare_pairs_and_keeps_the_marginals():
    whole, pruned = (counted(parsed(*BITES), targets="pairs", inverse=False, min_count=n) for n in (1, 3))
    assert cells(pruned) == {("dog bite", "subj"): 3, ("dog bite", "obj"): 1, ("a dog", "det"): 3}
    assert pruned.sample_size == whole.sample_size == 14
    assert pruned.columns.totals[pruned.features.index("obj")] == 3


def test_a_hub_is_counted_directly_and_refused_where_its_paths_explode():
    hub = parsed("list " + "item/0/conj " * 5000)
    assert counted(hub)["item", "list"] == 5000
    with pytest.raises(dsmcore.DsmError, match=r"'d0' has more than 1,000,000 dependency paths"):
        counted(hub, length=2)


def test_a_misspelt_relation_is_reported():
    with pytest.warns(dsmcore.DsmWarning, match="no relation 'nsubj'. Did you mean 'subj'"):
        counted(parsed(*BITES), relations=["nsubj", "obj"])


@pytest.mark.parametrize(
    "parameters",
    [
        {"targets": "pairs", "structured": True},
        {"frames": True, "structured": True},
        {"frames": True, "length": 2},
        {"weighting": "inverse-length"},
        {"relation_weights": {"obj": -1}},
    ],
)
def test_an_option_that_cannot_apply_is_refused(parameters):
    with pytest.raises(dsmcore.DsmError, match=list(parameters)[-1]):
        counted(parsed(*BITES), **parameters)


@pytest.mark.parametrize(
    ("parameters", "cell"),
    [
        ({"structured": True}, ("bite", "dog-has-nsubj")),
        ({"structured": True, "length": 2}, ("dog", "man-nsubj/has-obj")),
        ({"targets": "pairs", "length": 2}, ("dog man", "nsubj/has-obj")),
        ({"frames": True}, ("bite", "nsubj+obj")),
    ],
)
def test_features_read_as_documented(parameters, cell):
    assert counted(parsed("dog/1/nsubj bite man/1/obj"), **parameters)[cell] == 1
