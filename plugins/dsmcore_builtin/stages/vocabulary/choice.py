"""The criteria by which targets, or features, are chosen."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from attrs import frozen

from dsmcore.errors import DsmError
from dsmcore.stages import param
from dsmcore.toolkit import Array, warn
from dsmcore_builtin.shared.word_lists import StopWords, WordList, read_stop_words, read_words, some
from dsmcore_builtin.stages.vocabulary.census import Census


@frozen
class Choice:
    """A term must meet every criterion that is set. `max_size` comes last."""

    min_count: int | None = param(None, "Drop terms seen fewer times than this.", at_least=1)
    max_size: int | None = param(None, "Keep at most this many terms.", at_least=1)
    pos: tuple[str, ...] | None = param(
        None, "Keep terms that mostly have these tags: NOUN, `NN*`, or N, V, J, R."
    )
    words: WordList | None = param(None, "Keep only these words: a list, or a file with one a line.")
    stop_words: StopWords = param(
        None, "Drop these: a list, a file, a language such as `german` or `de`, or true for the tokenizer's."
    )

    def among(self, census: Census, what: str) -> Array:
        """A mask of the terms that are kept. `what` names them in messages."""
        kept = np.ones(len(census.labels), bool)
        for key, passes in self._tests(census, what):
            if not (kept & passes).any():
                most = f"no term occurs more than {census.frequencies[kept].max():g} times"
                too_high = f"is {self.min_count}, and {most}. Lower it, or add text."
                reason = too_high if key == "min_count" else f"leaves no {what}."
                raise DsmError(f"Nothing is left after pruning: `vocabulary.{key}` {reason}")
            kept &= passes
        if self.max_size:
            order = census.labels.ranked(census.frequencies)
            kept[order[kept[order]][self.max_size :]] = False
        return kept

    def _tests(self, census: Census, what: str) -> Iterator[tuple[str, Array]]:
        if self.words is not None:
            listed, absent = census.named(read_words(self.words))
            if absent:
                warn(f"{len(absent):,} of the listed {what} never occur: {some(absent)}.")
            yield "words", listed
        if self.stop_words:
            yield "stop_words", ~_stopped(census, self.stop_words)
        if self.pos:
            yield "pos", census.tagged(self.pos)
        if self.min_count and self.min_count > 1:  # Ready counts may be fractions, which the default keeps.
            yield "min_count", census.frequencies >= self.min_count


def _stopped(census: Census, listed: StopWords) -> Array:
    """Which terms are stop words. Many may never occur, so only what suggests a misread list is reported."""
    words = read_stop_words(listed)
    stopped, absent = census.named(words)
    stopped |= census.named([word.replace("'", "’") for word in words if "'" in word])[0]
    own = set(words if isinstance(listed, Path) else listed if isinstance(listed, tuple) else ())
    if joined := [entry for entry in absent if entry in own and re.search(r"\w[\s,;]+\w", entry)]:
        warn(f"These stop words never occur. Give each word a line of its own: {some(joined)}.")
    elif own and not stopped.any():
        warn(f"None of the stop words occurs: {some(absent)}.")
    return stopped
