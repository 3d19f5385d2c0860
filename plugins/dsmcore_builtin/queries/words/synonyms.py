"""Questions for the `choice` task, generated from WordNet."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from dsmcore import Model, Table
from dsmcore.errors import DsmError
from dsmcore_builtin.queries.options import at_least
from dsmcore_builtin.queries.outputs import check_output, written
from dsmcore_builtin.shared import wordnet

_DISTRACTORS, _NEAR_IN_RANK = 3, 200


def synonym_questions(
    model: Model,
    *,
    n: Annotated[int, "How many questions."] = 80,
    seed: Annotated[int, "Decides the words."] = 0,
    output: Annotated[Path | None, "Write them to this CSV file, for `dsm evaluate MODEL choice`."] = None,
) -> Table:
    """Generate synonym questions about a model's words from WordNet. No person has checked them.

    The target and the answer share their first sense. The distractors have the same part of speech,
    are about as common as the answer, and have no relation to the target.
    """
    at_least(1, n=n)
    check_output(output)
    source = f"generated from WordNet with seed {seed}"
    rows = [(*question, source) for question in islice(_questions(model, random.Random(seed)), n)]
    if not rows:
        advice = "Use a larger vocabulary."
        raise DsmError(f"{model.name!r} has too few English synonyms for a question. {advice}")
    columns = "target", "answer", *(f"distract{number + 1}" for number in range(_DISTRACTORS)), "generated"
    notes = [f"The vocabulary has synonyms for only {len(rows):,} questions."] * (len(rows) < n)
    return written(Table(columns, rows, "Generated questions", notes), output)


def _questions(model: Model, chance: random.Random) -> Iterator[tuple[str, ...]]:
    senses = {word: wordnet.senses_of(word) for word in model.terms if word.isalpha()}
    # A word that its sense does not list as it stands is a name or an inflection.
    first = {word: own[0] for word, own in senses.items() if own and word in own[0].lemma_names()}
    kinds = {word: wordnet.PARTS_OF_SPEECH[sense.pos()] for word, sense in first.items()}
    words, used = list(first), set()
    for target in chance.sample(words, len(words)):
        sense = first[target]
        synonyms = (word for word in sense.lemma_names() if word in first and first[word] == sense)
        answers = [word for word in synonyms if word[:3] != target[:3]]
        if not answers or sense in used:
            continue
        used.add(sense)
        rank = words.index(answer := chance.choice(answers))
        near = words[max(0, rank - _NEAR_IN_RANK) : rank + _NEAR_IN_RANK]
        alike = (word for word in chance.sample(near, len(near)) if kinds[word] == kinds[target])
        unrelated = (word for word in alike if wordnet.relation(target, word) == "none")
        if len(distractors := list(islice(unrelated, _DISTRACTORS))) == _DISTRACTORS:
            yield target, answer, *distractors
