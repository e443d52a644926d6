"""A claim that is a quote, with what the digest has to know about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.plan import SubQuestion
from research_module.text.cohesion import opens_with_pronoun
from research_module.text.sentences import count_words
from research_module.text.terms import terms, words

_SAME_WORDING = 0.7
_NEGATIONS = frozenset({"no", "not", "never", "cannot", "t", "nicht", "kein", "keine"})
_REACH = 3500  # characters between a quote and the one it leans on
_UNRANKED = 0.5
_OWN_QUESTION = 0.1


@dataclass(frozen=True, eq=False)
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

    @property
    def introduces(self) -> bool:
        return self.claim.text.endswith((":", "："))

    @property
    def place(self) -> tuple[str, ...]:
        return self.evidence.source_id, *self.evidence.headings

    @property
    def table(self) -> tuple[str, ...] | None:
        return (*self.place, *self.evidence.table_header) if self.evidence.cells else None

    def belonging(self, root: SubQuestion, question_id: str) -> float:
        """More, when it stands under a heading that says what the question's heading says."""
        heading = set(terms(root.heading))
        shared = heading.intersection(terms(" ".join(self.evidence.headings[-1:])))
        own = _OWN_QUESTION if question_id == self.question.id else 0
        relevance = self.evidence.relevance.get(question_id, 0) + own
        return relevance * (1 + len(shared) / max(len(heading), 1))

    def overlaps(self, other: "Quote") -> bool:
        a, b = self.evidence, other.evidence
        return a.source_id == b.source_id and a.start < b.end and b.start < a.end

    def continues(self, other: "Quote") -> bool:
        """It is the next sentence of the same paragraph."""
        a, b = self.evidence, other.evidence
        return a.source_id == b.source_id and 0 <= a.start - b.end <= 1

    def holds(self, other: "Quote") -> bool:
        a, b = self.evidence, other.evidence
        return a.source_id == b.source_id and a.start <= b.start and b.end <= a.end

    def repeats(self, other: "Quote") -> bool:
        """Nearly the same words. Another figure, a negation or another row is another fact."""
        shared, either = self.wording & other.wording, self.wording | other.wording
        if len(shared) < _SAME_WORDING * len(either):
            return False
        differing = either - shared
        if differing and self.evidence.kind == "table_row":
            return False
        # The same sentence about two subjects differs only in a name.
        names = {word.lower() for word in self.claim.text.split() if word != word.lower()}
        return not any(w[0].isdigit() or w in _NEGATIONS or w in names for w in differing)

    def leans_on(self, quotes: Sequence["Quote"]) -> "Quote | None":
        """The lead-in of a list item, or the quote that names whom a pronoun stands for."""
        is_item = self.evidence.kind == "list_item" and not self.introduces
        if not is_item and not opens_with_pronoun(self.claim.text):
            return None
        earlier = [
            other
            for other in quotes
            if other.place == self.place
            and 0 <= self.evidence.start - other.evidence.end <= _REACH
            and other.introduces == is_item
        ]
        earlier.sort(key=lambda other: (other.evidence.start, other.length))
        return (earlier[-1] if is_item else earlier[0]) if earlier else None


def quotes_of(
    questions: Sequence[SubQuestion], claims: Sequence[Claim], evidence: Mapping[str, Evidence]
) -> list[Quote]:
    """Best first, each claim once for every question that it was found for."""
    quotes: list[Quote] = []
    for claim in claims:
        item = evidence[claim.evidence_ids[0]]
        owners = [question for question in questions if question.id in item.relevance]
        owners = owners or [q for q in questions if q.id == claim.question_id] or questions[:1]
        quotes += [Quote(claim, item, q, item.relevance.get(q.id, _UNRANKED)) for q in owners]
    return sorted(quotes, key=lambda q: (-q.relevance, q.evidence.source_id, q.evidence.start))
