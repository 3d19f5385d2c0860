"""Small corpora for the learners."""

import numpy as np

import dsmcore


def learned(sentences, learner, **spec):
    return dsmcore.build(
        {"learner": learner, **spec}, [s.split() if isinstance(s, str) else s for s in sentences]
    )


def zipfian(sentences, words=12, seed=0, longest=9):
    random, weights = np.random.default_rng(seed), 1 / np.arange(1, words + 1)
    lengths = random.integers(1, longest + 1, sentences)
    return [[f"w{n}" for n in random.choice(words, size, p=weights / weights.sum())] for size in lengths]


CLASSES = {
    "determiner": ["the", "a", "every"],
    "noun": ["dog", "cat", "bird", "horse"],
    "verb": ["sees", "bites", "chases"],
    "name": ["ann", "bob", "eve"],
}


def grammatical(sentences=400):
    """Each sentence is a determiner, a noun, a verb and a name."""
    random = np.random.default_rng(1)
    return [[str(random.choice(words)) for words in CLASSES.values()] for _ in range(sentences)]
