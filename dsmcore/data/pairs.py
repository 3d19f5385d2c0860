"""What a context is given, and what it gives back."""

from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import Corpus
from dsmcore.data.labels import Labels
from dsmcore.data.vocabulary import Vocabulary


@frozen(eq=False)
class Shard:
    """Some whole documents, and the vocabulary of the corpus that they come from.

    `focus` is a hint from a concordance: only the pairs whose target is one of these tokens are needed.
    """

    corpus: Corpus
    vocabulary: Vocabulary
    focus: Array | None = None

    @property
    def targets(self) -> Array:
        """For each token, its position in `vocabulary.targets`, or -1 if it holds no place."""
        return self.vocabulary.target_of.take(self.corpus.term_ids)

    @property
    def features(self) -> Array:
        """For each token, its position in `vocabulary.features`. It is -1 exactly where `targets` is."""
        return self.vocabulary.feature_of.take(self.corpus.term_ids)


@frozen(eq=False)
class Pairs:
    """Co-occurrences, one array entry each.

    `targets` and `features` are positions in the vocabulary's lists, or in labels of the context's own.
    A pair counts `weights / denominator`, with integer weights, or once if there are none.
    `target_positions` and `feature_positions` are the tokens of the shard that a concordance marks.
    """

    targets: Array
    features: Array
    weights: Array | None = None
    denominator: int = 1
    target_positions: Array | None = None
    feature_positions: Array | None = None
    target_labels: Labels | None = None
    feature_labels: Labels | None = None
