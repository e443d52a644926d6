"""Splits the run's sources and researchers between tasks, before any of them starts."""

import math
from collections.abc import Sequence

from research_module.contracts.settings import RunSettings

# Breadth first, but later rounds must have something left to go deep with.
_ROUND_SHARE = 0.6
_CHALLENGE_SHARE = 0.1


def round_allowance(settings: RunSettings, number: int, in_use: int, *, challenged: bool) -> int:
    held_back = int(settings.max_sources * _CHALLENGE_SHARE) if challenged else 0
    left = max(settings.max_sources - held_back - in_use, 0)
    return left if number == settings.rounds else math.ceil(left * _ROUND_SHARE)


def fair_share(settings: RunSettings) -> int:
    return math.ceil(settings.max_sources / settings.angles)


def split(allowance: int, tasks: int, most: int) -> list[int]:
    """As evenly as can be, with the remainder to the first."""
    each, remainder = divmod(allowance, tasks)
    return [min(each + (index < remainder), most) for index in range(tasks)]


def deal(researchers: Sequence[str], tasks: int) -> list[list[str]]:
    """In turn, so that every researcher has a task and every task a researcher."""
    hands: list[list[str]] = [[] for _ in range(tasks)]
    if researchers and tasks:
        for turn in range(max(tasks, len(researchers))):
            hands[turn % tasks].append(researchers[turn % len(researchers)])
    return hands
