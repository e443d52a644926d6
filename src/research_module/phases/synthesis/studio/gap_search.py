"""One targeted search for what a critic found missing."""

from dataclasses import dataclass, replace

from research_module.contracts.base import content_id
from research_module.contracts.plan import QuestionProgress, SubQuestion
from research_module.contracts.steps import Step
from research_module.gather.assignment import Assignment
from research_module.gather.findings import Findings, merge_evidence, merge_sources, were_read
from research_module.gather.gatherer import Gatherer
from research_module.gather.privacy import is_public
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.verification import Verification
from research_module.text.counting import counted

_MOST_NEW_SOURCES = 3
_MOST_PASSAGES = 6


@dataclass(frozen=True)
class GapSearch:
    gatherer: Gatherer
    verification: Verification

    async def __call__(self, desk: Desk, query: str) -> Desk:
        """What it finds passes the same gate, and joins the end of the ledger."""
        if desk.settings.max_claims and len(desk.claims) >= desk.settings.max_claims:
            return desk
        dossier = desk.dossier
        question = _question(query, dossier)
        known = were_read(dossier.sources.values())
        room = max(0, min(_MOST_NEW_SOURCES, desk.settings.max_sources - len(known)))

        async def work(step: Step) -> Findings:
            task = Assignment(brief=dossier.brief, question=question, new_sources=room, known=known)
            found = await self.gatherer.gather(dossier.run, step, task)
            step.summarise(counted(len(found.evidence), "passage"), passages=len(found.evidence))
            return found

        found, desk = await desk.step("gap/findings", Findings, work, "Searching to fill a gap")
        fresh = [item for item in found.evidence if item.id not in dossier.evidence]
        if not fresh:
            return desk
        desk = replace(desk, dossier=_extended(dossier, found))
        return await self.verification.add_claims(
            desk, {question.id: fresh[:_MOST_PASSAGES]}, "gap"
        )


def _question(query: str, dossier: Dossier) -> SubQuestion:
    # The critic read the draft and the brief, so its query may carry a local file's words.
    private = dossier.brief.private or not all(map(is_public, dossier.sources.values()))
    return SubQuestion(
        id=content_id("q", "gap", query), text=query, queries=[query], origin="gap", private=private
    )


def _extended(dossier: Dossier, found: Findings) -> Dossier:
    asked = [
        *dossier.coverage.questions,
        QuestionProgress(question=found.question, status="answered"),
    ]
    return replace(
        dossier,
        coverage=dossier.coverage.model_copy(update={"questions": asked}),
        evidence={e.id: e for e in merge_evidence([*dossier.evidence.values(), *found.evidence])},
        sources={s.id: s for s in merge_sources([*dossier.sources.values(), *found.sources])},
    )
