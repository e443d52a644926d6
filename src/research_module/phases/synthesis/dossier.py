"""Everything that the earlier phases found, at hand."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.layout import BRIEF, COVERAGE, EVIDENCE, SOURCES
from research_module.contracts.plan import Coverage, SubQuestion
from research_module.contracts.sources import Source, SourceText
from research_module.contracts.steps import Run
from research_module.evidence.independence import Voices
from research_module.gather import shelf


@dataclass(frozen=True)
class Dossier:
    run: Run
    brief: ResearchBriefV1
    coverage: Coverage
    evidence: Mapping[str, Evidence]
    sources: Mapping[str, Source]

    @classmethod
    def of(cls, run: Run) -> "Dossier":
        return cls(
            run,
            run.read(BRIEF),
            run.read(COVERAGE),
            {evidence.id: evidence for evidence in run.read(EVIDENCE).evidence},
            {source.id: source for source in run.read(SOURCES).sources},
        )

    @cached_property
    def questions(self) -> dict[str, SubQuestion]:
        return {entry.question.id: entry.question for entry in self.coverage.questions}

    @cached_property
    def texts(self) -> dict[str, SourceText]:
        """Loaded on first use, so that a resume with nothing left to check reads none."""
        read = (source for source in self.sources.values() if source.access != "unread")
        return {source.id: shelf.load(self.run, source) for source in read}

    @cached_property
    def voices(self) -> Voices:
        return Voices(self.texts)

    @cached_property
    def own_words(self) -> list[str]:
        """What the user typed, which no writer can have invented."""
        return [self.brief.topic, *self.brief.answers]

    def evidence_for(self, claims: Iterable[Claim]) -> list[Evidence]:
        ids = dict.fromkeys(each for claim in claims for each in claim.evidence_ids)
        return [self.evidence[each] for each in ids]

    def sources_of(self, claims: Iterable[Claim]) -> list[Source]:
        ids = dict.fromkeys(evidence.source_id for evidence in self.evidence_for(claims))
        return [self.sources[each] for each in ids]

    def row_quoted(self, claim: Claim, text: str) -> Evidence | None:
        """The claim's passage, if that is a table row and `text` is no more than its cells."""
        passage = self.evidence[claim.evidence_ids[0]]
        return passage if passage.cells and passage.table_header and text == passage.quote else None

    def wording_of(self, evidence: Iterable[Evidence]) -> list[str]:
        """The passages, with the titles and headings that they stand under."""
        wording: list[str] = []
        for item in evidence:
            source = self.sources[item.source_id]
            wording += [source.title, source.name, *item.headings, *item.table_header, item.quote]
        return list(dict.fromkeys(wording))

    def evidence_by_question(self) -> dict[str, list[Evidence]]:
        """Each passage under one question, best first. Every question keeps its best passage."""
        usable = [e for e in self.evidence.values() if self.sources[e.source_id].access != "unread"]
        ranked = {question_id: _ranked(usable, question_id) for question_id in self.questions}
        owners: dict[str, str] = {}
        for question_id, passages in ranked.items():
            if best := next((e for e in passages if e.id not in owners), None):
                owners[best.id] = question_id
        for evidence in usable:
            if asked := [each for each in ranked if each in evidence.relevance]:
                owners.setdefault(evidence.id, max(asked, key=evidence.relevance.__getitem__))
        return {
            question_id: [evidence for evidence in passages if owners[evidence.id] == question_id]
            for question_id, passages in ranked.items()
        }


def _ranked(evidence: Sequence[Evidence], question_id: str) -> list[Evidence]:
    relevant = [item for item in evidence if question_id in item.relevance]
    return sorted(relevant, key=lambda item: -item.relevance[question_id])
