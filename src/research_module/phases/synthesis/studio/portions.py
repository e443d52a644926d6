"""Cuts the outline into portions that one call can both read and write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research_module.contracts.report import Outline
from research_module.phases.synthesis.studio.briefing import ClaimSheet, clipped
from research_module.prompting.fence import fence
from research_module.prompting.fitting import estimate_tokens, fitting_count

_MOST_WORDS_PER_CLAIM = 45  # more would be padding
_FEWEST_WORDS = 25
_FENCE_TOKENS = 100


@dataclass(frozen=True)
class Piece:
    """A section, or a part of one that is too large for a call."""

    number: int
    section: int  # its index in the outline
    chapter: str
    claim_ids: Sequence[str]
    words: int
    material: str


@dataclass(frozen=True)
class Capacity:
    tokens: int  # of material
    words: int  # of prose


def portions(
    outline: Outline, sheet: ClaimSheet, words: int, capacity: Capacity
) -> list[list[Piece]]:
    """Every claim is in exactly one piece, and no portion spans two chapters."""
    packed: list[list[Piece]] = []
    for piece in _pieces(outline, sheet, words, capacity):
        if packed and _fit_together([*packed[-1], piece], capacity):
            packed[-1].append(piece)
        else:
            packed.append([piece])
    return packed


def _pieces(outline: Outline, sheet: ClaimSheet, words: int, capacity: Capacity) -> Iterator[Piece]:
    total = sum(len(section.claim_ids) for section in outline.sections)
    per_claim = max(1.0, min(_MOST_WORDS_PER_CLAIM, words / total))
    most_claims = max(1, int(capacity.words / per_claim))
    number = 0
    for index, section in enumerate(outline.sections):
        rest = section.claim_ids
        while rest:
            listed = [sheet.line(each) for each in rest[:most_claims]]
            size = fitting_count(listed, capacity.tokens - _FENCE_TOKENS)
            allowed = max(_FEWEST_WORDS, int(size * per_claim))
            number += 1
            heading = clipped(section.heading, 150)
            material = fence("\n".join(listed[:size]), n=number, heading=heading, words=allowed)
            yield Piece(number, index, section.chapter, rest[:size], allowed, material)
            rest = rest[size:]


def _fit_together(pieces: Sequence[Piece], capacity: Capacity) -> bool:
    return (
        len({piece.chapter for piece in pieces}) == 1
        and sum(piece.words for piece in pieces) <= capacity.words
        and sum(estimate_tokens(piece.material) for piece in pieces) <= capacity.tokens
    )
