"""Contexts on real treebanks, through the command line, against the files read with `split`."""

from collections import Counter

import pytest

import dsmcore
from support.worlds import cells


def sentences(path):
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        yield {row[0]: row for row in rows if row[0].isdigit()}


@pytest.fixture
def counted(dsm, tmp_path):
    def count(path, context):
        spec = tmp_path / "trees.yaml"
        spec.write_text(f"corpus: {{format: conllu}}\nterm: lemma\ncontext: {context}\n")
        result = dsm("build", spec, path)
        assert result.exit_code == 0, result.stderr
        return cells(dsmcore.load("trees").counts)

    return count


@pytest.mark.parametrize("name", ["en_ewt-ud-test", "de_gsd-ud-test", "zh_gsd-ud-test"])
def test_subjects_and_objects_equal_an_independent_count(counted, data, name):
    path, expected = data / "conllu" / f"{name}.conllu", Counter()
    for rows in sentences(path):
        for row in rows.values():
            if row[7].split(":")[0] in ("nsubj", "obj"):
                word, head = (each[1] if each[2] == "_" else each[2] for each in (row, rows[row[6]]))
                expected.update([(word, f"{head}-{row[7]}"), (head, f"{word}-has-{row[7]}")])
    assert len(expected) > 2000
    assert counted(path, "{type: syntactic, structured: true, relations: [nsubj, obj]}") == expected


def test_a_pattern_over_tags_equals_an_independent_count(counted, data):
    path, expected = data / "conllu/en_pud-ud-test.conllu", Counter()
    for rows in sentences(path):
        tokens = list(rows.values())
        for x, between, y in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if x[3] == y[3] == "NOUN" and between[2] in ("and", "or"):
                expected[f"{x[2]} {y[2]}", "both"] += 1
    pattern = "X[pos=NOUN] [lemma=and|or] Y[pos=NOUN]"
    assert len(expected) > 50
    assert counted(path, f"{{type: pattern, targets: pairs, patterns: {{both: '{pattern}'}}}}") == expected


def test_the_hearst_set_uses_a_treebanks_tags(counted, data):
    found = {}
    for path in sorted((data / "conllu").glob("en_*")):
        found |= counted(path, "{type: pattern, targets: pairs}")
    assert {("wheat product", "such-as"), ("scientist professional", "and-other")} <= found.keys()
