"""Keeps a prompt inside a model's context."""

from collections.abc import Sequence


def estimate_tokens(text: str) -> int:
    """On the high side: English runs near four bytes a token, and Chinese near three."""
    return len(text.encode("utf-8", "replace")) // 3 + 1


def fitting_count(items: Sequence[str], room: int) -> int:
    """How many leading items fit in `room` tokens; at least one, if there is one."""
    used = 0
    for count, item in enumerate(items):
        used += estimate_tokens(item)
        if used > room:
            return max(count, 1)
    return len(items)
