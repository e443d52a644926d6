"""Writes the digest: the best answer, then what the sources say on each sub-question."""

from collections.abc import Mapping, Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.plan import QuestionProgress
from research_module.contracts.report import Draft, Section
from research_module.contracts.sources import Source
from research_module.phases.synthesis.digest.layout import lay_out
from research_module.phases.synthesis.digest.selection import Quote, quotes_of, select


def write_digest(
    brief: ResearchBriefV1,
    questions: Sequence[QuestionProgress],
    claims: Sequence[Claim],
    evidence: Mapping[str, Evidence],
    sources: Mapping[str, Source],
    words: int,
) -> Draft:
    asked = [item.question for item in questions]
    chosen = select(quotes_of(asked, claims, evidence), words)
    if not chosen:
        return Draft(sections=[])
    answer: list[Quote] = []
    for question in asked:
        own = [quote for quote in chosen if quote.question.id == question.id]
        answer += own[:1]
    sections = [Section(role="answer", blocks=lay_out(answer, sources))]
    for question in asked:
        own = [q for q in chosen if q.question.id == question.id and q not in answer]
        if own:
            blocks = lay_out(own, sources)
            sections.append(
                Section(
                    heading=question.heading or question.text,
                    question_ids=[question.id],
                    blocks=blocks,
                )
            )
    return Draft(sections=sections)
