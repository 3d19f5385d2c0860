"""An extrinsic test: do the vectors help to label texts?"""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from attrs import frozen

from dsmcore import Model, Table
from dsmcore.errors import DsmError, InputError
from dsmcore.stages import Document, Estimate, Fit, Lexicon, Outcome, Shape, Task, param
from dsmcore.toolkit import (
    Array,
    CorpusFiles,
    ItemColumns,
    Matrix,
    csr,
    dense,
    find_sources,
    is_sparse,
    make_stage,
    numbered,
    offsets_of,
    one_blas_thread,
)
from dsmcore_builtin.shared.terms.texts import split_words

_TEXTS = "text", "sentence", "document", "content", "body", "review"
_LABELS = "label", "class", "category", "sentiment", "topic"
_SPARSE_FEATURES = 5000
_SHOWN_CHARACTERS = 60


class Labelled(NamedTuple):
    text: str
    label: str


@frozen
class Classify(Task[Labelled]):
    """The cross-validated accuracy of logistic regression on each text's mean unit word vector.

    The baseline is the same classifier on tf-idf weights of the words, in the same folds, and `p` is
    a paired test between the two. A sparse model lends its 5,000 heaviest features. The metric plays
    no part. A text is missing if none of its words is known: `worst` counts it wrong, and `zero` gives it
    a zero vector.
    """

    name = "classify"
    version = 2
    heading = "text, label"
    fewest = 4
    # Each text helps to train the classifiers that judge the others. See benchmarks/intervals.py.
    inflation = 1.5

    folds: int = param(5, "How many folds. Fewer are used if no label has this many texts.", at_least=2)
    text: str | None = param(None, "The column of texts, by name or number.")
    label: str | None = param(None, "The column of labels, by name or number.")
    seed: int = param(0, "Decides the folds.", at_least=0, at_most=2**32 - 1)

    def read(self, path: Path) -> Sequence[Labelled]:
        if path.is_dir():
            files = CorpusFiles(make_stage("reader", {"encoding": self.encoding}), find_sources([path]))
            if files.annotated:
                raise InputError(path, None, "the texts to classify must be raw text, not annotated tokens.")
            return [_filed(path, document) for document in files.documents()]
        chosen = [name for name in (self.text, self.label) if name and not name.isdecimal()]
        table = ItemColumns(path, self.encoding, 2, (*_TEXTS[:2], *_LABELS[:3], *chosen))
        text, label = table.named(*_TEXTS, chosen=self.text), table.named(*_LABELS, chosen=self.label)
        if text is None:
            free = table.free(numeric=False)
            longest = max(free, key=lambda column: sum(map(len, table.cells(column))), default=None)
            text = table.claim(longest, "the texts")
        if label is None:
            if len(others := table.free(numeric=False) + table.free(numeric=True)) != 1:
                raise InputError(
                    path, None, "which column has the labels? Name it with the parameter `label`."
                )
            label = others[0]
        return list(map(Labelled, table.cells(text), map(str.lower, table.words(label))))

    def words(self, item: Labelled) -> Sequence[str]:
        return item.text.split()

    def group(self, item: Labelled) -> Hashable:
        return " ".join(item.text.casefold().split())

    @classmethod
    def fit(cls, shape: Shape) -> Fit:
        if shape.is_folder or shape.names("|".join(_TEXTS), "|".join(_LABELS)):
            return Fit.NAMED
        if shape.has_texts and (shape.numbers or any(column.repeats >= 2 for column in shape.words)):
            return Fit.LIKELY
        return Fit.POSSIBLE if shape.has_texts or (shape.words and not shape.has_fractions) else Fit.NONE

    def chooses_columns(self) -> bool:
        return bool(self.text or self.label)

    def usable(self, items: Sequence[Labelled], lexicon: Lexicon) -> Sequence[bool]:
        return [bool((lexicon.rows(words) >= 0).any()) for words in _split(items, lexicon)]

    def run(self, items: Sequence[Labelled], lexicon: Lexicon) -> Outcome:
        texts, labels = _split(items, lexicon), np.array([item.label for item in items])
        rows, folds = list(map(lexicon.rows, texts)), self._folds(items, labels)
        predicted = _predictions(_vector_classifier(), _text_vectors(rows, lexicon), labels, folds)
        right = (predicted == labels) & [lexicon.rule != "worst" or (own >= 0).any() for own in rows]
        baseline = _predictions(_word_classifier(), texts, labels, folds) == labels
        sources = numbered(list(map(self.sources, items)))
        lead = Estimate.of_mean(right.astype(float) - baseline, sources, self.inflation)

        def item_scores() -> Table:
            starts = [" ".join(item.text.split())[:_SHOWN_CHARACTERS] for item in items]
            order = np.argsort(right, kind="stable")
            listed = ((starts[i], labels[i], predicted[i], right[i], baseline[i]) for i in order)
            return Table(("text", "label", "predicted", "correct", "baseline"), listed, "Texts, worst first")

        baselines = {
            "bag_of_words": baseline,
            "commonest_label": labels == Counter(labels).most_common()[0][0],
        }
        return Outcome(right, item_scores, {"p": lead.test().p, "folds": len(folds)}, baselines=baselines)

    def _folds(self, items: Sequence[Labelled], labels: Array) -> list[tuple[Array, Array]]:
        """The texts to train on and to test in each stratified fold. Copies of a text share a fold."""
        from sklearn.model_selection import StratifiedKFold

        first: dict[Hashable, int] = {}
        originals = np.array([first.setdefault(self.group(item), place) for place, item in enumerate(items)])
        distinct = np.unique(originals)
        sizes = sorted(Counter(labels[distinct]).values())
        if len(sizes) < 2 or sizes[-2] < 2:
            raise DsmError("Too few usable texts: at least two labels need two different texts each.")
        splitter = StratifiedKFold(min(self.folds, sizes[-1]), shuffle=True, random_state=self.seed)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # A label may miss some folds.
            splits = splitter.split(distinct, labels[distinct])
            tested = [np.isin(originals, distinct[test]) for _, test in splits]
        return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tested]


def _split(items: Sequence[Labelled], lexicon: Lexicon) -> list[list[str]]:
    return [split_words(cast(Model, lexicon.model), item.text, lexicon.model.terms) for item in items]


def _text_vectors(rows: Sequence[Array], lexicon: Lexicon) -> Array:
    from sklearn.preprocessing import normalize

    known = [own[own >= 0] for own in rows]
    words, columns = np.unique(np.concatenate(known), return_inverse=True)
    counts = csr(np.ones(len(columns), np.float32), columns, offsets_of(list(map(len, known))), len(words))
    vectors: Matrix = normalize(lexicon.vectors(words))
    if is_sparse(vectors):
        vectors = vectors[:, np.argsort(-abs(vectors).sum(axis=0), kind="stable")[:_SPARSE_FEATURES]]
    return np.asarray(normalize(dense(counts @ vectors)))


def _vector_classifier() -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), _logistic(10))


def _word_classifier() -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    return make_pipeline(TfidfVectorizer(analyzer=list, sublinear_tf=True), _logistic(0.1))


def _logistic(penalty: float) -> Any:
    """Logistic regression with a penalty. scikit-learn takes its inverse as `C`, or from 1.10 `alpha`."""
    from sklearn.linear_model import LogisticRegression

    named = {"alpha": penalty} if "alpha" in LogisticRegression().get_params() else {"C": 1 / penalty}
    return LogisticRegression(max_iter=1000, **named)


def _predictions(classifier: Any, inputs: Any, labels: Array, folds: Sequence[tuple[Array, Array]]) -> Array:
    from sklearn.model_selection import cross_val_predict

    try:
        with one_blas_thread():  # The products are so small that threads would mostly wait for each other.
            return np.asarray(cross_val_predict(classifier, inputs, labels, cv=folds))
    except ValueError as error:
        raise DsmError(f"Too few usable texts to train on in every fold: {error}") from error


def _filed(folder: Path, document: Document) -> Labelled:
    label, slash, _ = document.name.partition("/")
    if not slash:
        raise InputError(
            folder / label, None, "it has no label. Put each text in a folder named for its label."
        )
    return Labelled(document.text, label)
