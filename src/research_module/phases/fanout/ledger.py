"""What the fan-out has learnt so far. A resume rebuilds it from the steps that are done."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from research_module.contracts.base import Slot
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import QuestionProgress, SubQuestion
from research_module.contracts.sources import Source
from research_module.gather.findings import Findings, merge_evidence, merge_sources, were_read


@dataclass
class Ledger:
    slots: list[Slot[Any]]  # all that shaped it, and so the inputs of the next step
    questions: dict[str, QuestionProgress] = field(default_factory=dict[str, QuestionProgress])
    findings: list[Findings] = field(default_factory=list[Findings])  # in plan order
    evidence: list[Evidence] = field(default_factory=list[Evidence])
    sources: list[Source] = field(default_factory=list[Source])

    @property
    def sources_in_use(self) -> list[Source]:
        return were_read(self.sources)

    @property
    def failed_researchers(self) -> set[str]:
        return {name for found in self.findings for name in found.failed_researchers}

    def record(self, slot: Slot[Findings], found: Findings) -> None:
        self.slots.append(slot)
        self.findings.append(found)
        self.evidence = merge_evidence([*self.evidence, *found.evidence])
        self.sources = merge_sources([*self.sources, *found.sources])
        question = found.question
        failure = "" if self.has_evidence(question) else found.failure
        self.questions[question.id] = QuestionProgress(
            question=question, status="open", failure=failure
        )

    def update(self, entries: Iterable[QuestionProgress]) -> None:
        self.questions |= {entry.question.id: entry for entry in entries}

    def has_evidence(self, question: SubQuestion) -> bool:
        return any(question.id in item.relevance for item in self.evidence)

    def was_tried(self, question: SubQuestion) -> bool:
        """In just this way: with new queries or links, a question is worth another round."""
        way = (question.id, question.queries, question.links)
        tried = (found.question for found in self.findings)
        return any(way == (other.id, other.queries, other.links) for other in tried)
