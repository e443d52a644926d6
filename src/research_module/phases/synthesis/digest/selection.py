"""Choosing which quotes fit in the report: the best of each question, and nothing twice."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace

from research_module.contracts.plan import SubQuestion
from research_module.phases.synthesis.digest.quotes import Quote

_CROWDING = 0.5
_LESSER_LEAD = 0.75
_WORTH_SHOWING = 0.2
_LEAD_OF_A_BROAD_TOPIC = 0.6
_MISFITS_BEFORE_FULL = 4


def select(quotes: Sequence[Quote], budget: int, *, seeks_fact: bool) -> list[Quote]:
    """In the order of choice. A question's turn comes less often the more room it has taken."""
    waiting = _queues(quotes)
    share = budget / max(len(waiting), 1)
    taken = Counter[str]()
    chosen: list[Quote] = []
    misfits = 0

    def urgency(quote: Quote) -> tuple[bool, float]:
        question = quote.question
        unheard = not taken[question.id] and question.origin != "lead"
        crowding = 1 + _CROWDING * taken[question.id] / share
        return unheard, _weight(question, seeks_fact=seeks_fact) * quote.relevance / crowding

    # Filling the last few words would only let in whatever is shortest.
    while misfits < _MISFITS_BEFORE_FULL and (heads := [q[0] for q in waiting.values() if q]):
        quote = waiting[max(heads, key=urgency).question.id].popleft()
        grown = _with(chosen, quote, quotes)
        if _length(grown) > budget:
            misfits += bool(chosen)
        else:
            taken[quote.question.id] += _length(grown) - _length(chosen)
            chosen = grown
    return chosen


def _weight(question: SubQuestion, *, seeks_fact: bool) -> float:
    if question.origin != "lead":
        return 1
    return (1 if question.important else _LESSER_LEAD) * (
        1 if seeks_fact else _LEAD_OF_A_BROAD_TOPIC
    )


def _queues(quotes: Sequence[Quote]) -> dict[str, deque[Quote]]:
    queues: dict[str, deque[Quote]] = {}
    for quote in quotes:
        if not quote.introduces:
            queue = queues.setdefault(quote.question.id, deque())
            if not queue or quote.relevance >= _WORTH_SHOWING * queue[0].relevance:
                queue.append(quote)
    return queues


def _length(quotes: Sequence[Quote]) -> int:
    return sum(quote.length for quote in quotes)


def _with(chosen: list[Quote], quote: Quote, quotes: Sequence[Quote]) -> list[Quote]:
    """A longer quote takes the place of the shorter ones that it holds."""
    overlapped = [other for other in chosen if quote.overlaps(other)]
    if any(other.holds(quote) or not quote.holds(other) for other in overlapped):
        return chosen
    if overlapped:
        # It is as relevant as the best that it holds.
        rated = (pair for each in (quote, *overlapped) for pair in each.evidence.relevance.items())
        relevance = dict(sorted(rated))
        evidence = quote.evidence.model_copy(update={"relevance": relevance})
        longer = replace(overlapped[0], claim=quote.claim, evidence=evidence)
        return [longer if q is overlapped[0] else q for q in chosen if q not in overlapped[1:]]
    if any(quote.repeats(other) for other in chosen):
        return chosen
    support = quote.leans_on(quotes)
    if support is None or any(other.overlaps(support) for other in chosen):
        return [*chosen, quote]
    return [*chosen, quote, replace(support, question=quote.question)]
