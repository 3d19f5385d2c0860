"""Published files load as they are, give the published figures, and can be fetched by name."""

import csv
import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from scipy.stats.contingency import crosstab

from dsmcore import DsmError, evaluate
from dsmcore.interop.vector_files import import_vectors
from dsmcore.registry.plugins import registry
from dsmcore.spec.stages import make_stage
from dsmcore.stages.task import Dataset
from dsmcore_builtin.stages.tasks.similarity import Similarity

FILES = {
    "eval/similarity/EN-MC-30.txt": (30, "car", "automobile", 3.92),
    "eval/similarity/EN-MEN-TR-3k.txt": (3000, "sun", "sunlight", 50),
    "eval/similarity/EN-MTurk-287.txt": (287, "episcopal", "russia", 2.75),
    "eval/similarity/EN-RG-65.txt": (65, "gem", "jewel", 3.94),
    "eval/similarity/EN-SIMLEX-999.txt": (999, "old", "new", 1.58),
    "eval/similarity/EN-WS-353-ALL.txt": (353, "love", "sex", 6.77),
    "eval/similarity/EN-WS-353-REL.txt": (252, "computer", "keyboard", 7.62),
    "eval/similarity/EN-WS-353-SIM.txt": (203, "tiger", "cat", 7.35),
    "eval/similarity/men-with-pos.csv": (3000, "sun-n", "sunlight-n", 50),
    "eval/similarity/simlex-german.txt": (999, "alt", "neu", 0.076923077),
    "eval/similarity/simlex-russian.txt": (999, "старый", "новый", 0),
    "eval/similarity/wordsim353-german.txt": (350, "Liebe", "Sex", 8.46),
    "eval/categories/ap.csv": (402, "acne", {"category": "illness"}),
    "eval/categories/battig.csv": (5231, "diamond", {"category": "precious stone"}),
    "eval/categories/bless.csv": (200, "carp", {"category": "water_animal"}),
    "eval/analogy/google-analogies.csv": (
        19544,
        "capital-common-countries",
        "Athens",
        "Greece",
        "Baghdad",
        "Iraq",
    ),
    "eval/analogy/msr.csv": (8000, "JJ_JJR", "good", "better", "rough", "rougher"),
    "eval/relations/bless.csv": (26553, "shirt", "re-join", "?"),
    "eval/priming/spp-related.csv": (1661, "disown", "abandon"),
    "eval/priming/spp-unrelated.csv": (1661, "provision", "abandon", "all"),
    "wordspace/RG65.tsv": (65, "cord_N", "smile_N", 0.02),
    "wordspace/ESSLLI08_Nouns.tsv": (
        44,
        "chicken_N",
        {"class": "bird", "class2": "animal", "class3": "natural"},
    ),
}
TASKS = {"wordspace/RG65.tsv": "similarity", "wordspace/ESSLLI08_Nouns.tsv": "categories"}


@pytest.mark.parametrize("name", FILES)
def test_every_file_loads_as_it_is(data, name):
    count, *first = FILES[name]
    items = make_stage("task", TASKS.get(name) or name.split("/")[1]).read(data / name)
    assert (len(items), *items[0][: len(first)]) == (count, *first)


@pytest.fixture(scope="module")
def wordspace(data, tmp_path_factory):
    return import_vectors(data / "wordspace/DSM_Vectors.tsv.xz", store=tmp_path_factory.mktemp("vectors"))


def test_rg65_on_wordspaces_vectors(wordspace, data):
    result = evaluate(wordspace, "similarity", data / "wordspace/RG65.tsv", metric="angle")
    assert (result.spearman, result.pearson, result.used) == pytest.approx((0.68709, 0.69842, 65), abs=1e-5)
    assert evaluate(wordspace, "similarity", data / "eval/similarity/EN-RG-65.txt").used == 65


def test_esslli_has_three_levels(wordspace, data):
    result = evaluate(wordspace, "categories", data / "wordspace/ESSLLI08_Nouns.tsv", items=True)
    assert (result.levels.column("classes"), result.used) == ([6, 3, 2], 44)
    table = crosstab(result.item_scores.column("cluster"), result.item_scores.column("class")).count
    assert result.purity == table.max(axis=1).sum() / 44 > 0.6


@pytest.mark.parametrize("name", ["EN-WS-353-ALL.txt", "EN-SIMLEX-999.txt"])
def test_gensim_agrees_on_real_ratings(gensim, demo, data, name):
    peer, path = gensim.models.KeyedVectors(demo.vectors.shape[1]), data / "eval/similarity" / name
    peer.add_vectors(list(demo.terms), demo.vectors)
    pearson, spearman, unknown = peer.evaluate_word_pairs(path)
    result = evaluate(demo, "similarity", path, resamples=0)
    assert (result.pearson, result.spearman) == pytest.approx((pearson[0], spearman[0]), abs=1e-5)
    assert 100 * (1 - result.coverage) == pytest.approx(unknown)


def test_related_primes_prime_and_unrelated_ones_do_not(demo, data):
    paths = data / "eval/priming/spp-related.csv", data / "eval/priming/spp-unrelated.csv"
    related, unrelated = evaluate(demo, "priming", *paths, resamples=0).results
    assert related.effect_size > 0.5 and abs(unrelated.effect_size) < 0.15
    assert "LDT 200ms RT" in related.reaction_times.column("times")


def test_names_are_pinned_as_in_the_manifest(data):
    with (data / "manifest.tsv").open(encoding="utf-8") as lines:
        rows = [row for row in csv.reader(lines, delimiter="\t") if row[0] in FILES and row[0] not in TASKS]
    wanted = {(row[0].split("/")[1], "/".join(row[1:4]), row[4]) for row in rows}
    tasks = {task: registry().stage("task", task).datasets.values() for task, _, _ in wanted}
    assert {(task, s.url.split("/", 3)[3], s.sha256) for task, sets in tasks.items() for s in sets} == wanted
    assert len(wanted) == len(FILES) - len(TASKS)


@pytest.fixture
def mirror(tmp_path, monkeypatch, ratings, file_of):
    """Serves the set `toy` on loopback, and lists the requests."""
    requests, digest = [], hashlib.sha256(file_of(ratings, "toy.txt").read_bytes()).hexdigest()

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("DSM_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        toy = Dataset("unreachable://publisher/toy.txt", digest, "Random numbers")
        monkeypatch.setattr(Similarity, "datasets", {"toy": toy})
        yield requests
        server.shutdown()


def test_a_named_set_is_fetched_once_and_credited(dsm, model, mirror, tmp_path):
    assert "Random numbers" in dsm("evaluate", "model", "similarity", "toy").stdout
    again = json.loads(dsm("evaluate", "model", "similarity", "Toy", "--json").stdout)
    assert again["spearman"] == evaluate(model, "similarity", tmp_path / "toy.txt").spearman
    assert "toy: Random numbers" in evaluate([model, model], "similarity", "toy").notes
    assert mirror == ["/toy.txt"]


def test_a_damaged_copy_is_fetched_again(model, mirror, tmp_path):
    evaluate(model, "similarity", "toy")
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_text("w1 w2 1\nw1 w3 2\n")
    assert (evaluate(model, "similarity", "toy").total, len(mirror)) == (80, 2)


def test_a_wrong_or_absent_download_is_explained(model, mirror, tmp_path):
    (tmp_path / "toy.txt").write_text("w1 w2 1\nw1 w3 2\n")
    with pytest.raises(DsmError, match="SHA-256 differs"):
        evaluate(model, "similarity", "toy")
    (tmp_path / "toy.txt").unlink()
    with pytest.raises(DsmError, match=r"Cannot download .*404"):
        evaluate(model, "similarity", "toy")
    with pytest.raises(DsmError, match="Did you mean 'toy'"):
        evaluate(model, "similarity", "toys")
    assert not list((tmp_path / "cache").iterdir())
