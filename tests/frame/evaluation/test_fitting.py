"""A header is never an item, and a file goes only to a task that it fits."""

import re

import pytest

from dsmcore import DsmError
from dsmcore.evaluation.item_set import ItemSet
from dsmcore.spec.stages import make_stage

ROWS = {
    "similarity": [f"a{n},b{n},{n / 4}" for n in range(12)],
    "choice": [f"a{n},b{n},c{n}" for n in range(12)],
    "categories": [f"a{n},{('pet', 'tree')[n % 2]}" for n in range(12)],
    "priming": [f"a{n},b{n}" for n in range(12)],
    "analogy": [f"a{n},b{n},a{m},b{m}" for n in range(4) for m in range(4) if n != m],
    "relations": [f"a{n // 4},b{n},{('coord', 'random')[n % 2]}" for n in range(12)],
    "classify": [f"this is the text a{n},{('up', 'down')[n % 2]}" for n in range(12)],
}


def items(task, path, **parameters):
    return ItemSet.of(make_stage("task", {"type": task, **parameters}), path).items


@pytest.mark.parametrize(
    ("task", "header"),
    [
        ("similarity", "left,right,judgement"),
        ("similarity", "0,1,2"),
        ("choice", "Item,Synonym,Foil"),
        ("choice", "V1,V2,V3"),
        ("categories", "name,group"),
        ("categories", "sana,luokka"),
        ("priming", "first,second"),
        ("priming", "Word 1,Word 2"),
        ("analogy", "term_a,term_b,term_c,term_d"),
        ("relations", "head,tail,link"),
        ("classify", "utterance,party"),
    ],
)
def test_a_header_is_no_item(file_of, task, header):
    assert len(items(task, file_of("\n".join(ROWS[task])))) == 12
    assert len(items(task, file_of("\n".join([header, *ROWS[task]])))) == 12


def test_six_words_in_two_classes(file_of):
    path = file_of("name,group\ncat,pet\ndog,pet\nrat,pet\noak,tree\nelm,tree\nash,tree\n")
    assert [item.classes["group"] for item in items("categories", path)] == ["pet"] * 3 + ["tree"] * 3


def test_a_header_above_sections_is_no_question(file_of):
    assert len(items("analogy", file_of("a b c d\n: family\nman king woman queen\n"))) == 1


@pytest.mark.parametrize("meant", ROWS)
def test_a_file_is_refused_with_the_name_of_its_task(file_of, meant):
    path = file_of("\n".join(ROWS[meant]))
    alike = {("relations", "categories")}  # Its related words could be members of two kinds of class.
    for task in (task for task in ROWS if task != meant and (meant, task) not in alike):
        with pytest.raises(DsmError, match=f"fits the task [^.]*'{meant}'[^.]*, not '{task}'"):
            items(task, path)


def test_the_advice_works(file_of):
    with pytest.raises(DsmError) as refusal:
        items("priming", file_of("\n".join(ROWS["similarity"])))
    header = re.search(r"in a header: (.*)\.", str(refusal.value))[1]
    assert len(items("priming", file_of("\n".join([f"{header}, RT", *ROWS["similarity"]])))) == 12
    assert len(items("priming", file_of("\n".join(ROWS["similarity"])), times=["3"])) == 12


def test_published_ratings_are_no_classes(data):
    with pytest.raises(DsmError, match="fits the task 'similarity', not 'categories'"):
        items("categories", data / "eval/similarity/EN-WS-353-ALL.txt")
