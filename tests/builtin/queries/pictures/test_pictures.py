import json
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

import dsmcore
from dsmcore.io.figures.picture import drawing
from dsmcore_builtin.queries.pictures.labels import place_labels
from dsmcore_builtin.queries.pictures.projection import mds


def points(picture):
    return np.array([row[2:] for row in picture.table])


def drawn(picture):
    """The strings that the SVG holds whole. A formula would be cut into letters."""
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        picture.save("drawn.svg")
    return {element.text for element in ElementTree.parse("drawn.svg").iter()}


@pytest.mark.parametrize("name", ["map", "dendrogram", "graph", "heatmap"])
def test_words_and_classes_are_drawn_literally(toy, topics, name):
    classes = dict.fromkeys(topics["odd"], "_$y$") | {"dog": "$$"}
    picture = getattr(toy, f"plot_{name}")(classes, around=0, title="$t$")
    assert {*classes, "_$y$", "$t$"} <= drawn(picture)


@pytest.mark.parametrize(("method", "fewest"), [("mds", 2), ("pca", 2), ("t-sne", 4)])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_few_words(toys, topics, method, fewest, count):
    words = topics["animal"][:count]
    if count < fewest:
        with pytest.raises(dsmcore.DsmError, match=f"at least {fewest} words"):
            toys["plain"].plot_map(words, method=method)
    else:
        assert pdist(points(toys["plain"].plot_map(words, method=method))).min() > 0


def test_pca_is_scikit_learns(toy):
    expected = PCA(2).fit_transform(toy.vectors.astype(float))
    found = points(toy.plot_map(toy.terms, method="pca", metric="euclidean"))
    assert pdist(found) == pytest.approx(pdist(expected), abs=1e-5)


def test_mds_recovers_a_plane():
    distances = pdist(np.random.default_rng(0).normal(size=(12, 2)))
    found, stress = mds(squareform(distances))
    assert pdist(found) == pytest.approx(distances, abs=1e-3)
    assert stress < 1e-3


def test_what_is_drawn_is_the_models(toy):
    words = ["dog", "saw", "cat", "axe"]
    tree = linkage([toy[word] for word in words], "average", "cosine")
    assert toy.plot_dendrogram(words).table.column("distance") == pytest.approx(tree[:, 2], abs=1e-6)
    for a, b, similarity in toy.plot_heatmap(words).table:
        assert similarity == pytest.approx(toy.similarity(a, b))
    expected = [[toy.counts[word, "pig"], toy.counts[word, "nail"]] for word in words]
    assert points(toy.plot_features("pig", "nail", words, counts=True)).tolist() == expected
    assert points(toy.plot_dimensions(3, 1, words)).tolist() == [toy[word][[2, 0]].tolist() for word in words]
    values = np.linalg.svd(toy.scaled.matrix.toarray(), compute_uv=False)[:6]
    assert toy.plot_singular_values().table.column("singular value") == pytest.approx(values, rel=1e-4)


def test_crowded_labels_keep_apart():
    spots, words = np.random.default_rng(0).normal(size=(90, 2)), [f"word{i}" for i in range(90)]
    spots[:6] = 0
    with drawing(9, 6) as picture:
        axes = picture.add_subplot()
        axes.scatter(*spots.T)
        axes.margins(0.1)
        place_labels(axes, spots, words, ["black"] * 90)
    picture.draw_without_rendering()
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) == 90
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert not any(box.count_contains(axes.transData.transform(spots)) for box in boxes)


def test_letters_without_a_font_give_one_warning(tmp_path, recwarn):
    words = ["猫", "ねこ", "고양이", "\U0010fffd"]  # No font has the last.
    model = dsmcore.build({}, [words * 2])
    model.plot_map(words).save(tmp_path / "map.png")
    assert ["--font" in str(each.message) for each in recwarn if issubclass(each.category, UserWarning)] == [
        True
    ]


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_formats(dsm, toy, suffix, start):
    result = dsm("plot", "map", "reduced", "dog", "--around", 3, "-o", f"m.{suffix}", "--json")
    assert Path(f"m.{suffix}").read_bytes().startswith(start)
    assert [row["term"] for row in json.loads(result.stdout)] == [
        "dog",
        *toy.neighbours("dog", 3).column("term"),
    ]


def test_graphml(dsm, toy):
    dsm("plot", "graph", "reduced", "</script>", "--around", 6, "-o", "g.graphml")
    graph = ElementTree.parse("g.graphml")
    names = {node.get("id"): node[0].text for node in graph.findall(".//{*}node")}
    edges = {
        (names[e.get("source")], names[e.get("target")]): float(e[0].text)
        for e in graph.findall(".//{*}edge")
    }
    for term, score in toy.neighbours("</script>", 6):
        assert edges["</script>", term] == pytest.approx(score)


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("dog\nice cream\ncat\n\nsaw\n", ["", "", ""]),
        ("word,class\ndog,pet\nowl,bird\ncat,pet\nsaw,tool\n", ["pet", "pet", "tool"]),
        ("\ufeffClass;Word\r\npet;Dog\r\nbird;owl\r\npet;cat_N\r\ntool;saw\r\n", ["pet", "pet", "tool"]),
    ],
)
def test_word_lists(toy, text, classes):
    Path("words.txt").write_bytes(text.encode())
    with pytest.warns(dsmcore.DsmWarning, match="3 of the 4 words"):
        table = toy.plot_map(file="words.txt").table
    assert [row[:2] for row in table] == list(zip(["dog", "cat", "saw"], classes, strict=True))


def test_ratings(toy):
    Path("pairs.txt").write_text("dog cat 9\ndog saw 1\naxe saw 8\n$x$ $$ 0.5\nowl dog 3\n")
    picture = toy.plot_ratings("pairs.txt")
    assert "$x$ – $$" in drawn(picture)
    worst = max(picture.table, key=lambda row: abs(row[-1]))
    assert [text.get_text() for text in toy.plot_ratings("pairs.txt", labels=1).axes[0].texts] == [
        f"{worst[0]} – {worst[1]}"
    ]
    spots = np.vstack([each.get_offsets() for each in picture.axes[0].collections])
    assert dict(spots.tolist())[9] == pytest.approx(toy.similarity("dog", "cat"))


def test_a_sweeps_effects(dsm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = list("abcdefghijklmnop")
    Path("text.txt").write_text(" ".join(np.random.default_rng(0).choice(words, 600)))
    Path("pairs.txt").write_text("".join(f"{a} {b} {i}\n" for i, (a, b) in enumerate(combinations(words, 2))))
    Path("s.yaml").write_text("sweep: {context.window: [1, 2], metric: [cosine, manhattan]}")
    printed = dsm("sweep", "s.yaml", "text.txt", "--evaluate", "similarity", "pairs.txt", "--json").stdout
    Path("s.json").write_text(printed)
    shown = json.loads(dsm("plot", "sweep", "s.json", "--json").stdout)
    assert [row["held_out"] for row in shown] == [row["held_out"] for row in json.loads(printed)["effects"]]
    assert "not the result of a sweep" in dsm("plot", "sweep", "s.yaml").stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("map reduced dog cat -o m.graphml", ".png, .svg, .pdf, .csv, .tsv."),
        ("map reduced dog cat -o nowhere/m.png", "Cannot write"),
        ("map reduced dog cat --font Nonesuch", "no font 'Nonesuch'"),
        ("map reduced", "at least 2 words"),
        ("features reduced pig naill dog", "Did you mean 'nail'"),
        ("dimensions reduced 1 7 dog", "1 to 6"),
        ("dimensions plain 1 2 dog", "plot features"),
        ("singular-values plain", "singular values"),
    ],
)
def test_mistakes_leave_no_file(dsm, toy, line, message):
    result = dsm("plot", *line.split())
    assert (result.exit_code, list(Path().iterdir())) == (1, [])
    assert message in result.stderr


def test_the_chart_of_two_stemmed_models_keeps_each_stem_on_its_own_row():
    # The stem of `animalic` is `animal`, which as a typed word means `anim`.
    first = ["wild dog barks", "wild animalic barks", "tame animal sleeps", "tame dog barks"]
    texts = first, [*first, "old animal eats", "tame animalic barks"]
    models = [dsmcore.build({"term": "stem"}, texts=own) for own in texts]
    drawn = {term: scores for term, *scores in models[0].plot_change(models[1], "dog", n=20).table}
    for stem, word in ("anim", "animal"), ("animal", "animalic"):
        assert drawn[stem] == pytest.approx([dict(model.neighbours("dog", 20))[stem] for model in models])
        assert drawn[stem][0] == pytest.approx(models[0].similarity("dog", word))
    assert not np.isclose(drawn["anim"], drawn["animal"]).any()
