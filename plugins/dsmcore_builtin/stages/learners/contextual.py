"""Word vectors from a pretrained encoder."""

from collections.abc import Mapping

import numpy as np
from attrs import frozen

from dsmcore.stages import Axis, Corpus, Learner, Space, Traits, Vocabulary, param, random_stream
from dsmcore.toolkit import Array
from dsmcore_builtin.shared.encoders import DEFAULT_ENCODER, Encoder, passages
from dsmcore_builtin.shared.language.text import rows_by_id


@frozen
class Contextual(Learner):
    """The mean of a word's vectors in some of its sentences, from a Hugging Face encoder.

    This follows Bommasani et al. (2020). The commit that `revision` stands for enters the id. All words
    draw from one seeded order of the sentences, so a sentence serves many of them.
    """

    name = "contextual"
    version = 2

    encoder: str = param(
        DEFAULT_ENCODER, "An encoder on the Hugging Face hub, or its folder's full path.", locates=True
    )
    revision: str = param("main", "A branch, tag or commit of it.", locates=True)
    layer: int | None = param(
        None, "0 is the embeddings, and null the last. Low ones are quicker.", at_least=0
    )
    sample: int = param(10, "The most occurrences of a word to use.", at_least=1)
    center: bool = param(True, "Subtract the mean of all the words' vectors.")
    seed: int = param(0, "Decides which occurrences are used.", at_least=0, at_most=2**32 - 1)

    @property
    def network(self) -> Encoder:
        return Encoder(self.encoder, self.revision, self.layer)

    def traits(self) -> Traits:
        return Traits(dense=True, non_negative=False)

    def environment(self) -> Mapping[str, str]:
        return self.network.environment() | random_stream(lambda random: random.permutation(100))

    def learn(self, corpus: Corpus, vocabulary: Vocabulary) -> Space:
        rows, words = vocabulary.rows, rows_by_id(vocabulary).take(corpus.term_ids)
        tokens, sums = self._sampled(corpus, words, len(rows)), None
        for places, vectors in self.network.at(corpus, tokens):
            sums = np.zeros((len(rows), vectors.shape[1]), np.float32) if sums is None else sums
            np.add.at(sums, words[tokens[places]], vectors)
        assert sums is not None
        sums /= np.bincount(words[tokens])[:, np.newaxis]
        mean = sums.mean(axis=0) * self.center
        return Space(sums - mean, rows, Axis.numbered(len(mean)), parts={"offset": mean})

    def _sampled(self, corpus: Corpus, words: Array, count: int) -> Array:
        sizes = np.diff(passages(corpus))
        turns = np.repeat(np.random.default_rng(self.seed).permutation(len(sizes)), sizes)
        tokens = np.flatnonzero((words >= 0) & (words < count))
        tokens = tokens[np.lexsort([turns[tokens], words[tokens]])]
        firsts = np.searchsorted(words[tokens], np.arange(count))
        return np.asarray(tokens[np.arange(len(tokens)) - firsts[words[tokens]] < self.sample])
