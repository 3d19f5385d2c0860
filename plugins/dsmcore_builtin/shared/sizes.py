"""What `auto` means for a corpus of each size."""

from typing import NamedTuple


class Suited(NamedTuple):
    """The settings that suit a corpus of at least so many `tokens`, punctuation included."""

    tokens: int
    min_count: int
    cutoff: float
    dimensions: int


# Steps and not a curve, so that a corpus can grow a little and keep its settings.
_STEPS = (
    Suited(0, 2, 0.0, 25),
    Suited(50_000, 3, 0.0, 50),
    Suited(300_000, 5, 0.0, 100),
    Suited(1_000_000, 5, 0.0, 150),
    Suited(4_000_000, 5, 0.3, 300),
    Suited(30_000_000, 10, 0.5, 300),
)
_READY_MADE = Suited(0, 5, 0.0, 300)
TOO_FEW_TOKENS = 20_000
"""Below this, no recipe finds neighbours that another sample of the same kind of text would confirm."""


def suited_to(tokens: int | None) -> Suited:
    """The settings for a corpus of this size, or for a matrix that was read ready-made."""
    return _READY_MADE if tokens is None else max(step for step in _STEPS if step.tokens <= tokens)
