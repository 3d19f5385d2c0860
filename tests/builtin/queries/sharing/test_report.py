"""The report, in a real browser. Its figures are checked against the queries and the speeches' own files."""

import base64
import csv
import gzip
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import dsmcore
from dsmcore.io.demo import demo_folder, demo_spec

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
AXE = Path(sys.prefix, "axe", "node_modules", "axe-core", "axe.min.js")
PAGE = "dsmcore_builtin.queries.sharing.webpage.page"
PERIODS = {"by": "year", "cut": [1900]}
FRONT = {"title": "Then <b>& now", "description": "Two ages, for $5.", "author": "A history class"}
HELD = 320
NEIGHBOURS = "#neighbours .why"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    """A model of the first speeches and of some recent ones."""
    spec, speeches = demo_spec(), demo_folder() / "speeches"
    spec["corpus"]["paths"] = sorted([*speeches.glob("179*"), *speeches.glob("200[1-8]*")])
    spec["reducer"] = {"type": "svd", "dimensions": 30}
    return dsmcore.build(spec, name="addresses", store=tmp_path_factory.mktemp("addresses"))


@pytest.fixture(scope="module")
def written(addresses, tmp_path_factory):
    return addresses.report(output=tmp_path_factory.mktemp("page") / "r.html", limit=HELD, **PERIODS, **FRONT)


class Reader:
    """A tab that notes any script error, dialog or request for something else."""

    def __init__(self, browser, **device):
        self.page, self.trouble = browser.new_page(offline=True, **device), []
        for event in "pageerror", "dialog", "console":
            self.page.on(event, lambda what: self.trouble.append(what))
        self.page.on("request", lambda asked: asked.is_navigation_request() or self.trouble.append(asked.url))

    def open(self, file, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(Path(file).absolute().as_uri() + fragment)
        self.page.wait_for_selector("#neighbours tr")
        return self.page


@pytest.fixture(scope="module")
def laptop(browser):
    return Reader(browser, viewport={"width": 1366, "height": 768})


@pytest.fixture
def opened(laptop):
    laptop.trouble.clear()
    yield laptop.open
    assert laptop.trouble == []


@pytest.fixture
def page(opened, written):
    return opened(written.file, "#word=war")


def search(page, typed):
    page.fill("#query", typed)
    page.keyboard.press("Enter")
    return page.inner_text("#notice"), page.locator("#matches a").all_inner_texts()


def shows(page, word):
    expect(page.locator("#word")).to_have_text(word)


def saved(page, within):
    with page.expect_download() as download:
        page.locator(f"{within} .save").first.click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def figures(rows, *columns):
    return np.array([[float(row[column] or "nan") for row in rows] for column in columns])


def test_the_address_holds_the_word_and_its_neighbour(page):
    for word in "peace", "congress":
        search(page, word)
    other = page.locator(NEIGHBOURS).nth(2).inner_text()
    page.locator(NEIGHBOURS).nth(2).click()
    assert page.url.endswith(f"#word=congress&with={other}")
    page.reload()
    expect(page.locator("#pair")).to_have_text(f"Why “congress” is close to “{other}”")
    page.go_back()
    page.go_back()
    shows(page, "peace")
    page.click("nav >> text=About")
    page.reload()
    shows(page, "peace")
    expect(page.locator("#corpus h2")).to_be_in_viewport()
    page.evaluate("location.hash = 'law'")
    shows(page, "law")
    page.go_back()
    shows(page, "peace")
    page.evaluate("location.hash = 'word=zebra'")
    expect(page.locator("#notice")).to_contain_text("never occurs")


def test_every_label_on_the_map_opens_its_own_word(opened, written):
    page = opened(written.file, "#word-map")
    page.wait_for_selector("#chart a")
    under_the_pointer = """labels => labels.map((label) => {
        const { left, right, top } = label.getBoundingClientRect();
        return [label.text, ...[left + 1, right - 1].map((x) => document.elementFromPoint(x, top + 8).hash)];
    })"""
    labels = page.locator("#chart a:visible").evaluate_all(under_the_pointer)
    assert len(labels) > 50
    assert all(ends == [f"#word={word}".replace("'", "%27")] * 2 for word, *ends in labels)
    page.locator("#chart a:visible").nth(40).click()
    shows(page, labels[40][0])
    expect(page.locator("#word")).to_be_in_viewport()


def test_the_map_zooms_and_moves_without_opening_a_word(page):
    page.click("#zoom-all")
    label = page.locator("#chart a", has_text=re.compile("^war$"))
    page.evaluate("new Promise(requestAnimationFrame)")
    whole = label.get_attribute("style")
    page.click("#zoom-in")
    expect(page.locator("#chart a:visible").and_(page.locator(f"[style='{whole}']"))).to_have_count(0)
    page.click("#zoom-all")
    expect(label).to_have_attribute("style", whole)
    page.locator("#chart a:visible").nth(15).hover()
    box = page.locator("#chart a:visible").nth(15).bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 9, box["y"] + 8)
    page.mouse.up()
    expect(label).not_to_have_attribute("style", whole)
    assert page.url.endswith("#word=war")


def test_the_search_tells_a_misspelling_from_a_rare_word(page, addresses):
    assert search(page, "goverment") == (
        "“goverment” never occurs in the corpus. Did you mean:",
        ["government"],
    )
    count = addresses.kwic("navy").total
    for typed in "navy", "Navy.":
        assert f"“navy” occurs {count} times, which is too rare for this report" in search(page, typed)[0]
    notice, offered = search(page, "unit")
    assert notice.startswith("“unit”") and "united" in offered
    assert set(search(page, "united states")[1]) == {"united", "states"}
    shows(page, "war")
    assert search(page, "Peace.") == ("Showing “peace” for “Peace.”.", [])
    shows(page, "peace")
    search(page, "nation’s")
    assert "nation's" in page.inner_text("#word") + page.inner_text("#notice")
    assert "never" not in page.inner_text("#notice")


def test_every_neighbour_opens_and_the_rarer_ones_are_named(page, addresses):
    closest, held = addresses.neighbours("war", 200), set(addresses.terms[:HELD])
    expected = [(term, round(score, 3)) for term, score in closest if term in held][:10]
    assert [(row["neighbour"], float(row["similarity"])) for row in saved(page, "#neighbours")] == expected
    rarer = ", ".join(term for term in closest.column("term")[:10] if term not in held)
    assert f"too rare for this report: {rarer}." in page.inner_text("#neighbours")
    page.get_by_role("link", name=f"Open {expected[-1][0]}", exact=True).click()
    shows(page, expected[-1][0])


def test_a_reason_has_its_true_count_and_a_whole_sentence_from_its_document(page, addresses):
    with (demo_folder() / "metadata.csv").open(encoding="utf-8") as file:
        metadata = {f"{row['fileid']}.txt": row for row in csv.DictReader(file)}
    rows = saved(page, "#shared")
    assert len(rows) == 8
    for row, quoted in zip(rows, page.locator("#shared blockquote").all(), strict=True):
        assert int(row["count"]) == addresses.kwic(row["word"], row["context"]).total
        text = " ".join((demo_folder() / "speeches" / row["document"]).read_text("utf-8").split())
        assert re.search(rf"(^|[.?!:\]]\W*) ?{re.escape(row['sentence'])}", text)
        assert re.fullmatch(r"\W?[A-Z].*[.?!:]\W?", row["sentence"])
        assert quoted.locator("p").inner_text() == row["sentence"]
        assert [quoted.locator(tag).inner_text().lower() for tag in ("b", "mark")] == [
            row["word"],
            row["context"],
        ]
        own = metadata[row["document"]]
        assert quoted.locator("cite").inner_text() == f"{own['date']} · {row['document']}"
    explained = addresses.explain("war", rows[1]["word"], n=10_000)
    shares = dict(zip(explained.shared.column("feature"), explained.shared.column("share"), strict=True))
    expected = [100 * shares[row["context"]] / explained.sum_of_shares for row in rows]
    assert figures(rows, "weight_percent")[0] == pytest.approx(expected, abs=0.051)
    assert rows[0]["context"] in addresses.explain("war", rows[1]["word"]).shared.column("feature")


def quotations_of_reasons(page):
    """For each reason of the open word's neighbours, how many quotations it has."""
    return page.evaluate("""async () => {
        const found = [];
        for (const link of [...document.querySelectorAll(".why")]) {
            await new Promise((done) => (addEventListener("hashchange", done, { once: true }), link.click()));
            for (const row of document.querySelectorAll("#shared tbody tr")) {
                found.push(row.querySelectorAll("blockquote b").length);
            }
        }
        return found;
    }""")


def test_reasons_give_way_to_the_limit_of_size_and_never_lose_their_lines(
    opened, addresses, tmp_path, monkeypatch
):
    options = {"output": tmp_path / "r.html", "limit": 12, "n": 5}
    whole = addresses.report(**options)
    page = opened(whole.file, f"#{addresses.terms[11]}")
    before = quotations_of_reasons(page)
    monkeypatch.setattr(f"{PAGE}.MOST_BYTES", whole.bytes - 3000)
    assert addresses.report(**options).bytes <= whole.bytes - 3000
    after = quotations_of_reasons(opened(whole.file, f"#{addresses.terms[11]}"))
    assert set(before) == set(after) == {2} and len(after) < len(before)
    content = Path(whole.file).read_bytes()
    monkeypatch.setattr(f"{PAGE}.MOST_BYTES", 1000)
    with pytest.raises(dsmcore.DsmError, match="would exceed"):
        addresses.report(**options)
    assert Path(whole.file).read_bytes() == content


def test_a_word_s_periods_are_those_of_trend(page, addresses):
    rows, periods = saved(page, "#course"), addresses.trend("war", **PERIODS, n=4).periods
    assert [row["group"] for row in rows] == periods.column("group")
    assert [row["company"].split(", ") for row in rows] == periods.column("nearest")
    for ours, theirs, error in (
        (("count", "per_million", "per_million_low", "per_million_high"), None, 0.051),
        (("distance", "distance_low", "distance_high"), ("effect", "low", "high"), 0.0051),
    ):
        expected = np.array([periods.column(column) for column in theirs or ours], float)
        assert figures(rows, *ours) == pytest.approx(expected, abs=error)
    assert f"{rows[1]['distance_low']}" in page.inner_text("#course-table")
    assert [row["document"][:2] for row in rows] == ["17", "20"]
    assert [word.lower() for word in page.locator("#typical b").all_inner_texts()] == ["war", "war"]


def test_it_opens_with_the_words_that_contrast_ranks_first(opened, written, addresses):
    page, ranked = opened(written.file), addresses.contrast(**PERIODS, limit=HELD, n=50)
    expected = [row for row in ranked.words.to_json() if row["exceeds"]]
    rows = saved(page, "#differences")
    assert [row["word"] for row in rows] == [row["term"] for row in expected]
    assert figures(rows, "difference", "low", "high") == pytest.approx(
        figures(expected, "effect", "low", "high"), abs=0.00051
    )
    assert f"Of the {ranked.tested} words" in page.inner_text("#differences")
    shows(page, rows[0]["word"])
    page.locator("#differing a").nth(1).click()
    shows(page, rows[1]["word"])


def test_groups_take_clusters_and_start_from_the_largest(opened, addresses, tmp_path):
    file = addresses.report(
        output=tmp_path / "r.html", limit=5, by="president", cluster="year", show="party"
    ).file
    rows = saved(page := opened(file, "#the"), "#course")
    periods = addresses.trend("the", by="president", cluster="year").periods
    lows = dict(zip(periods.column("group"), periods.column("per_million_low"), strict=True))
    assert [row["group"] for row in rows] == ["Bush", "Washington", "Adams"]
    assert figures(rows, "per_million_low")[0] == pytest.approx(
        [lows[row["group"]] for row in rows], abs=0.051
    )
    assert "Use is not compared for Adams" in page.inner_text("#differences")
    assert [column for column in rows[0] if column.startswith("document")] == ["document", "document party"]


@pytest.fixture(scope="module")
def interviews(tmp_path_factory):
    """`bank` follows the town, and most of the nurses live in one town. `7` follows the job."""
    folder, random, rows = tmp_path_factory.mktemp("interviews"), np.random.default_rng(0), []
    topics = {"north": "river boat fish reed", "south": "coin loan debt cash"}
    for i in range(40):
        job, town = ("nurse", "=clerk")[i % 2], ("north", "south")[(i + (i % 10 < 2)) % 2]
        own = [random.choice(topics[key].split(), 24) for key in (town, ("north", "south")[i % 2])]
        lines = ["{} {} {} bank {} {} {}. ".format(*own[0][j : j + 6]) * 2 for j in range(0, 24, 6)]
        filler = " ".join(random.choice(["we", "then", "went", "home"], 21)) + ". "
        text = f"{''.join(lines)}{filler}{' 7 '.join(own[1])}. {'Hapax.' * (i == 0)}"
        (folder / f"witness{i}.txt").write_text(text)
        rows.append((f"witness{i}.txt", job, town, f"Realname{i}", 1931 + i))
    with (folder / "metadata.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "job", "town", "person", "birth_year"), *rows])
    corpus = {"paths": [str(folder / "*.txt")], "metadata": str(folder / "metadata.csv")}
    spec = {"corpus": corpus, "vocabulary": {"min_count": 2}, "context": {"type": "surface", "window": 2}}
    return dsmcore.build(spec, name="talk", store=tmp_path_factory.mktemp("talk"))


def everything_in(file):
    """The page with its data unpacked, as anyone who has the file can read it."""
    content = Path(file).read_text("utf-8")
    data = re.search(r'id="data".*?>(.*?)<', content)[1]
    return re.sub(r'gzip">.*?<', "", content) + gzip.decompress(base64.b64decode(data)).decode()


def test_a_control_is_held_fixed_and_numerals_are_not_ranked(opened, interviews, tmp_path):
    effects = []
    for control in (), "town":
        file = interviews.report(output=tmp_path / "r.html", by="job", control=control).file
        page, ranked = opened(file, "#bank"), interviews.contrast(by="job", control=control, n=0)
        (own,) = (row for row in ranked.words.to_json() if row["term"] == "bank")
        said = "{effect:.3f} ({low:.3f} to {high:.3f}), against {drift:.3f}".format(**own)
        assert said in page.inner_text("#verdict").replace("−", "-")
        assert f"Of the {ranked.tested} words" in page.inner_text("#differences")
        effects.append(own["effect"])
    assert effects[0] > 0.2 > 0.05 > effects[1]
    assert "hold town fixed" in page.inner_text("#differences")
    assert {row["group"] for row in saved(page, "#course")} == {"nurse", "'=clerk"}
    search(page, "7")
    assert "not numerals" in page.inner_text("#verdict")


def test_it_holds_only_the_metadata_that_was_chosen(interviews, tmp_path):
    plain = everything_in(interviews.report(output=tmp_path / "r.html").file)
    assert "witness0" in plain and "hapax" in plain and not re.search(r"Realname|\b1931\b|north", plain)
    assert "Realname0" in everything_in(interviews.report(output=tmp_path / "r.html", show="person").file)


def test_a_report_without_quotes_holds_no_text_and_names_no_file(opened, interviews, tmp_path):
    written = interviews.report(output=tmp_path / "r.html", by="job", quotes=False)
    assert not re.search(r'witness|hapax|Realname|metadata\.csv|"text":', everything_in(written.file))
    page = opened(written.file, "#bank")
    rows = saved(page, "#shared")
    assert [int(row["count"]) for row in rows] == [
        interviews.kwic(row["word"], row["context"]).total for row in rows
    ]
    assert sum(int(row["count"]) for row in saved(page, "#course")) == 320
    assert "quote none of the texts" in page.inner_text("#evidence")
    assert (page.locator("blockquote").count(), list(written.notes)) == (0, [])
    assert "not among this report’s" in search(page, "hapax")[0]


def test_without_quotes_no_document_is_named_as_a_context(opened, interviews, tmp_path):
    spec = {"corpus": interviews.spec["corpus"], "context": {"type": "document"}}
    model, file = dsmcore.build(spec, name="documents"), tmp_path / "r.html"
    assert "witness" not in everything_in(model.report(output=file, quotes=False).file)
    assert "share 40 contexts, but this report does not list them" in opened(file, "#we").inner_text(
        "#shared"
    )


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"by": "yaer"}, "no column 'yaer'"),
        ({"show": ["yaer"]}, "no column 'yaer'"),
        ({"every": 10}, "Name it with `by`"),
        ({"cluster": "president"}, "Name its column with `by`"),
        ({"control": "party"}, "Name its column with `by`"),
        ({"show": "party", "quotes": False}, "this report has none"),
        ({"by": "year"}, "Too few documents"),
        ({"limit": 20_000}, "A report holds 2 to"),
    ],
)
def test_bad_options_are_refused_before_the_work(addresses, tmp_path, options, problem):
    with pytest.raises(dsmcore.DsmError, match=problem):
        addresses.report(output=tmp_path / "r.html", **options)
    assert not (tmp_path / "r.html").exists()


def test_it_says_what_it_is_and_how_to_cite_it(page, written, addresses):
    assert page.inner_text("h1") == FRONT["title"] and page.inner_text("#description") == FRONT["description"]
    assert page.inner_text("#facts").startswith("A history class · 18 documents · 1790–2008")
    assert not re.search(r"t-SNE|\bcells\b|\bdsm |--[a-z]|`|cosine\b(?!\))", page.inner_text("body"))
    assert str(demo_folder()) not in page.content()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#copy")
    expect(page.locator("#copied")).to_have_text("Copied.")
    cited = rf"A history class \(\d+\)\. Then <b>& now\. .*{addresses.id[:12]}\. Entry “war”, #word=war"
    assert re.fullmatch(cited, page.evaluate("navigator.clipboard.readText()"))
    assert page.locator("table").count() == page.locator(".save").count()
    assert re.match(
        r"It quotes \d+% of the text, with each document's name, date\. .*--no-quotes", *written.notes
    )


def test_a_phone_shows_the_answer_and_the_map_lets_the_page_scroll(browser, written):
    phone = Reader(browser, viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    page = phone.open(written.file, "#word=war")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(NEIGHBOURS).nth(1).tap()
    expect(page.locator("#shared blockquote").first).to_be_in_viewport(ratio=1)
    page.locator("#zoom-all").tap()
    page.evaluate("document.getElementById('chart').scrollIntoView()")
    page.wait_for_selector("#chart a")
    screen = page.context.new_cdp_session(page)

    def touch(*places):
        for kind, fingers in zip(["touchStart", *["touchMove"] * len(places)], places, strict=False):
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.evaluate("new Promise(requestAnimationFrame)")

    def heights():
        found = "labels => labels.map((label) => [label.text, label.offsetTop])"
        return dict(page.locator("#chart a:visible").evaluate_all(found))

    before, top = heights(), page.evaluate("scrollY")
    touch(*([(195 - gap, 300), (195 + gap, 300)] for gap in (40, 60, 80)))
    both = [(before[word], height) for word, height in heights().items() if word in before]
    assert np.polyfit(*zip(*both, strict=True), 1)[0] == pytest.approx(2, abs=0.2)
    assert page.evaluate("[scrollY, visualViewport.scale]") == [top, 1]
    touch(*([(195, y)] for y in (200, 250, 300, 350)))
    page.wait_for_function(f"() => scrollY < {top} - 100")
    page.close()
    assert phone.trouble == []


def test_the_keyboard_is_enough(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.locator(":focus")

    top = page.evaluate("scrollY")
    page.evaluate("document.getElementById('query').focus()")
    press(*"nat")
    assert page.evaluate("scrollY") == top > 0
    offered = page.locator("#matches a").all_inner_texts()
    expect(press("ArrowDown", "ArrowDown")).to_have_text(offered[1])
    expect(press("ArrowUp", "ArrowUp")).to_have_id("query")
    expect(press("ArrowDown", "Enter")).to_have_id("word")
    shows(page, offered[0])
    second = page.locator(NEIGHBOURS).nth(1).inner_text()
    expect(press("Tab", "Tab", "Tab", "Enter")).to_have_attribute("aria-current", "true")
    expect(press("Tab")).to_have_accessible_name(f"Open {second}")
    expect(press("Enter")).to_have_id("word")
    shows(page, second)


def test_axe_finds_nothing(page):
    if not AXE.exists():
        pytest.skip(f"axe-core is not installed: npm install --prefix {AXE.parents[2]} axe-core")
    page.fill("#query", "nat")
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")
    assert {rule["id"]: rule["nodes"][0]["html"] for rule in found["violations"]} == {}
    assert "color-contrast" in {rule["id"] for rule in found["passes"]}


def test_words_stay_text_on_the_page_and_in_a_spreadsheet(topics, tmp_path, opened):
    odd = [*topics["odd"], "=1+1", 'a"b,c', "corpus", "izmir", "#a&b"]
    documents = np.random.default_rng(0).choice(odd, (8, 20)).tolist()
    model = dsmcore.build({"context": {"type": "surface", "window": 2}}, documents, name="<i>")
    page = opened(model.report(output=tmp_path / "r.html", n=len(odd)).file)
    for word in odd:
        search(page, word)
        assert page.inner_text("#word") == word
        assert set(page.locator(NEIGHBOURS).all_inner_texts()) == set(odd) - {word}
    assert {row["neighbour"] for row in saved(page, "#neighbours")} == {*odd, "'=1+1"} - {"=1+1", "#a&b"}
    assert "“<img>”" in search(page, "<img>")[0]
    assert page.locator("img, i").count() == 0
    assert search(page, "😀😀")[0] == "“😀😀” is not a word of this report."
    search(page, "İzmir")
    shows(page, "izmir")


def test_a_form_leads_to_its_term_and_a_long_sentence_is_cut(tmp_path, opened):
    (tmp_path / "a.txt").write_text("the Ships sailed and the boats sailed " * 60)
    spec = {
        "term": "stem",
        "context": {"type": "surface", "window": 2},
        "vocabulary": {"stop_words": ["the"]},
    }
    page = opened(dsmcore.build(spec, [tmp_path / "a.txt"]).report(output=tmp_path / "r.html").file)
    assert "occurs 120 times, but the model leaves it out" in search(page, "the")[0]
    assert search(page, "boats")[0] == "“boats” counts as “boat”."
    shows(page, "boat")
    assert all(text.endswith("…") for text in page.locator("#shared blockquote p").all_inner_texts())
    assert page.locator("#shared b").first.inner_text() == "boats"


def test_the_command_shows_scores_and_the_recipe(dsm, toy, opened):
    Path("pairs.txt").write_text("dog cat 9\ndog saw 1\naxe saw 8\n")
    assert dsm("report", "plain", "--word", "dog", "--evaluate", "similarity", "pairs.txt").exit_code == 0
    page, model = opened("plain.html"), dsmcore.load("plain")
    shows(page, "dog")
    assert page.locator(NEIGHBOURS).all_inner_texts() == model.neighbours("dog").column("term")
    for part, text in {"holds": "all 19 words", "provenance": model.id, "recipe": "ppmi"}.items():
        assert text in page.text_content(f"#{part}")
    assert "540" in page.inner_text("#facts") and "spearman" in page.inner_text("#evaluations")
    assert "spearman" in str(saved(page, "#evaluations"))
    expect(page.locator("#differences")).to_be_hidden()


def test_imported_vectors_have_neighbours_and_say_why_no_more(dsm, tmp_path, opened):
    (tmp_path / "v.txt").write_text("3 2\na 1 0\nb 1 0.5\nc 0 1\n")
    dsm("import", tmp_path / "v.txt", "--name", "v")
    page = opened(dsmcore.load("v").report(output=tmp_path / "v.html", word="a").file)
    assert page.locator(NEIGHBOURS).all_inner_texts() == ["b", "c"]
    assert "imported vectors" in page.inner_text("#evidence")
    assert "not among this report’s 3 words" in search(page, "d")[0]
