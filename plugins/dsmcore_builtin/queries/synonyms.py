"""Questions for the `choice` task, generated from WordNet."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from dsmcore.errors import DsmError
from dsmcore.model import Model
from dsmcore.outputs import drafted
from dsmcore.results import Table
from dsmcore_builtin.evidence.limits import at_least
from dsmcore_builtin.outside import wordnet

_DISTRACTORS, _NEAR_IN_RANK = 3, 200


def synonym_questions(
    model: Model,
    *,
    n: Annotated[int, "How many questions."] = 80,
    seed: Annotated[int, "Decides the words."] = 0,
    output: Annotated[Path | None, "Write them to this CSV file, for `dsm evaluate MODEL choice`."] = None,
) -> Table:
    """Generate synonym questions about a model's words from WordNet. No person has checked them.

    The target and the answer share their first sense. The distractors are of the same part of speech, about as
    common as the answer, and have no relation to the target.
    """
    at_least(1, n=n)
    source = f"generated from WordNet with seed {seed}"
    rows = [(*question, source) for question in islice(_questions(model, random.Random(seed)), n)]
    if not rows:
        raise DsmError(
            f"{model.name!r} has too few English synonyms for a question. Use a larger vocabulary."
        )
    columns = "target", "answer", *(f"distract{number + 1}" for number in range(_DISTRACTORS)), "generated"
    notes = [f"The vocabulary has synonyms for only {len(rows):,} questions."] * (len(rows) < n)
    table = Table(columns, rows, "Generated questions", notes)
    if output:
        with drafted(output) as draft:
            draft.write_text(table.to_csv(), "utf-8", newline="")
    return table


def _questions(model: Model, chance: random.Random) -> Iterator[tuple[str, ...]]:
    first = {
        word: senses[0] for word in model.terms if word.isalpha() and (senses := wordnet.senses_of(word))
    }
    first = {
        word: sense for word, sense in first.items() if word in sense.lemma_names()
    }  # No names, no plurals.
    words, used = list(first), set()
    for target in chance.sample(words, len(words)):
        sense = first[target]
        answers = [
            word for word in sense.lemma_names() if first.get(word) == sense and word[:3] != target[:3]
        ]
        if not answers or sense in used:
            continue
        used.add(sense)
        rank = words.index(answer := chance.choice(answers))
        near = words[max(0, rank - _NEAR_IN_RANK) : rank + _NEAR_IN_RANK]
        kind = wordnet.PARTS_OF_SPEECH[sense.pos()]
        alike = (
            word
            for word in chance.sample(near, len(near))
            if wordnet.PARTS_OF_SPEECH[first[word].pos()] == kind
        )
        unrelated = list(
            islice((word for word in alike if wordnet.relation(target, word) == "none"), _DISTRACTORS)
        )
        if len(unrelated) == _DISTRACTORS:
            yield target, answer, *unrelated
