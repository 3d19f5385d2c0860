"""The parser of patterns. docs/patterns.md describes the language."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from dsmcore.errors import DsmError, did_you_mean
from dsmcore.stages import Spelling
from dsmcore_builtin.shared.terms.boundaries import split_chunk
from dsmcore_builtin.stages.contexts.labels import fold as fold_case
from dsmcore_builtin.stages.contexts.patterns.parts import (
    Choice,
    Condition,
    Edge,
    Part,
    Repeat,
    Token,
    extent,
)

MAX_TOKENS, MAX_STEPS, MAX_DEPTH, MAX_CHARACTERS = 100, 5_000, 20, 10_000
SLOTS = "X", "Y"
_TOO_BIG = f"written out, this has more than {MAX_STEPS:,} parts or nests too deep. Split it."
_QUOTED = r'"(?:[^"]|"")++"'
_WORD = r"\w+(?:(?:['’‘´-]|(?<=\d)[.,](?=\d)|(?<=\p{L})\.(?=\p{L}))\w+)*"
_RESERVED = frozenset('()[]{}<>|?*+^$"_')
_CONDITION = re.compile(rf'\s*([\w-]+)\s*(!?)=((?:{_QUOTED}|[^&"=])++)(?:&(?!\s*$)|$)')
_VALUE = re.compile(rf'\s*({_QUOTED}|[^\s|"]+)\s*(?:\|(?!\s*$)|$)')

WORD_LAYERS = "form", "lemma"
fold = Spelling(lowercase=True, typography=True).fold
"""The one spelling in which a pattern's words and the corpus's are compared."""


class PatternError(DsmError):
    """A fault in the text of a pattern."""


def parse(text: str, definitions: Mapping[str, Part]) -> Choice:
    """A pattern, or the part of one that a definition names."""
    if len(text) > MAX_CHARACTERS:
        raise PatternError(
            f"a pattern has at most {MAX_CHARACTERS:,} characters. Put long lists in `classes`."
        )
    parser = _Parser(_lexer().findall(text.replace("“", '"').replace("”", '"')), definitions)
    parsed = parser.choice(0)
    if parser.pending:
        raise PatternError("a ')' closes nothing.")
    return parsed


def check_slots(pattern: Choice) -> Choice:
    """The pattern itself, if it has X and Y once each."""
    if sorted(_slots(pattern)) != list(SLOTS):
        raise PatternError("a pattern needs the slots X and Y, once each and in capitals.")
    return pattern


def written(word: str) -> str:
    """How a pattern spells a word."""
    plain = _lexer().findall(word) == [word] and (len(word) == 1 or word[0].isalnum()) and word not in SLOTS
    return word if plain and _RESERVED.isdisjoint(word) else '"' + word.replace('"', '""') + '"'


def any_of(words: frozenset[str]) -> Token:
    """The test for a token that is one of these words."""
    return Token((Condition("form", words),))


@cache
def _lexer() -> Any:
    import regex  # Its \w takes in combining marks, as the tokenizer's does.

    test = rf'[XY]?\[(?:{_QUOTED}|[^]["])*\]'
    return regex.compile(rf"{test}|{_QUOTED}|<[\w-]+>|\{{[^{{}}]*\}}|{_WORD}|\S")


class _Parser:
    def __init__(self, pieces: list[str], definitions: Mapping[str, Part]) -> None:
        self.pending, self.definitions = pieces[::-1], definitions

    def choice(self, depth: int) -> Choice:
        if depth > MAX_DEPTH:
            raise PatternError(f"groups nest at most {MAX_DEPTH} deep.")
        branches = [self._sequence(depth)]
        while self._take("|"):
            branches.append(self._sequence(depth))
        return _within_limits(Choice(_merged(branches)))

    def _sequence(self, depth: int) -> tuple[Part, ...]:
        parts: list[Part] = []
        while self.pending and self.pending[-1] not in ("|", ")"):
            if len(parts) > MAX_STEPS:
                raise PatternError(_TOO_BIG)
            part = self._repeated(self._atom(self.pending.pop(), depth))
            parts += part.branches[0] if isinstance(part, Choice) and len(part.branches) == 1 else [part]
        if not parts:
            raise PatternError("a pattern, a group or one side of a '|' is empty.")
        return tuple(parts)

    def _atom(self, piece: str, depth: int) -> Part:
        if piece == "(":
            group = self.choice(depth + 1)
            if not self._take(")"):
                raise PatternError("a '(' is never closed.")
            return group
        if len(piece) > 2 and piece[0] == "<":
            return self._defined(piece[1:-1])
        return _simple(piece)

    def _defined(self, name: str) -> Part:
        if name not in self.definitions:
            raise PatternError(
                f"<{name}> is no class or earlier definition.{did_you_mean(name, self.definitions)}"
            )
        return self.definitions[name]

    def _repeated(self, part: Part) -> Part:
        if self._take("?"):
            return Repeat(part, 0, 1)
        if not self.pending or self.pending[-1][0] != "{":
            return part
        piece = self.pending.pop()
        bounds = re.fullmatch(r"\{\s*([0-9]{1,9})\s*(?:,\s*([0-9]{1,9})\s*)?\}", piece)
        least, most = (int(bounds[1]), int(bounds[2] or bounds[1])) if bounds else (0, 0)
        if most < max(least, 1):
            raise PatternError(f"{piece!r} is no repeat. Write a count or both bounds: {{2}} or {{0,3}}.")
        return Repeat(part, least, most)

    def _take(self, piece: str) -> bool:
        return self.pending[-1:] == [piece] and bool(self.pending.pop())


def _simple(piece: str) -> Part:
    if piece in ("^", "$"):
        return Edge(piece == "$")
    if piece == "_" or piece in SLOTS:
        return Token(slot=piece.strip("_"))
    if len(piece) > 1 and piece[-1] == "]":
        slot, _, tests = piece[:-1].partition("[")
        return Token(tuple(_condition(*found.groups()) for found in _all(_CONDITION, tests)), slot)
    if piece in ("*", "+"):
        raise PatternError(f"{piece!r} has no bound. Write a gap as _{{0,3}}, or the sign itself in quotes.")
    if piece[0] == "{" or piece in _RESERVED:
        raise PatternError(f"{piece!r} is out of place or never closed. To match the sign, put it in quotes.")
    whole = any_of(frozenset([word := fold(_unquoted(piece))]))
    if "'" in word and len(tokens := split_chunk(word)) > 1 and piece[0] != '"':  # `d'un` may be two tokens.
        return Choice(((whole,), tuple(any_of(frozenset([token])) for token in tokens)))
    return whole


def _condition(layer: str, negation: str, listed: str) -> Condition:
    values = [found[1] for found in _all(_VALUE, listed)]
    prefixes = [value for value in values if len(value) > 1 and value[-1] == "*"]
    suffixes = [value for value in values if len(value) > 1 and value[0] == "*"]
    if any("*" in value[1:-1] and value[0] != '"' for value in values) or set(prefixes) & set(suffixes):
        raise PatternError(f"in {listed!r}, a '*' can stand only at the start of a value or at its end.")
    spell = fold if layer.lower() in WORD_LAYERS else fold_case  # A tag's quotation marks are no typography.
    exact = frozenset(spell(_unquoted(v)) for v in set(values).difference(prefixes, suffixes))
    affixes = tuple(spell(v[:-1]) for v in prefixes), tuple(spell(v[1:]) for v in suffixes)
    return Condition(layer.lower(), exact, *affixes, bool(negation))


def _all(item: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The items that make up the whole of `text`."""
    found: list[re.Match[str]] = []
    while not found or found[-1].end() < len(text):
        if not (match := item.match(text, found[-1].end() if found else 0)):
            raise PatternError(f"{text!r} cannot be read. A test looks like [pos=NOUN|PROPN & lemma!=thing].")
        found.append(match)
    return found


def _unquoted(piece: str) -> str:
    return piece[1:-1].replace('""', '"') if piece[0] == '"' else piece


def _merged(branches: list[tuple[Part, ...]]) -> tuple[tuple[Part, ...], ...]:
    """The branches, with those of one plain word made one test, which is quicker and can anchor a search."""
    words, others = frozenset[str](), []
    for branch in branches:
        match branch:
            case (Token((Condition("form", values, (), (), False),), ""),):
                words |= values
            case _:
                others.append(branch)
    return (*others, (any_of(words),)) if words else tuple(others)


def _within_limits(choice: Choice) -> Choice:
    size = extent(choice)
    if size.tokens > MAX_TOKENS:
        raise PatternError(f"this could match {size.tokens:,} tokens, and the limit is {MAX_TOKENS}.")
    if size.steps > MAX_STEPS or size.depth > 2 * MAX_DEPTH:
        raise PatternError(_TOO_BIG)
    return choice


def _slots(part: Part) -> list[str]:
    match part:
        case Token(slot=slot):
            return list(slot)
        case Repeat() if _slots(part.part):
            raise PatternError("a slot cannot be optional or repeated.")
        case Choice():
            first, *others = (
                sorted(s for member in branch for s in _slots(member)) for branch in part.branches
            )
            if any(slots != first for slots in others):
                raise PatternError(
                    "both sides of a '|' need the same slots. Put ( ) around the alternatives."
                )
            return first
    return []
