"""How many claims of each tier rest on each source."""

from collections import Counter
from dataclasses import dataclass

from research_module.contracts.evidence import Tier
from research_module.render.citations import Citations, title_of
from research_module.render.view import TIERS
from research_module.render.wording import Wording

_MAX_BARS = 12


@dataclass(frozen=True)
class Segment:
    tier: Tier
    count: int
    # In percent of the longest bar.
    start: float
    width: float


@dataclass(frozen=True)
class Bar:
    label: str
    segments: list[Segment]


def chart_of(citations: Citations, words: Wording) -> list[Bar]:
    claims: dict[str, set[str]] = {}
    for claim_id in citations.claims:
        for evidence in citations.evidence_for([claim_id]):
            claims.setdefault(evidence.source_id, set()).add(claim_id)
    ranked = sorted(claims.items(), key=lambda item: -len(item[1]))
    rows = [(title_of(citations.sources[source]), ids) for source, ids in ranked]
    if len(rows) > _MAX_BARS:
        rows, rest = rows[: _MAX_BARS - 1], rows[_MAX_BARS - 1 :]
        others = {claim_id for _, ids in rest for claim_id in ids}
        rows.append((words["other_sources"].format(len(rest)), others))
    longest = max((len(ids) for _, ids in rows), default=1)
    return [
        Bar(label, _segments(Counter(citations.claims[i].tier for i in ids), longest))
        for label, ids in rows
    ]


def _segments(counts: Counter[Tier], longest: int) -> list[Segment]:
    segments: list[Segment] = []
    start = 0.0
    for tier in TIERS:
        if counts[tier]:
            width = 100 * counts[tier] / longest
            segments.append(Segment(tier, counts[tier], round(start, 2), round(width, 2)))
            start += width
    return segments
