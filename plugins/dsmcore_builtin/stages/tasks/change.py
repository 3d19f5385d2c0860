"""Words whose change of meaning between two periods people have judged."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
from attrs import frozen

from dsmcore import Model
from dsmcore.stages import Corpus, Lexicon, Outcome, param
from dsmcore.toolkit import Array, one_blas_thread, tracked
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.dwug import JudgedWord, Use, read_file, read_folder
from dsmcore_builtin.shared.usage.study import Study
from dsmcore_builtin.shared.usage.vectors import UseVectors, encoder_of, unit
from dsmcore_builtin.stages.tasks.rated import Rated, agreement

_LEAST_KNOWN = 0.5


@frozen
class Change(Rated[JudgedWord]):
    """Spearman's correlation of the effect that `contrast` finds with people's judgements of change.

    It reads a folder of the DWUG data (Schlechtweg et al. 2021), or one table of such uses that also has
    `change_graded`. The model gives vectors to the words around each use, so it need not have the judged
    word, and its metric plays no part. A word is usable if the model has half of the words around it. Under
    the rules `worst` and `zero`, any other has not changed. The baseline `bag_of_words` compares the counts
    of those words, with no model.
    """

    name = "change"

    lemmas: bool = param(True, "Look up the lemmas around a use, not the forms. An encoder reads the forms.")

    def read(self, path: Path) -> Sequence[JudgedWord]:
        return (read_folder if path.is_dir() else read_file)(path, self.encoding)

    def words(self, item: JudgedWord) -> Sequence[str]:
        return [word for use in item.uses for word in self._tokens(use, False) if word.isalpha()]

    def group(self, item: JudgedWord) -> str:
        return item.word

    def usable(self, items: Sequence[JudgedWord], lexicon: Lexicon) -> Sequence[bool]:
        def knows(item: JudgedWord) -> bool:
            rows = lexicon.rows(self.words(item))
            return bool(np.sum((rows >= 0) & (rows < len(lexicon.model))) >= _LEAST_KNOWN * len(rows))

        reads_all = encoder_of(cast(Model, lexicon.model)) is not None
        return [_fewest_uses(item) >= FEWEST and (reads_all or knows(item)) for item in items]

    def run(self, items: Sequence[JudgedWord], lexicon: Lexicon) -> Outcome:
        study, places = self._study(items, cast(Model, lexicon.model))
        with one_blas_thread():
            found = [study.usage(own).difference() for own in tracked(places, len(places))]
        usable = [True] * len(items) if lexicon.rule == "skip" else self.usable(items, lexicon)
        effects = np.array(
            [each.effect if each and ok else 0 for each, ok in zip(found, usable, strict=True)]
        )
        human = np.array([item.change for item in items])
        baselines = {"bag_of_words": np.array(list(map(_counts_apart, items)))}
        shown = {"word": [item.word for item in items]}
        return agreement("words", shown, human, effects, lexicon, baselines, score_name="effect")

    def _tokens(self, use: Use, as_written: bool) -> list[str]:
        return use.lemmas if self.lemmas and not as_written else use.forms

    def _study(self, items: Sequence[JudgedWord], model: Model) -> tuple[Study, list[Array]]:
        """The uses as a corpus with a document for each, and the tokens of each word in it."""
        uses, as_written = [use for item in items for use in item.uses], encoder_of(model) is not None
        corpus = Corpus.of_tokens(self._tokens(use, as_written) for use in uses)
        terms = corpus.terms
        is_word = np.array([any(map(str.isalnum, term)) for term in terms.labels])
        frequencies = np.bincount(terms.ids, minlength=len(is_word)) * is_word
        type_of = np.where(is_word, np.arange(len(is_word)), -1)
        design = Design(("earlier", "later"), np.array([use.period for use in uses]), np.arange(len(uses)))
        study = Study.of(design, UseVectors.of(corpus, type_of, terms.labels, frequencies, model))
        places = corpus.offsets["document"][:-1] + [use.place for use in uses]
        return study, np.split(places, np.cumsum([len(item.uses) for item in items])[:-1])


def _fewest_uses(item: JudgedWord) -> int:
    return min(sum(use.period == period for use in item.uses) for period in (0, 1))


def _counts_apart(item: JudgedWord) -> float:
    """One less the cosine between the two periods' damped counts of the lemmas around a word."""
    bags = Counter[str](), Counter[str]()
    for use in item.uses:
        bags[use.period].update(map(str.lower, use.lemmas[: use.place] + use.lemmas[use.place + 1 :]))
    words = bags[0] + bags[1]
    earlier, later = unit(np.log1p([[bag[word] for word in words] for bag in bags]))
    return float(1 - earlier @ later)
