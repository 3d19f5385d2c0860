"""What a parsed pattern is made of."""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

from attrs import frozen


@frozen
class Condition:
    """A token's label in a layer is one of `values`, or has one of the affixes. All are in lower case."""

    layer: str
    values: frozenset[str]
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    negated: bool = False

    def has_affix(self, label: str) -> bool:
        return label.startswith(self.prefixes) or label.endswith(self.suffixes)


@frozen
class Token:
    """One token that meets all the conditions. It fills `slot`, if it has one."""

    conditions: tuple[Condition, ...] = ()
    slot: str = ""


@frozen
class Edge:
    """The start or the end of the sentence."""

    end: bool


@frozen
class Repeat:
    part: "Part"
    least: int
    most: int


@frozen
class Choice:
    """Any one of some sequences. A whole pattern is a choice too."""

    branches: tuple[tuple["Part", ...], ...]

    @cached_property
    def extent(self) -> "Extent":
        sums = [[extent(part) for part in branch] for branch in self.branches]
        return Extent(
            max(sum(part.tokens for part in branch) for branch in sums),
            1 + sum(part.steps for branch in sums for part in branch),
            1 + max(part.depth for branch in sums for part in branch),
        )


Part: TypeAlias = Token | Edge | Repeat | Choice


@frozen
class Extent:
    """The most tokens that a part can match, the steps that matching it takes, and how deep it nests."""

    tokens: int
    steps: int
    depth: int = 0


def extent(part: Part) -> Extent:
    if isinstance(part, Repeat):
        once = extent(part.part)
        return Extent(once.tokens * part.most, once.steps * part.most, once.depth)
    if isinstance(part, Token):
        return Extent(1, 1 + len(part.conditions))
    return part.extent if isinstance(part, Choice) else Extent(0, 1)


def tokens_in(part: Part) -> Iterator[Token]:
    match part:
        case Token():
            yield part
        case Repeat():
            yield from tokens_in(part.part)
        case Choice():
            for branch in part.branches:
                for member in branch:
                    yield from tokens_in(member)
