"""Checks of the stages that make a corpus and choose its words."""

from collections.abc import Sequence

import numpy as np

from dsmcore.conformance import samples
from dsmcore.conformance.checks import Checks, expect
from dsmcore.data.corpus import Corpus
from dsmcore.data.document import Document
from dsmcore.data.vocabulary import Vocabulary
from dsmcore.stages.selector import Selector
from dsmcore.stages.term import Term
from dsmcore.stages.tokenizer import Tokenizer


class TokenizerChecks(Checks[Tokenizer]):
    def sample(self) -> list[Document]:
        return samples.documents()

    def output(self, sample: Sequence[Document]) -> Corpus:
        return self.stage.tokenize(sample)

    def check_well_formed(self) -> None:
        corpus = self.output(self.sample())
        expect(len(corpus.documents) == len(self.sample()), "it drops or adds documents.")
        expect_well_formed(corpus)

    def check_ignores_how_documents_are_batched(self) -> None:
        whole, apart = self.output(self.sample()), Corpus.join([self.output([one]) for one in self.sample()])
        expect(_spelled(whole) == _spelled(apart), "a document's tokens depend on the others in the call.")


class TermChecks(Checks[Term]):
    def sample(self) -> Corpus:
        return samples.corpus()

    def output(self, sample: Corpus) -> Corpus:
        return self.stage.apply(sample)

    def check_well_formed(self) -> None:
        corpus = self.output(self.sample())
        expect(corpus.documents == self.sample().documents, "it drops or adds documents.")
        expect_well_formed(corpus)


class SelectorChecks(Checks[Selector]):
    def sample(self) -> Corpus:
        return samples.corpus()

    def output(self, sample: Corpus) -> Vocabulary:
        return self.stage.select(sample)

    def check_chosen_words_hold_a_place(self) -> None:
        chosen = self.output(self.sample())
        used = chosen.is_target | chosen.is_feature
        expect(chosen.holds_place[used].all(), "a target or feature holds none.")

    def check_keeps_the_marginals(self) -> None:
        counts = samples.counts(samples.table())
        kept = self.stage.prune(self.stage.narrow(counts))
        before = counts.rows.take(counts.terms.positions(kept.terms))
        same = np.array_equal(np.asarray(kept.rows.totals), np.asarray(before.totals))
        expect(same and kept.sample_size == counts.sample_size, "they are summed anew after pruning.")


def expect_well_formed(corpus: Corpus) -> None:
    for name, layer in corpus.layers.items():
        fits = len(layer.ids) == len(corpus) and ((layer.ids >= 0) & (layer.ids < len(layer.labels))).all()
        expect(fits, f"the layer {name!r} does not have one of its labels for each token.")
    for unit, starts in corpus.offsets.items():
        rising = (np.diff(starts) >= (unit != "document")).all()
        expect(rising and (starts[0], starts[-1]) == (0, len(corpus)), f"its {unit}s do not tile the tokens.")
        expect(np.isin(corpus.offsets["document"], starts).all(), f"a {unit} runs on into the next document.")
    expect(len(corpus.offsets["document"]) == len(corpus.documents) + 1, "not every document has one name.")


def _spelled(corpus: Corpus) -> tuple[object, ...]:
    form = corpus.layers["form"]
    return form.labels.take(form.ids), {unit: starts.tolist() for unit, starts in corpus.offsets.items()}
