"""The search for the answers to analogies."""

import numpy as np

from dsmcore.toolkit import Array, kernel


@kernel
def best_answers(similarities: Array, questions: Array, own: Array, spellings: Array, signed: bool) -> Array:
    """The best column by 3CosAdd and by 3CosMul. A question is three rows, whose words cannot answer it.

    `own` numbers each row's spelling, and `spellings` each column's.
    """
    best = np.empty((len(questions), 2), np.int64)
    added, multiplied = np.empty((2, similarities.shape[1]), np.float32)
    shift, epsilon = np.float32(signed), np.float32(0.002 if signed else 0.001)  # The halving cancels out.
    for index, question in enumerate(questions):
        a, b, c = similarities[question[0]], similarities[question[1]], similarities[question[2]]
        for x in range(len(added)):
            added[x] = b[x] - a[x] + c[x]
            multiplied[x] = (b[x] + shift) * (c[x] + shift) / (a[x] + shift + epsilon)
        first, second, third = own[question[0]], own[question[1]], own[question[2]]
        for x in range(len(added)):
            if spellings[x] == first or spellings[x] == second or spellings[x] == third:
                added[x] = multiplied[x] = -np.inf
        best[index, 0], best[index, 1] = _sole_highest(added, spellings), _sole_highest(multiplied, spellings)
    return best


@kernel
def _sole_highest(scores: Array, spellings: Array) -> int:
    """-1 if two words tie. Two spellings of one word do not."""
    place, highest = -1, np.float32(-np.inf)
    for x in range(len(scores)):
        if scores[x] > highest:
            place, highest = x, scores[x]
        elif scores[x] == highest and place >= 0 and spellings[x] != spellings[place]:
            place = -1
    return place
