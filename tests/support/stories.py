"""A small parsed corpus, held as plain lists for the loops that check the queries.

A document is shorter than a concordance line, so a line's left side tells exactly which token it shows.
"""

import random
from typing import NamedTuple

import dsmcore

NOUNS = {"Dogs": "dog", "dogs": "dog", "cats": "cat", "animals": "animal", "men": "man", "fish": "fish"}
VERBS = {"bite": "bite", "bit": "bite", "chase": "chase", "eat": "eat"}


class Token(NamedTuple):
    document: str
    sentence: int
    at: int
    form: str
    lemma: str
    pos: str
    head: int | None
    relation: str


def _sentence(chance):
    a, b = ((form, NOUNS[form], "NOUN") for form in chance.choices(list(NOUNS), k=2))
    verb = (form := chance.choice(list(VERBS))), VERBS[form], "VERB"
    if chance.random() < 0.35:
        such_as = ("such", "such", "ADJ", 3, "case"), ("as", "as", "ADP", 1, "fixed")
        return [(*a, None, "root"), *such_as, (*b, 0, "nmod"), (".", ".", "PUNCT", 0, "punct")]
    big = "big", "big", "ADJ", 3, "amod"
    return [(*a, 1, "nsubj"), (*verb, None, "root"), big, (*b, 1, "obj"), (".", ".", "PUNCT", 1, "punct")]


def _tokens():
    chance = random.Random(0)
    for document in range(9):
        for sentence in range(1 + document % 3):
            start = 5 * sentence
            for at, (*word, head, relation) in enumerate(_sentence(chance), start):
                above = None if head is None else head + start
                yield Token(f"d{document}", sentence, at, *word, above, relation)


TOKENS = list(_tokens())
WORDS = [token for token in TOKENS if token.pos != "PUNCT"]


def build(folder, **spec):
    rows = []
    for token in TOKENS:
        rows += [f"# newdoc id = {token.document}"] * (token.at == 0)
        head = 0 if token.head is None else token.head % 5 + 1
        cells = token.at % 5 + 1, token.form, token.lemma, token.pos, "_", "_", head, token.relation, "_", "_"
        rows.append("\t".join(map(str, cells)))
        rows += [""] * (token.at % 5 == 4)
    (path := folder / "stories.conllu").write_text("\n".join(rows) + "\n", "utf-8")
    spec = {"corpus": {"format": "conllu", "paths": [str(path)]}, "term": "lemma", **spec}
    return dsmcore.build(spec, name="stories", store=folder / "store")


def from_texts(folder, texts, **spec):
    """A model named `texts`, with a file for each text."""
    (folder / "texts").mkdir()
    for name, text in texts.items():
        (folder / "texts" / name).write_text(text, "utf-8")
    spec = {"tokenizer": {"type": "words", "lowercase": True}, "context": "surface", **spec}
    return dsmcore.build(spec, folder / "texts", name="texts", store=folder / "store")


def marked(line):
    return line.mark and (line.left + line.word + line.right)[slice(*line.mark)]
