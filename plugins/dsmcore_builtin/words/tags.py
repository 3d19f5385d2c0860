"""The four open word classes under their one-letter names."""

import re

# Universal Dependencies, Penn Treebank and its TreeTagger variant, STTS, and CLAWS 5.
_CLASSES = {
    "N": re.compile(r"NOUN|PROPN|NN.*|NP[S0]?|NE"),
    "V": re.compile(r"VERB|AUX|MD|V[ABDHMV].*"),
    "J": re.compile(r"ADJ.?|JJ.?|AJ."),
    "R": re.compile(r"ADV|RB.?|AV0"),
}


def short_tag(tag: str) -> str:
    """N, V, J or R for a noun, verb, adjective or adverb, and any other tag as it is."""
    return next((letter for letter, tags in _CLASSES.items() if tags.fullmatch(tag.upper())), tag)
