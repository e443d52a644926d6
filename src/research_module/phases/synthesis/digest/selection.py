"""Choosing which quotes fit in the report: the best of each question, and nothing twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.plan import SubQuestion
from research_module.text.cohesion import opens_with_pronoun
from research_module.text.sentences import count_words
from research_module.text.terms import words

CROWDING = 0.5
LEAD = 0.9
SAME = 0.75
FLOOR = 0.2
_ANTECEDENT_REACH = 1500


@dataclass(frozen=True)
class Quote:
    claim: Claim
    evidence: Evidence
    question: SubQuestion
    relevance: float

    @cached_property
    def length(self) -> int:
        return count_words(self.claim.text)

    @cached_property
    def wording(self) -> frozenset[str]:
        return frozenset(words(self.claim.text))

    def overlaps(self, other: "Quote") -> bool:
        a, b = self.evidence, other.evidence
        return a.source_id == b.source_id and a.start < b.end and b.start < a.end

    def holds(self, other: "Quote") -> bool:
        a, b = self.evidence, other.evidence
        return a.source_id == b.source_id and a.start <= b.start and b.end <= a.end

    def repeats(self, other: "Quote") -> bool:
        """Nearly the same words. Other figures make another fact, and so does another row."""
        new = self.wording - other.wording
        if any(word[0].isdigit() for word in new) or (new and self.evidence.kind == "table_row"):
            return False
        return len(self.wording & other.wording) >= SAME * len(self.wording | other.wording)


def quotes_of(
    questions: Sequence[SubQuestion], claims: Sequence[Claim], evidence: Mapping[str, Evidence]
) -> list[Quote]:
    """Each claim once for every question that it was found for."""
    quotes: list[Quote] = []
    for claim in claims:
        item = evidence[claim.evidence_ids[0]]
        owners = [question for question in questions if question.id in item.relevance]
        owners = owners or [q for q in questions if q.id == claim.question_id] or questions[:1]
        quotes += [Quote(claim, item, q, item.relevance.get(q.id, 0.5)) for q in owners]
    return sorted(quotes, key=lambda q: (-q.relevance, q.evidence.source_id, q.evidence.start))


def select(quotes: Sequence[Quote], budget: int) -> list[Quote]:
    """In the order of choice. A question's turn comes less often the more room it has taken."""
    waiting: dict[str, list[Quote]] = {}
    for quote in quotes:
        waiting.setdefault(quote.question.id, []).append(quote)
    for queue in waiting.values():
        queue[:] = [quote for quote in queue if quote.relevance >= FLOOR * queue[0].relevance]
    share = budget / max(len(waiting), 1)
    taken = Counter[str]()
    chosen: list[Quote] = []

    def urgency(quote: Quote) -> float:
        weight = LEAD if quote.question.origin == "lead" else 1
        return weight * quote.relevance / (1 + CROWDING * taken[quote.question.id] / share)

    while heads := [queue[0] for queue in waiting.values() if queue]:
        quote = max(heads, key=urgency)
        waiting[quote.question.id].pop(0)
        grown = _with(chosen, quote, quotes)
        if grown is not None and _length(grown) <= budget:
            taken[quote.question.id] += _length(grown) - _length(chosen)
            chosen = grown
    return chosen


def _length(quotes: Sequence[Quote]) -> int:
    return sum(quote.length for quote in quotes)


def _with(chosen: list[Quote], quote: Quote, quotes: Sequence[Quote]) -> list[Quote] | None:
    """A longer quote takes the place of the shorter one that it holds."""
    overlapped = [other for other in chosen if quote.overlaps(other)]
    if any(other.holds(quote) or not quote.holds(other) for other in overlapped):
        return None
    if overlapped:
        longer = Quote(quote.claim, quote.evidence, overlapped[0].question, overlapped[0].relevance)
        return [longer if q is overlapped[0] else q for q in chosen if q not in overlapped[1:]]
    if any(quote.repeats(other) for other in chosen):
        return None
    antecedent = _antecedent(quote, quotes)
    if antecedent is None:
        return [*chosen, quote]
    shown = next((other for other in chosen if other.overlaps(antecedent)), None)
    beside = Quote(quote.claim, quote.evidence, (shown or antecedent).question, quote.relevance)
    return [*chosen, beside] if shown else [*chosen, antecedent, beside]


def _antecedent(quote: Quote, quotes: Sequence[Quote]) -> Quote | None:
    """The earliest quote of the same section, when this one says "it" or "she"."""
    if not opens_with_pronoun(quote.claim.text):
        return None
    own = quote.evidence
    earlier = [
        other
        for other in quotes
        if (other.evidence.source_id, other.evidence.headings) == (own.source_id, own.headings)
        and other.question is quote.question
        and 0 <= own.start - other.evidence.end <= _ANTECEDENT_REACH
    ]
    return min(earlier, key=lambda other: (other.evidence.start, other.length), default=None)
