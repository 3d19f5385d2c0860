"""Sets of named patterns, read from lines of text, and Hearst's set."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from attrs import field, frozen

from dsmcore.errors import InputError
from dsmcore.stages import Corpus
from dsmcore.toolkit import read_lines
from dsmcore_builtin.stages.contexts.labels import fold
from dsmcore_builtin.stages.contexts.patterns.language import PatternError, any_of, check_slots, parse
from dsmcore_builtin.stages.contexts.patterns.parts import Choice, Part, tokens_in

_HEAD = re.compile(r"(?![XY]\b(?!-))([\w-]+)(:(?=\s|$)|\s*=)")
_NOUN_TAGS = {"NOUN", "NN", "NNS"}

# Hearst's (1992) patterns for English. X is the hyponym and Y its hypernym.
# They are the same with and without tags. Only what counts as a noun phrase differs.
_HEARST = """
list    = (<phrase> ,){0,8} (<phrase>? (and|or))? <lead> <x> <after>
members = <x> (, <phrase>){0,8} ,?

such-as:    <y> (,|"(")? such as <list>
such-y-as:  such <modifier>{0,2} <y> as <list>
and-other:  <members> and other <modifier>{0,2} <y> <after>
or-other:   <members> or other <modifier>{0,2} <y> <after>
including:  <y> (,|"(")? including <list>
especially: <y> (,|"(") (especially|particularly|notably) <list>
kind-of:    <x> (is|are) (a|an) (kind|type|sort|form|species|breed|variety) of <modifier>{0,2} <y> <after>
"""

_WITH_TAGS = """
modifier = [pos=ADJ|NOUN|PROPN|NUM|JJ*|NN*|NP*|CD]
x        = X[pos=NOUN|PROPN|NN*|NP*]
y        = Y[pos=NOUN|NN|NNS]
lead     = [pos=DET|DT]? <modifier>{0,3}
phrase   = <lead> [pos=NOUN|PROPN|NN*|NP*]
after    = [pos!=NOUN|PROPN|NN*|NP* & form!=-|"'s"] | $
"""

_JOINERS = (
    "and|or|but|nor|as|than|that|which|who|whom|whose|where|when|while|if|because|although|though|"
    "in|on|at|to|for|from|with|without|by|into|onto|over|under|between|among|during|through|within|about|"
    "against|after|before|like|including|such|is|are|was|were|be|been|being|has|have|had|do|does|did|"
    "can|could|may|might|must|shall|should|will|would|also|often|usually|etc"
)
_OTHER_FUNCTION_WORDS = (
    "of|the|a|an|this|these|those|it|its|they|them|their|he|him|his|she|her|we|us|our|you|your|i|my|"
    "one|ones|some|any|many|most|more|several|all|both|each|other|others|not|no|so|there|various|thus"
)
_STOPS = ',|.|;|:|!|?|(|)|—|–|""""'
_CONTENT = f"form!={_JOINERS}|{_OTHER_FUNCTION_WORDS}|{_STOPS}"

_IN_PLAIN_TEXT = f"""
modifier = [{_CONTENT}]
x        = X[{_CONTENT}]
y        = Y[{_CONTENT} & form!=*ed|*ly]
lead     = (the|a|an)? <modifier>{{0,2}}
phrase   = <lead> <modifier>
after    = [form={_JOINERS}|{_STOPS}] | $
"""


@frozen(eq=False)
class PatternSet:
    """Patterns and their definitions. Those that share a name are alternatives of one pattern."""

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


def read_classes(path: Path) -> list[tuple[str, str]]:
    """Each row's word and finest class, under a name that a pattern can write."""
    import regex

    from dsmcore_builtin.stages.tasks.categories import Categories

    rows = ((member.word, next(iter(member.classes.values()))) for member in Categories().read(path))
    return [(fold(word), "-".join(regex.findall(r"[\w-]+", fold(name))) or "-") for word, name in rows]


def hearst_patterns(corpus: Corpus) -> Mapping[str, Choice]:
    """The set that uses tags if they are Universal or Penn ones, and the set for plain text if not."""
    tags = corpus.layers["pos"].labels if corpus.has("pos") else ()
    return _hearst(not _NOUN_TAGS.isdisjoint(map(str.upper, tags)))


@cache
def _hearst(tagged: bool) -> Mapping[str, Choice]:
    found = PatternSet()
    for line in filter(None, ((_WITH_TAGS if tagged else _IN_PLAIN_TEXT) + _HEARST).splitlines()):
        found.add(line)
    return found.patterns
