"""Word classes that a model induces, against the tags of a treebank."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from attrs import frozen

from dsmcore import Table
from dsmcore.errors import InputError
from dsmcore.stages import Lexicon, Outcome, Source, Task, param
from dsmcore.toolkit import Array, count_pairs, dense
from dsmcore_builtin.shared.clustering import branches, k_means
from dsmcore_builtin.stages.readers.conllu import Conllu

_CLUSTERED, _SHOWN = 5000, 8
_FEWEST_DOCUMENTS, _STRETCHES = 20, 50
_NOTE = (
    "Punctuation is left out. The interval holds for these classes: k-means finds others from another seed."
)
_COLUMNS = {"pos": "UPOS", "tag": "XPOS"}


class Token(NamedTuple):
    word: str
    tag: str
    unit: int
    """The number of its document, or of its stretch of sentences."""


@frozen
class Tags(Task[Token]):
    """Put a model's words into classes, and score those against the tags of a CoNLL-U file, by token.

    K-means clusters the model's 5,000 commonest words, weighted by frequency, and any other word joins the
    nearest centre. A `brown` model's own tree is cut instead. The file and the metric play no part in this.
    For the many-to-one accuracy, a class has the tag that it has most often in the *other* documents. In a
    file of fewer than 20 documents, 50 stretches of sentences stand in for them, in the interval too.
    Tokens with no letter or digit are left out. Under the rules `worst` and `zero`, a missing word is wrong,
    and for the V-measure all such words are one more class. The baseline `commonest_words` has as many
    classes: each of the commonest words has its own, and all others share the last.
    """

    name = "tags"
    measure = "many_to_one"
    fewest = 2
    # Each document helps to choose the tags that judge the others. See benchmarks/tags.py.
    inflation = 1.5

    classes: int = param(50, "How many classes. More of them score higher.", at_least=2, at_most=2000)
    column: Literal["pos", "tag"] = param("pos", "The universal tags (UPOS), or the treebank's own (XPOS).")
    seed: int = param(0, "Decides where k-means starts.", at_least=0, at_most=2**32 - 1)

    def read(self, path: Path) -> Sequence[Token]:
        corpus = Conllu(encoding=self.encoding).corpus(Source.of(path))
        if not corpus.has(self.column):
            raise InputError(path, None, f"there are no tags in the column {_COLUMNS[self.column]}.")
        forms, tags = corpus.layers["form"], corpus.layers[self.column]
        units, sentences = corpus.unit_ids("document"), corpus.unit_ids("sentence")
        if len(corpus.documents) < _FEWEST_DOCUMENTS:
            units = sentences.astype(np.int64) * _STRETCHES // (sentences[-1] + 1)
        kept = forms.where(_is_word) & tags.where(bool)
        columns = forms.labels.take(forms.ids[kept]), tags.labels.take(tags.ids[kept]), units[kept].tolist()
        return list(map(Token, *columns))

    def words(self, item: Token) -> Sequence[str]:
        return (item.word,)

    def group(self, item: Token) -> int:
        return item.unit

    def run(self, items: Sequence[Token], lexicon: Lexicon) -> Outcome:
        from sklearn.metrics import v_measure_score

        words, tags, units = zip(*items, strict=True)
        common, rows = _commonest_words(lexicon), lexicon.rows(words)
        placed, places = np.unique(np.r_[common, rows], return_inverse=True)
        class_of = np.full(len(placed), -1)
        class_of[placed >= 0] = self._classes(lexicon, common, placed[placed >= 0])
        of_common, classes = np.split(class_of[places], [len(common)])
        count = len(np.unique(class_of[placed >= 0]))
        guesses = np.where(rows >= 0, tags_from_other_units(classes, tags, units), "")
        rivals = {
            "commonest_tag": np.zeros_like(rows),
            "commonest_words": np.where(np.isin(rows, common[: count - 1]), rows, -1),
        }
        terms = lexicon.model.terms.take(common)
        figures = {
            "v_measure": v_measure_score(tags, classes),
            "classes": count,
            "word_classes": _class_table(np.array(terms, object), of_common, classes, np.array(tags)),
        }
        fewer = f"{lexicon.model.name!r} has only {count} classes. To compare it, add --set classes={count}."
        return Outcome(
            guesses == tags,
            lambda: _word_table(items, classes, guesses),
            figures,
            baselines={name: tags_from_other_units(own, tags, units) == tags for name, own in rivals.items()},
            notes=[_NOTE, *[fewer] * (1 < count < self.classes)],
        )

    def _classes(self, lexicon: Lexicon, common: Array, rows: Array) -> Array:
        """The class of each of `rows`, from 1. Only the `common` words decide what the classes are."""
        space = lexicon.model.space
        if {"paths", "classes"} <= set(space.parts):
            leaves = np.asarray(space.parts["classes"])[rows]
            return np.asarray(branches(list(space.parts["paths"]), self.classes)[leaves] + 1)
        counts = space.rows.commonness
        weights = 1 / (common + 1) if counts is None else counts[common]  # Zipf's law stands in for counts.
        nearest = k_means(lexicon.vectors(common), min(self.classes, len(common)), self.seed, weights)
        return nearest(lexicon.vectors(rows)) + 1


def tags_from_other_units(classes: Array, tags: Sequence[str], units: Sequence[int]) -> Array:
    """For each token, its class's commonest tag outside its own unit. A tie goes to the commoner tag."""
    names = {tag: number for number, (tag, _) in enumerate(Counter(tags).most_common())}
    gold, classes = np.array([names[tag] for tag in tags]), np.unique(classes, return_inverse=True)[1]
    count = int(classes.max()) + 1
    cells, cell_of = np.unique(np.multiply(units, count) + classes, return_inverse=True)
    overall = dense(count_pairs(classes, gold, None, (count, len(names))))
    own = dense(count_pairs(cell_of, gold, None, (len(cells), len(names))))
    best = (overall[cells % count] - own).argmax(axis=1)
    return np.asarray(np.take(list(names), best[cell_of]))


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _commonest_words(lexicon: Lexicon) -> Array:
    """The rows to cluster, commonest first."""
    rows = lexicon.matcher.commonest_first
    rows = rows[lexicon.scorer.comparable[rows]][:_CLUSTERED]
    return np.asarray(rows[list(map(_is_word, lexicon.model.terms.take(rows)))])


def _class_table(terms: Array, of_terms: Array, classes: Array, tags: Array) -> Table:
    rows = []
    for own in np.unique(classes[classes > 0]).tolist():
        found = Counter(tags[classes == own].tolist())
        [(tag, count)] = found.most_common(1)
        rows.append(
            (own, tag, count / found.total(), found.total(), terms[of_terms == own][:_SHOWN].tolist())
        )
    rows.sort(key=lambda row: (row[1], -row[3]))
    title = "Each class's commonest tag in the file, and commonest words in the model"
    return Table(("class", "tag", "share", "tokens", "words"), rows, title, decimals={"share": 2})


def _word_table(items: Sequence[Token], classes: Array, guesses: Array) -> Table:
    tokens = zip(items, classes.tolist(), guesses.tolist(), strict=True)
    kinds = Counter((t.word, t.tag, own if guess else None, guess or None) for t, own, guess in tokens)
    rows = [(*kind, count, kind[1] == kind[3]) for kind, count in kinds.most_common()]
    columns = "word", "tag", "class", "class_tag", "tokens", "correct"
    return Table(columns, sorted(rows, key=lambda row: row[-1]), "Words, worst first")
