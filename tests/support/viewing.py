"""A corpus as plain lists, and small annotated files."""

from itertools import pairwise


def labels(corpus, layer="form"):
    chosen = corpus.terms if layer == "term" else corpus.layers[layer]
    return [chosen.labels[i] for i in chosen.ids]


def terms(corpus):
    return list(filter(None, labels(corpus, "term")))


def units(corpus, unit):
    forms = labels(corpus)
    return [" ".join(forms[start:stop]) for start, stop in pairwise(corpus.offsets[unit])]


def whole(corpus):
    """Everything that a corpus holds."""
    return {
        "layers": {name: labels(corpus, name) for name in corpus.layers},
        "units": {unit: marks.tolist() for unit, marks in corpus.offsets.items()},
        "heads": None if corpus.heads is None else corpus.heads.tolist(),
        "text": corpus.text(0, len(corpus)),
        "documents": list(corpus.documents),
        "metadata": dict(corpus.metadata),
    }


def cells(counts):
    matrix = counts.matrix.tocoo()
    return {
        (counts.terms[row], counts.features[column]): count
        for row, column, count in zip(*(part.tolist() for part in (*matrix.coords, matrix.data)), strict=True)
    }


def totals(axis):
    return dict(zip(axis.labels, axis.totals.tolist(), strict=True))


TREEBANK = """\
# newdoc id = first
# meta::genre = news
# speaker = Ann
# text = Dogs don't light fires.
1 Dogs dog NOUN NNS Number=Plur 4 nsubj _ Sense=dog.1
2-3 don't _ _ _ _ _ _ _ _
2 do do AUX VBP _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 light light VERB VB _ 0 root _ _
4.1 light light VERB VB _ _ _ 4:conj _
5 fires fire NOUN NNS Number=Plur 4 obj _ SpaceAfter=No|Sense=fire.2
6 . . PUNCT . _ 4 punct _ _

# newpar
# speaker = Bob
1 New New PROPN NNP _ 2 compound _ _
2 York York PROPN NNP _ 3 nsubj _ _
3 sleeps _ VERB VBZ _ 0 root _ _

# newdoc id = second
# meta::genre = blog
# speaker = Bob
1 The the DET DT _ 2 det _ _
2 lights light NOUN NNS Number=Plur 3 nsubj _ _
3 shine shine VERB VBP _ 0 root _ _

"""
TREEBANK = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in TREEBANK.splitlines(True))

SAVED = {
    "with a mark": lambda text: "\ufeff" + text,
    "on Windows": lambda text: text.replace("\n", "\r\n"),
    "on an old Mac": lambda text: text.replace("\n", "\r"),
    "with no last line end": str.rstrip,
    "with empty lines": lambda text: "\n" + text.replace("\n", "\n \n"),
}
