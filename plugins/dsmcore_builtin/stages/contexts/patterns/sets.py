"""Sets of named patterns, from lines of text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from attrs import field, frozen

from dsmcore.errors import InputError
from dsmcore.stages import Corpus
from dsmcore.toolkit import read_lines
from dsmcore_builtin.stages.contexts.patterns import hearst
from dsmcore_builtin.stages.contexts.patterns.language import PatternError, any_of, check_slots, parse
from dsmcore_builtin.stages.contexts.patterns.parts import Choice, Part, tokens_in

_HEAD = re.compile(r"(?![XY]\b(?!-))([\w-]+)(:(?=\s|$)|\s*=)")
_NOUN_TAGS = {"NOUN", "NN", "NNS"}


@frozen(eq=False)
class PatternSet:
    """Patterns that share a name are alternatives of one pattern."""

    definitions: dict[str, Part] = field(factory=dict)
    patterns: dict[str, Choice] = field(factory=dict)

    @classmethod
    def knowing(cls, classes: Iterable[tuple[str, str]]) -> "PatternSet":
        """An empty set in which each class of words is a definition."""
        members = defaultdict(set)
        for word, name in classes:
            members[name].add(word)
        return cls({name: any_of(frozenset(words)) for name, words in members.items()})

    def add(self, line: str) -> None:
        """Take in `pattern`, `name: pattern` or `name = definition`."""
        line = line.strip()
        head = _HEAD.match(line)
        parsed = parse(line[head.end() :] if head else line, self.definitions)
        if head and head[2] != ":":
            self.definitions[head[1]] = parsed
        else:
            self.name(head[1] if head else " ".join(line.split()), parsed)

    def name(self, name: str, pattern: Choice) -> None:
        earlier = self.patterns[name].branches if name in self.patterns else ()
        self.patterns[name] = Choice(earlier + check_slots(pattern).branches)

    def read(self, path: Path) -> None:
        before = dict(self.patterns)
        for number, line in read_lines(path):
            try:
                if line.strip()[:1] not in ("", "#"):
                    self.add(line)
            except PatternError as error:
                raise InputError(path, number, str(error)) from error
        if self.patterns == before:
            raise InputError(path, None, "there is no pattern in this file.")

    def layers(self) -> list[str]:
        tokens = (token for pattern in self.patterns.values() for token in tokens_in(pattern))
        return sorted({condition.layer for token in tokens for condition in token.conditions})


def hearst_patterns(corpus: Corpus) -> Mapping[str, Choice]:
    """The set that uses tags if they are Universal or Penn ones, and the set for plain text if not."""
    return _hearst(
        corpus.has("pos") and not _NOUN_TAGS.isdisjoint(map(str.upper, corpus.layers["pos"].labels))
    )


@cache
def _hearst(tagged: bool) -> Mapping[str, Choice]:
    found = PatternSet()
    for line in filter(None, ((hearst.TAGGED if tagged else hearst.UNTAGGED) + hearst.PATTERNS).splitlines()):
        found.add(line)
    return found.patterns
