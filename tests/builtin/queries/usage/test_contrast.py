"""`contrast` on a made-up corpus in which one word changes, and on the demo."""

import csv
import json
import random

import numpy as np
import pytest

import dsmcore
from dsmcore._base.runtime import running
from dsmcore.errors import DsmError
from dsmcore.interop.matrices import from_matrix
from dsmcore.model import stored_model
from dsmcore.toolkit import Groups
from dsmcore_builtin.shared.usage.design import Design
from dsmcore_builtin.shared.usage.study import Study
from dsmcore_builtin.shared.usage.vectors import WINDOW

RIVER, MONEY, PETS = ([f"{topic}{n}" for n in range(12)] for topic in ("river", "money", "pet"))


def speech(number):
    """`bank` changes in 1930, when talk of pets grows. `dog` stays, and `radio` is new."""
    chance, late = random.Random(number), number >= 30
    topics = [
        ("bank", MONEY if late else RIVER),
        ("fish", RIVER),
        ("coin", MONEY),
        ("dog", PETS),
        ("12", PETS),
    ]
    topics += [("cat", PETS)] * 4 * late + [("radio", MONEY)] * late + [("=rare", PETS)] * (number % 20 == 0)
    chance.shuffle(topics)
    sides = (" ".join(chance.choices(words, k=WINDOW)) for _, words in topics for _ in range(2))
    return {
        "id": f"s{number}",
        "year": 1900 + number,
        "era": "[late]" if late else "early",
        "party": "abc"[number % 3],
        "speaker": f"p{number // 5}",
        "age": "unknown" if number in (3, 40) else 30 + number * 7 % 31,
        "house": "" if number == 5 else "xy"[number % 2],
        "text": " ".join(f"{next(sides).capitalize()} {word} {next(sides)}." for word, _ in topics),
    }


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("contrast"), list(map(speech, range(60)))
    with (folder / "speeches.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    tokenizer = {"type": "regex", "pattern": r"=?\w+|\.", "lowercase": True, "punctuation": False}
    common = {
        "tokenizer": tokenizer,
        "context": "surface",
        "scalers": ["ppmi"],
        "vocabulary": {"min_count": 5},
    }
    return lambda name, **spec: dsmcore.build(
        common | spec, [folder / "speeches.csv"], name=name, store=folder / "s"
    )


@pytest.fixture(scope="module")
def model(build):
    return build("speeches", reducer={"type": "svd", "dimensions": 10})


def figures(result):
    return {row["term"]: row for row in result.words.to_json()}


def test_the_changed_word_differs_and_one_that_stood_still_does_not(model):
    result = model.contrast("Bank", "dog", by="year", cut=1930)
    bank, dog = figures(result).values()
    assert 0.5 < bank["low"] < bank["effect"] < bank["high"]
    assert bank["p"] < bank["q"] < 1e-6
    assert dog["low"] <= 0 <= dog["high"] < 0.05 < dog["p"]
    assert any("common shift" in note for note in result.notes)
    assert [note.partition(":")[0] for note in result.words.notes] == [
        "A clear difference, beyond the drift, for bank.",
        "No clear difference for dog",
    ]
    early, late = result.groups[:2]
    assert early[:4] == ("bank", "1900–1929", 30, 30)
    assert set(early[4]) <= set(RIVER) and set(late[4]) <= set(MONEY) and early[4] and late[4]
    lines = list(result.lines["bank"]["1930–1959"])
    assert len({line.document for line in lines}) == 2
    assert all(line.word == "bank" and "money" in line.left and line.right.endswith(".") for line in lines)


def test_lines_say_where_they_are_from(model):
    lines = model.contrast("bank", by="era", control="party", cluster="speaker").lines["bank"]["early"]
    for row in lines.to_json():
        source = speech(model.corpus.documents.index(row["document"]))
        assert [row[name] for name in ("era", "party", "speaker")] == [
            "early",
            source["party"],
            source["speaker"],
        ]
    assert len(set(lines.column("speaker"))) == 2


def test_a_phrase_is_studied_once_it_is_a_term(model, build):
    with pytest.raises(DsmError, match=r"term: \[\{type: phrases, list: \['pet1 pet2'\]\}\]"):
        model.contrast("pet1 pet2", by="era")
    joined = build("phrases", term=[{"type": "phrases", "list": ["pet1 pet2"]}])
    assert figures(joined.contrast("pet1 pet2", by="era"))["pet1_pet2"]["p"] > 0.05


def test_a_use_is_the_weighted_sum_of_the_words_around_it_in_its_document(model):
    study = Study.of_model(model, Design.of(model.corpus, Groups.of(model.corpus, by="era")))
    terms, starts = model.corpus.terms.labels.take(model.corpus.term_ids), model.corpus.offsets["document"]
    share = dict(
        zip(model.vocabulary.types.labels, model.vocabulary.frequencies / sum(map(bool, terms)), strict=True)
    )
    for place in starts[1] + np.array([-3, 2, 50]):
        first, stop = starts[:2] if place < starts[1] else starts[1:3]
        total = sum(
            (WINDOW + 1 - abs(near - place))
            / (3e-4 + share[word])
            * model[word]
            / np.linalg.norm(model[word])
            for near in range(max(place - WINDOW, first), min(place + WINDOW + 1, stop))
            if (word := terms[near]) in model.terms and word != terms[place]
        )
        assert study.uses.at(np.array([place]))[0] == pytest.approx(total / np.linalg.norm(total), abs=1e-5)


def test_the_ranking_agrees_with_a_named_word_on_any_number_of_threads(model):
    with running(threads=1):
        ranked = model.contrast(by="era", n=0)
    with running(threads=3):
        assert model.contrast(by="era", n=0).to_json() == ranked.to_json()
    first, named = ranked.words.to_json()[0], figures(model.contrast("bank", by="era"))["bank"]
    assert (first["term"], first["exceeds"], len(ranked.words)) == ("bank", True, ranked.tested)
    assert all(first[key] == named[key] for key in ("count", "effect", "low", "high", "p"))
    assert not {"radio", "12"} & figures(ranked).keys()
    assert figures(model.contrast("12", by="era"))["12"]["p"] > 0


def test_a_ranking_says_which_words_only_some_groups_have_and_needs_enough_words(model):
    ranked = model.contrast(by="year", every=20, n=0)
    assert (figures(ranked)["radio"]["compared"], figures(ranked)["bank"]["compared"]) == (2, 3)
    assert any(
        "only some of the 3 groups, as the others hardly use them: 2 " in note for note in ranked.notes
    )
    with pytest.raises(DsmError, match=r"needs 10 words .* there are 3\. .* raise `limit`"):
        model.contrast(by="era", limit=3)


def test_nothing_is_found_between_arbitrary_groups(model, tmp_path):
    ranked = model.contrast(by="party", control="year", cluster="speaker", n=3, output=tmp_path / "all.csv")
    assert len((tmp_path / "all.csv").read_text("utf-8").splitlines()) == ranked.tested + 1
    assert (len(ranked.words), ranked.differing, ranked.exceeding, ranked.groups) == (3, 0, 0, None)
    assert "may be chance" in ranked.notes[0]


def test_a_word_that_a_group_lacks_gets_words_and_no_number(model):
    result = model.contrast("radio", "=rare", by="era")
    assert list(result.words) == [("radio", 30, *[None] * 6), ("=rare", 3, *[None] * 6)]
    assert "'radio' has no figures: it does not occur in early." in result.words.notes
    assert "fewer than 4 documents in [late] (1), early (2)" in result.words.notes[1]
    partly = model.contrast("radio", by="year", every=20)
    assert partly.words.column("p")[0] > 0
    assert "does not occur in 1900–1919. Only the other groups" in partly.words.notes[0]


def test_documents_that_lack_a_value_are_left_out_aloud(model):
    result = model.contrast("bank", by="era", control=["age", "house"], where={"year": "1901.."})
    assert result.words.column("count") == [56]
    assert "2 documents are left out, with no number in 'age'." in result.notes
    assert "1 document is left out, with no value in 'house'." in result.notes
    assert "Held fixed: age as a curve, house as categories." in result.notes


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"by": "era", "cluster": "party"}, "Too few values of 'party'.* has 3.*leave out `cluster`"),
        ({"by": "year", "cut": 1902}, "Too few documents.*1900–1901 has 2"),
        ({"by": "year", "cut": 1800}, "nothing to compare"),
        ({"by": "era", "control": "year"}, "'year' cannot be told from the grouping"),
        ({"by": "era", "control": "speaker"}, "'speaker' cannot be told from the grouping"),
        ({"by": "era", "control": "era"}, "'era' cannot be told from the grouping"),
        ({"by": "era", "control": "yaer"}, "no column 'yaer'.*year"),
        ({"by": None}, "Name the column"),
    ],
)
def test_a_design_that_cannot_work_is_refused(model, options, problem):
    with pytest.raises(DsmError, match=problem):
        model.contrast("bank", **options)


def test_sparse_and_borrowed_vectors_serve(model, build):
    words = [word.upper() for word in RIVER + MONEY + PETS]
    lender = from_matrix(np.repeat(np.eye(3), 12, axis=0), words, name="lender")
    wide = build("wide", context=[{"type": "surface", "window": n, "structured": True} for n in range(1, 8)])
    assert wide.space.shape[1] > 512
    for result in (
        model.contrast("bank", "dog", by="era", vectors=lender),
        wide.contrast("bank", "dog", by="era"),
    ):
        assert result.words.column("p")[0] < 1e-6
        assert result.words.column("effect")[1] < 0.1
    with pytest.raises(DsmError, match="vectors for only 0%"):
        model.contrast("bank", by="era", vectors=from_matrix(np.eye(2), ["Fluss", "Geld"], name="german"))


def test_an_encoder_gives_the_words_around_a_use_their_vectors_in_its_sentence(tmp_path):
    pytest.importorskip("transformers", reason="the extra `contextual` is not installed")
    sides = [
        [
            f"The {side} lay by the muddy bank of the river."
            for side in ("boat", "canoe", "heron", "raft", "otter")
        ],
        [
            f"The bank charged the {side} interest on a loan."
            for side in ("firm", "widow", "buyer", "city", "shop")
        ],
    ]
    rows = (f"{period},{text} Nothing follows.\n" for period, texts in enumerate(sides) for text in texts)
    (tmp_path / "uses.csv").write_text("period,text\n" + "".join(rows), "utf-8")
    model = dsmcore.build({"extends": "contextual", "vocabulary": {"min_count": 2}}, [tmp_path / "uses.csv"])
    assert figures(model.contrast("bank", by="period"))["bank"]["p"] < 0.05

    uses = Study.of_model(model, Design.of(model.corpus, Groups.of(model.corpus, by="period"))).uses
    counts = dict(zip(uses.types, uses.frequencies, strict=True))
    words = ["The", "boat", "lay", "by", "the", "muddy", "bank", "of", "the", "river", "."]
    ((_, vectors),) = uses.encoder.encoded([words])
    total = sum(
        (WINDOW + 1 - abs(place - 6))
        / (3e-4 + counts[word.lower()] / sum(counts.values()))
        * vector
        / np.linalg.norm(vector)
        for place, (word, vector) in enumerate(zip(words, vectors, strict=True))
        if word not in ("bank", ".")
    )
    assert uses.at(np.array([6]))[0] == pytest.approx(total / np.linalg.norm(total), abs=1e-4)


def test_in_passages_about_one_word_its_change_is_not_taken_for_the_language_s(tmp_path):
    chance = random.Random(0)
    rows = (f"{n % 2},bank {' '.join(chance.choices(MONEY if n % 2 else RIVER, k=9))}\n" for n in range(40))
    (tmp_path / "passages.csv").write_text("period,text\n" + "".join(rows), "utf-8")
    bank = figures(
        dsmcore.build({"scalers": ["ppmi"]}, [tmp_path / "passages.csv"]).contrast("bank", by="period")
    )
    assert bank["bank"]["low"] > 0.5


def test_the_command_prints_and_writes_what_python_gives(model, dsm, tmp_path):
    command = (
        "contrast",
        "speeches",
        "bank",
        "=rare",
        "--by",
        "era",
        "--store",
        stored_model(model).store.root,
    )
    result = model.contrast("bank", "=rare", by="era")
    assert json.loads(dsm(*command, "--json").stdout) == json.loads(json.dumps(result.to_json()))
    assert "bank: [late]" in dsm(*command, "--vectors", "speeches", "-o", tmp_path / "out.csv").stdout
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert (float(rows[0]["effect"]), rows[1]["term"]) == (result.words.column("effect")[0], "'=rare")
    with pytest.raises(DsmError, match=r"Did you mean.*bank"):
        model.contrast("bankk", by="era")


def test_compare_sends_parts_of_one_corpus_here(model, build):
    early, late = (
        build(name, corpus={"where": {"year": years}}) for name, years in [("a", "..1929"), ("b", "1930..")]
    )
    assert "`contrast`" in early.compare(late).notes[-1]
    assert "`contrast`" not in " ".join(model.compare(build("sparse")).notes)


def test_the_demo_shows_what_historians_know(demo):
    result = demo.contrast("energy", "navy", by="year", cut=1900)
    assert "A difference for navy, but not clearly more than the drift." in result.words.notes
    energy, navy = figures(result).values()
    assert energy["low"] > max(navy["high"], energy["drift"])
    assert {"solar", "atomic", "clean", "oil", "conservation"} & set(result.groups[1][4])


def test_labels_dealt_to_the_demo_s_speeches_by_lot_keep_the_level(demo):
    documents, chances = np.arange(len(demo.corpus.documents)), []
    uses = Study.of_model(demo, Design(("a", "b"), documents % 2, documents)).uses
    for seed in range(3):
        study = Study.of(
            Design(("a", "b"), np.random.default_rng(seed).permutation(documents) % 2, documents), uses
        )
        found = study.each(np.arange(200 + seed, 4000, 35), lambda usage: usage.difference())
        chances += [each.p for each in found if each]
    assert 0.025 <= np.mean(np.array(chances) < 0.05) <= 0.075
