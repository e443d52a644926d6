"""A note's lasting worth, from 0 to 1. It depends on no query and on no clock."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter, mul, sub

_WEIGHTS = {"source_type": 0.4, "usefulness": 0.25, "authority": 0.2, "pagerank": 0.15}
_TYPES = {"primary": 1.0, "secondary": 0.6, "note": 0.5, "excerpt": 0.3, "report": 0.3}
_DAMPING = 0.85
_ITERATIONS = 10
# Ranks are whole numbers, whose sums do not depend on the order in which notes were indexed.
_UNIT = 1_000_000


def parts(kind: str, read: int, cited: int, vouchers: int, pagerank: float) -> dict[str, float]:
    """`read` and `cited` count runs, and `vouchers` the other sites and notes that cite it."""
    return {
        "source_type": _TYPES.get(kind, _TYPES["note"]),
        "usefulness": round(cited / (read + 1), 3),
        "authority": round(vouchers / (vouchers + 2), 3),
        "pagerank": pagerank,
    }


def score(
    kind: str, read: int, cited: int, vouchers: int, pagerank: float, retracted: bool
) -> float:
    if retracted:
        return 0.0
    values = parts(kind, read, cited, vouchers, pagerank)
    return round(sum(weight * values[name] for name, weight in _WEIGHTS.items()), 3)


def page_rank(edges: Sequence[tuple[int, int]]) -> dict[int, float]:
    """1 - 1/rank for each note that has a backlink, where one without any has rank 1.

    `edges` are (target, source), sorted. It runs after every edit, so its loops are left to C.
    """
    if not edges:
        return {}
    targets, sources = (list(map(itemgetter(side), edges)) for side in (0, 1))
    incoming, outgoing = Counter(targets), Counter(sources)
    # Place 0 stands for no note, so that every itemgetter gives a tuple.
    notes = [-1, *incoming, *(outgoing.keys() - incoming.keys())]
    places = {key: place for place, key in enumerate(notes)}
    along_edges = itemgetter(0, *map(places.__getitem__, sources))
    at_bounds = itemgetter(0, *accumulate(incoming.values()))
    fractions = [_DAMPING / outgoing.get(key, 1) for key in notes]
    unlinked = [_UNIT] * (len(notes) - len(incoming) - 1)
    ranks: list[int] = [_UNIT] * len(incoming)
    for _ in range(_ITERATIONS):
        shares = list(map(int, map(mul, [0, *ranks, *unlinked], fractions)))
        totals = at_bounds(list(accumulate(along_edges(shares))))
        before, ranks = ranks, [_UNIT + received for received in map(sub, totals[1:], totals)]
        if ranks == before:
            break
    return {key: round(1 - _UNIT / rank, 3) for key, rank in zip(incoming, ranks, strict=True)}
