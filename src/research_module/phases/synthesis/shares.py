"""Shares a limit among questions, so that none is crowded out."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from research_module.contracts.evidence import Claim


def by_question(claims: Iterable[Claim]) -> dict[str | None, list[Claim]]:
    groups: dict[str | None, list[Claim]] = {}
    for claim in claims:
        groups.setdefault(claim.question_id, []).append(claim)
    return groups


def in_turns(claims: Iterable[Claim]) -> list[Claim]:
    """Every question's first claim, then every question's second, and so on."""
    turns = zip_longest(*by_question(claims).values())
    return [claim for turn in turns for claim in turn if claim is not None]


def fair_share(claims: Sequence[Claim], limit: int | None) -> tuple[list[Claim], list[Claim]]:
    """Those kept and those cut, each in their old order."""
    kept = {claim.id for claim in in_turns(claims)[:limit]}
    return [c for c in claims if c.id in kept], [c for c in claims if c.id not in kept]


def distinct(claims: Iterable[Claim]) -> list[Claim]:
    first: dict[str, Claim] = {}
    for claim in claims:
        first.setdefault(claim.id, claim)
    return list(first.values())
