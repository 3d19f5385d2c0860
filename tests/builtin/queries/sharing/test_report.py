"""The report, in a real browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import dsmcore
from dsmcore_builtin.queries.sharing.webpage.quotes import closest_occurrences, pieces

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def opened(browser):
    """Opens a report, and fails on any script error, dialog or request for something else."""
    page, trouble = browser.new_page(offline=True), []
    for event in "pageerror", "dialog", "console":
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def open_(path):
        page.goto(Path(path).absolute().as_uri())
        page.wait_for_selector("#neighbours li")
        return page

    yield open_
    page.close()
    assert trouble == []


def search(page, word):
    page.fill("#query", word)
    page.keyboard.press("Enter")


def test_it_shows_the_models_facts_and_evidence(dsm, toy, opened):
    Path("pairs.txt").write_text("dog cat 9\ndog saw 1\naxe saw 8\n")
    assert dsm("report", "plain", "--evaluate", "similarity", "pairs.txt").exit_code == 0
    page, model = opened("plain.html"), dsmcore.load("plain")
    for part, text in {"holds": "19 of the model's 19", "provenance": model.id, "recipe": "ppmi"}.items():
        assert text in page.inner_text(f"#{part}")
    assert "540" in page.inner_text("#corpus")
    assert "spearman" in page.inner_text("#evaluations")

    search(page, "DOG")
    neighbours = model.neighbours("dog")
    assert page.locator("#neighbours bdi").all_inner_texts() == neighbours.column("term")
    assert page.locator("#neighbours .score").all_inner_texts() == [f"{s:.3f}" for _, s in neighbours]
    page.locator("#neighbours .why").nth(1).click()
    a, b = model["dog"], model[other := neighbours[1][0]]
    shares = a * b / (a @ a * (b @ b)) ** 0.5
    first = page.locator("#shared tr").first
    feature, share, counts = first.locator("td").all_inner_texts()[:3]
    assert share == f"{shares[model.space.features.index(feature)]:.4f}"
    assert counts == f"{model.kwic('dog', feature).total} / {model.kwic(other, feature).total}"
    assert first.locator("b").all_inner_texts() == ["dog", other]
    assert first.locator("mark").all_inner_texts() == [feature, feature]


def test_words_stay_text(toy, topics, opened):
    page = opened(toy.report().file)
    for word in topics["odd"]:
        search(page, word)
        assert page.inner_text("#word") == word
        assert set(page.locator("#neighbours bdi").all_inner_texts()[:6]) == set(topics["odd"]) - {word}
    search(page, "<img>")
    assert "“<img>” is not among this report's 19 words" in page.inner_text("#matches")
    assert page.locator("img").count() == 0


def test_the_map_zooms_and_names_the_word_under_the_pointer(toy, opened):
    page = opened(toy.report(limit=3, word=["$x$"]).file)
    assert "3 of the model's 19" in page.inner_text("#holds")
    box = page.locator("#map").bounding_box()
    picture = "document.getElementById('map').toDataURL()"
    named = set()
    for step in range(46):  # The outermost words lie along the margins.
        page.mouse.move(box["x"] + 0.05 * box["width"], box["y"] + (0.05 + step / 50) * box["height"])
        named |= set(page.locator("#hover:visible b").all_inner_texts())
        if named:
            break
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#word")).to_have_text(named.pop())
    whole = page.evaluate(picture)
    page.mouse.wheel(0, -400)
    page.click("#zoom-in")
    assert page.evaluate(picture) != whole
    page.click("#zoom-all")
    assert page.evaluate(picture) == whole


def test_a_line_is_the_closest_counted_occurrence_as_written(tmp_path):
    (tmp_path / "a.txt").write_text("Dogs often bite. Cats, too.")
    (tmp_path / "b.txt").write_text("Two DOGS bite, really.")
    spec = {"tokenizer": {"type": "words", "lowercase": True}, "context": {"type": "surface", "window": 2}}
    model = dsmcore.build(spec, [tmp_path / "a.txt", tmp_path / "b.txt"])
    (cells, targets, features) = closest_occurrences(model, [("dogs", "too"), ("dogs", "bite")]).tolist()
    assert cells == [1]
    assert list(pieces(model.corpus, 1, *targets, *features))[:4] == ["pTwo ", "wDOGS", "p ", "fbite"]


def test_lines_give_way_to_the_limit_of_size(toy, opened, monkeypatch):
    limit = toy.report().bytes - 500
    monkeypatch.setattr("dsmcore_builtin.queries.sharing.webpage.page.MOST_BYTES", limit)
    with pytest.warns(dsmcore.DsmWarning, match="the report keeps"):
        file = Path(toy.report(output="small.html").file)
    written = file.read_bytes()
    assert len(written) < limit
    assert "19 of the model's 19" in opened(file).inner_text("#holds")
    monkeypatch.setattr("dsmcore_builtin.queries.sharing.webpage.page.MOST_BYTES", 1000)
    with pytest.raises(dsmcore.DsmError, match="would exceed"):
        toy.report(output=file)
    assert file.read_bytes() == written


def test_imported_vectors_have_neighbours_and_say_why_no_more(dsm, tmp_path, opened):
    (tmp_path / "v.txt").write_text("3 2\na 1 0\nb 1 0.5\nc 0 1\n")
    dsm("import", tmp_path / "v.txt", "--name", "v")
    page = opened(dsmcore.load("v").report(output=tmp_path / "v.html").file)
    assert page.locator("#neighbours bdi").all_inner_texts() == ["b", "c"]
    assert "imported vectors" in page.inner_text("#evidence")
