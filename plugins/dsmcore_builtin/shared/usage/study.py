"""One comparison of groups, for any number of words."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np
from attrs import evolve, frozen

from dsmcore import Model
from dsmcore.errors import DsmError
from dsmcore.toolkit import Array, csr, cut, offsets_of, one_blas_thread, parallel, tracked
from dsmcore_builtin.shared.text.occurrences import evenly, type_counts
from dsmcore_builtin.shared.usage.design import FEWEST, Design
from dsmcore_builtin.shared.usage.difference import Difference, can_tell, chance_of, difference, forms
from dsmcore_builtin.shared.usage.fit import Fit
from dsmcore_builtin.shared.usage.tokens import any_tokens, positions_of
from dsmcore_builtin.shared.usage.vectors import UseVectors

T = TypeVar("T")
MOST_USES = 10_000
"""How many uses of a word are read. They are shared out among the groups."""
_FEWEST_READ = 300
_TOKENS_OF_ALL = 30_000
_ENCODER_SAVING = 20
"""An encoder is slow, so it reads fewer tokens by this factor."""
_CLEAR_SHIFT = 0.025
"""The p below which the groups' language differs as a whole."""
_MOST_SHIFT = 0.25
"""Two centuries move the language about this share of a use's distance from the centre. Groups that lie
further apart have different subjects, as passages about one word may, and to set that aside would hide the
very difference that is sought."""
_FLOOR = 0.005
_LEAST_COVERAGE = 0.2
_USES_AT_ONCE, _COST_OF_A_WORD = 50_000, 500


@frozen(eq=False)
class Usage:
    """A word's uses in the groups. It has no `fit` if fewer than two groups can be compared."""

    counts: Array
    """How often each group of the design has the word."""
    sizes: Array
    """How many clusters of each group use it."""
    positions: Array
    """The tokens that were read, in the groups that have enough clusters."""
    documents: Array
    vectors: Array
    """A vector for each of `positions`."""
    fit: Fit | None
    """The groups' mean uses, measured from the mean use of all words, and beyond the shift of all."""
    floor: float = 0

    def difference(self) -> Difference | None:
        """The difference between all the fitted groups, or None if there is no telling."""
        return self._overall

    @cached_property
    def _overall(self) -> Difference | None:
        return None if self.fit is None else difference(self.fit, self.floor)


@frozen(eq=False)
class Study:
    """A design, with the vectors of uses and with what all the words of each group have in common."""

    design: Design
    uses: UseVectors
    centre: Array
    """The mean use of all words."""
    shifts: Array
    """How each group's language as a whole lies from the centre. It is zero unless that is clear."""
    floor: float
    """Is added to a word's own size, so that a word with no typical company gets no large effect."""

    @classmethod
    def of_model(cls, model: Model, design: Design, vectors: Model | None = None) -> "Study":
        """A study of a model's corpus, in its own vectors or in those of another model."""
        known, lender = model.vocabulary, model if vectors is None else vectors
        terms = known.type_of, known.types.labels, known.frequencies
        uses = UseVectors.of(model.corpus, *terms, lender, borrowed=lender.id != model.id)
        if vectors is not None and not uses.encoder and uses.coverage < _LEAST_COVERAGE:
            problem = (
                f"{lender.name!r} has vectors for only {uses.coverage:.0%} of the text of {model.name!r}."
            )
            raise DsmError(f"{problem} Borrow from a model of the same language and kind of terms.")
        return cls.of(design, uses)

    @classmethod
    def of(cls, design: Design, uses: UseVectors) -> "Study":
        """Measure the language as a whole, by tokens at even steps. A design that cannot work is an error."""
        blank = cls(design, uses, np.zeros(0), np.zeros(0), 0)
        tokens = any_tokens(design, uses.corpus.offsets["document"], blank._quota(_TOKENS_OF_ALL))
        with one_blas_thread():
            whole = blank._read(tokens, _TOKENS_OF_ALL)
            if whole.fit is None:
                raise DsmError(_why_not(design, whole.sizes))
            centre = whole.fit.means.mean(axis=0)
            shifts, spread = np.zeros((len(design.labels), len(centre))), max(1 - float(centre @ centre), 0)
            if chance_of(whole.fit) < _CLEAR_SHIFT:
                found, most = whole.fit.means - centre, _MOST_SHIFT * spread**0.5
                shifts[whole.fit.groups] = found * min(most / np.linalg.norm(found, axis=1).mean(), 1)
            return cls(design, uses, centre, shifts, _FLOOR * spread)

    @cached_property
    def counts(self) -> Array:
        """How often the compared documents have each type."""
        uses, chosen = self.uses, self.design.groups >= 0
        return (
            uses.frequencies
            if chosen.all()
            else type_counts(uses.corpus, chosen, uses.type_of, len(uses.types))
        )

    def usage(self, positions: Array, most: int = MOST_USES) -> Usage:
        """The usage of the word at these tokens. Call it inside `one_blas_thread`, as `each` does."""
        found = self._read(positions, most)
        return evolve(found, fit=found.fit and self.beyond_shift(found.fit), floor=self.floor)

    def each(self, types: Array, work: Callable[[Usage], T], most: int = MOST_USES) -> list[T]:
        """`work` on the usage of each of some different types of the corpus, on all threads."""
        places, found = self.positions(types), list[T]()
        batches = cut(offsets_of([min(len(own), most) + _COST_OF_A_WORD for own in places]), _USES_AT_ONCE)

        def batch(span: tuple[int, int]) -> list[T]:
            return [work(self.usage(own, most)) for own in places[slice(*span)]]

        with one_blas_thread():
            for results in tracked((map if self.uses.encoder else parallel)(batch, batches), len(batches)):
                found += results
        return found

    def positions(self, types: Array) -> list[Array]:
        """The tokens of each of some different types, in order, from one pass over the corpus."""
        return positions_of(self.uses, types)

    def beyond_shift(self, fit: Fit) -> Fit:
        """The fit from the centre, less as much of the general shift as the word has followed.

        To take all of it from every word would make a word that has stood still seem to move.
        """
        shifts = self.shifts[fit.groups]
        apart = forms(fit)[0] @ shifts
        followed = np.clip(np.vdot(apart, fit.means) / (np.vdot(apart, shifts) + 1e-300), 0, 1)
        return fit.less(self.centre + followed * shifts)

    def _read(self, positions: Array, most: int) -> Usage:
        design, everywhere = self.design, self.uses.documents(positions)
        groups = design.groups[everywhere]
        counts = np.bincount(groups[groups >= 0], minlength=len(design.labels))
        chosen = [evenly(positions[groups == group], self._quota(most)) for group in range(len(counts))]
        positions = np.sort(np.concatenate(chosen)).astype(np.int64)
        vectors, documents = self.uses.at(positions), self.uses.documents(positions)
        kept = vectors.any(axis=1)
        read = design.sizes(documents[kept])
        kept &= read[design.groups[documents]] >= FEWEST
        if not kept.all():
            positions, documents, vectors = positions[kept], documents[kept], vectors[kept]
        sizes = np.where(read < FEWEST, read, design.sizes(everywhere[groups >= 0]))
        fit = sound_fit(design, *by_document(documents, vectors))
        return Usage(counts, sizes, positions, documents, vectors, fit)

    def _quota(self, most: int) -> int:
        return max(
            most // len(self.design.labels) // (_ENCODER_SAVING if self.uses.encoder else 1), _FEWEST_READ
        )


def sound_fit(design: Design, documents: Array, counts: Array, means: Array) -> Fit | None:
    """`Design.fit`, or None if the documents are too few, or too unlike in a control, to compare."""
    sizes = design.sizes(documents)
    if np.count_nonzero(sizes) < 2 or sizes[sizes > 0].min() < FEWEST or not design.overlap(documents):
        return None
    return fit if can_tell(fit := design.fit(documents, counts, means)) else None


def by_document(documents: Array, vectors: Array) -> tuple[Array, Array, Array]:
    """The documents of some uses that are in order, with the number and the mean of each one's uses."""
    own, counts = np.unique(documents, return_counts=True)
    shares = np.repeat(1 / counts, counts).astype(vectors.dtype)
    return own, counts, csr(shares, np.arange(len(documents)), offsets_of(counts), len(documents)) @ vectors


def _why_not(design: Design, sizes: Array) -> str:
    if len(design.labels) < 2:
        advice = "Choose another column for `by`, a `cut` within its range, or a wider `where`."
        return (
            f"There is nothing to compare: all the documents are in the group {design.labels[0]!r}. {advice}"
        )
    if (sizes >= FEWEST).sum() < 2:
        found = ", ".join(f"{design.labels[g]} has {sizes[g]}" for g in np.argsort(-sizes, kind="stable")[:4])
        advice = (
            "Make larger groups, with `cut` or `every` for numbers, or add texts."
            if design.unit == "documents"
            else "Add texts, or leave out `cluster` if the claim is only about these few."
        )
        return (
            f"Too few {design.unit} to tell a difference from chance: two groups need at least {FEWEST} "
            f"each, and {found}. {advice}"
        )
    if design.controls:
        names = " and ".join(repr(control.name) for control in design.controls)
        return (
            f"The control {names} cannot be told from the grouping: too few {design.unit} of different "
            "groups are alike in it. Leave it out, or name it as the `cluster`."
        )
    return f"One or two {design.unit} hold nearly all of a group's text: too few to tell from chance."
