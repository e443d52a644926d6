"""A note's lasting worth, from 0 to 1. It depends on no query and on no clock."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

_WEIGHTS = {"source_type": 0.4, "usefulness": 0.25, "authority": 0.2, "pagerank": 0.15}
_TYPES = {"primary": 1.0, "secondary": 0.6, "note": 0.5, "excerpt": 0.3, "report": 0.3}
_DAMPING = 0.85
_ITERATIONS = 20


def parts(source_type: str, read: int, cited: int, vouchers: int, rank: float) -> dict[str, float]:
    """`read` and `cited` count runs, and `vouchers` the other sites and notes that cite it."""
    return {
        "source_type": _TYPES.get(source_type, _TYPES["note"]),
        "usefulness": round(cited / (read + 1), 3),
        "authority": round(vouchers / (vouchers + 2), 3),
        "pagerank": round(1 - 1 / rank, 3),
    }


def score(parts: Mapping[str, float]) -> float:
    if parts["retracted"]:
        return 0.0
    return round(sum(weight * parts[name] for name, weight in _WEIGHTS.items()), 3)


def page_rank(notes: Sequence[int], edges: Collection[tuple[int, int]]) -> dict[int, float]:
    """Scaled so that a note nobody links to has 1, however large the vault is."""
    incoming: dict[int, list[int]] = {}
    for source, target in edges:
        incoming.setdefault(target, []).append(source)
    outgoing = Counter(source for source, _ in edges)
    ranks = dict.fromkeys(notes, 1.0)
    for _ in range(_ITERATIONS):
        share = {key: _DAMPING * ranks[key] / count for key, count in outgoing.items()}.__getitem__
        # An exact sum, so that the order in which notes were indexed changes nothing.
        ranks |= {key: 1 + math.fsum(map(share, sources)) for key, sources in incoming.items()}
    return ranks
