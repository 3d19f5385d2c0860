"""What a context is given, and what it gives back."""

from attrs import frozen

from dsmcore._base.arrays import Array
from dsmcore.data.corpus import Corpus
from dsmcore.data.labels import Labels
from dsmcore.data.vocabulary import Vocabulary


@frozen(eq=False)
class Shard:
    """The piece of a corpus that a context is given: some whole documents."""

    corpus: Corpus
    """The documents."""
    vocabulary: Vocabulary
    """The vocabulary of the whole corpus that they come from."""
    focus: Array | None = None
    """If set, only the pairs whose target is one of these tokens are needed. A context may ignore it."""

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
    """Co-occurrences of a target and a feature. Each array has one entry for each."""

    targets: Array
    """Positions in `vocabulary.targets`, as `Shard.targets` has them, or in `target_labels`. Never -1."""
    features: Array
    """Positions in `vocabulary.features`, or in `feature_labels`. Never -1."""
    weights: Array | None = None
    """Integers: a pair counts `weight / denominator`. With None, every weight is 1."""
    denominator: int = 1
    """What the weights are divided by, so that fractions are summed exactly."""
    target_positions: Array | None = None
    """The token of the shard at which each target stands, for a concordance to mark."""
    feature_positions: Array | None = None
    """The token at which each feature stands."""
    target_labels: Labels | None = None
    """The context's own names for its rows, if they are not the vocabulary's words."""
    feature_labels: Labels | None = None
    """The context's own names for its columns, if they are not the vocabulary's words."""
