"""The stage that turns passages into a ledger of checked, graded claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from research_module.contracts.errors import NoEvidenceError
from research_module.contracts.evidence import Claim
from research_module.contracts.gate import Ruling
from research_module.contracts.report import Rejected
from research_module.contracts.steps import Step
from research_module.contracts.web import Scholar
from research_module.evidence.conflicts import find_conflicts
from research_module.evidence.retractions import blocked_by_retraction, check_retractions
from research_module.evidence.tiers import grade
from research_module.phases.synthesis.artifacts import Ledger, Proposal
from research_module.phases.synthesis.claims import Passages, Proposer, new_claim, quote_claim
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.examiner import Examiner, Exhibit, Outcome, uncited
from research_module.phases.synthesis.shares import distinct
from research_module.text.counting import counted


@dataclass(frozen=True)
class Verification:
    proposer: Proposer
    examiner: Examiner
    scholar: Scholar | None

    async def __call__(self, desk: Desk) -> Desk:
        desk = await self.add_claims(desk, desk.dossier.evidence_by_question(), "claims")
        if not desk.ledger.claims:
            raise nothing_to_report(desk.ledger.rejected)
        return desk

    async def add_claims(self, desk: Desk, passages: Passages, folder: str) -> Desk:
        """Claims already in the ledger keep their places, and so their numbers in prompts."""
        dossier, before = desk.dossier, desk.ledger

        async def propose(step: Step) -> Proposal:
            proposing = self.proposer.propose(step, dossier, passages, len(before.claims))
            return await self.examiner.read_ahead(dossier, during=proposing)

        proposal, desk = await desk.step(
            f"{folder}/proposed", Proposal, propose, "Drawing claims from the evidence"
        )
        checked, desk = await desk.step(
            f"{folder}/checked",
            Ledger,
            lambda step: self._check(step, dossier, proposal),
            "Checking each claim",
        )
        ledger, desk = await desk.step(
            f"{folder}/weighed",
            Ledger,
            lambda step: self._weigh(step, dossier, before, checked),
            "Weighing the sources",
        )
        return replace(desk, ledger=ledger)

    async def _check(self, step: Step, dossier: Dossier, proposal: Proposal) -> Ledger:
        written = await self._examine(step, dossier, proposal.written, quoted=False)
        claims = [
            *proposal.reused,
            *(_ruled(c, outcome) for c, outcome in written if outcome.passed),
        ]
        used = {each for claim in claims for each in claim.evidence_ids}
        # A passage that verifiers spoke against must not come back as its own quote.
        used |= {each for c, outcome in written if outcome.voted_down for each in c.evidence_ids}
        replacements = [
            quote_claim(outcome.exhibit.evidence[0], claim.question_id)
            for claim, outcome in written
            if claim.evidence_ids[0] not in used
        ]
        quotes = distinct([*proposal.quoted, *replacements])
        quoted = await self._examine(step, dossier, quotes, quoted=True)
        claims = distinct(
            [*claims, *(_ruled(c, outcome) for c, outcome in quoted if outcome.passed)]
        )
        rejected = [o.rejected(dossier) for _, o in (*written, *quoted) if not o.passed]
        rejected += [uncited(text).rejected(dossier) for text in proposal.uncited]
        summarise_checks(step, len(claims), rejected)
        return Ledger(claims=claims, rejected=rejected, cut=proposal.cut)

    async def _examine(
        self, step: Step, dossier: Dossier, claims: Sequence[Claim], *, quoted: bool
    ) -> list[tuple[Claim, Outcome]]:
        exhibits = [Exhibit(claim.text, dossier.evidence_for([claim]), quoted) for claim in claims]
        return list(zip(claims, await self.examiner.examine(step, dossier, exhibits), strict=True))

    async def _weigh(self, step: Step, dossier: Dossier, before: Ledger, new: Ledger) -> Ledger:
        # Looked up now so that no argument is built on a retracted work, and again at the end.
        looked_up = await check_retractions(step, self.scholar, dossier.sources_of(new.claims))
        current = replace(dossier, sources={source.id: source for source in looked_up})
        standing, rejected = list(before.claims), [*before.rejected, *new.rejected]
        for claim in new.claims:
            if reason := blocked_by_retraction(claim.text, current.sources_of([claim])):
                exhibit = Exhibit(claim.text, dossier.evidence_for([claim]))
                rejected.append(retracted(exhibit, reason).rejected(dossier))
            else:
                standing.append(claim)
        claims = grade(distinct(standing), dossier.evidence, dossier.texts, dossier.voices)
        conflicts = find_conflicts(claims, dossier.evidence)
        green = sum(claim.tier == "green" for claim in claims)
        clashes = sum(conflict.kind == "contradiction" for conflict in conflicts)
        step.summarise(
            f"{green} of {counted(len(claims), 'claim')} well sourced, "
            f"{counted(clashes, 'contradiction')}",
            green=green,
            yellow=len(claims) - green,
            contradictions=clashes,
        )
        cut = [*before.cut, *new.cut]
        withdrawn = [*before.retracted, *(s for s in looked_up if s.retraction == "retracted")]
        return Ledger(
            claims=claims, rejected=rejected, cut=cut, conflicts=conflicts, retracted=withdrawn
        )


def retracted(exhibit: Exhibit, reason: str) -> Outcome:
    return Outcome(exhibit, Ruling(verdict="unsupported", reason=reason))


def summarise_checks(step: Step, passed: int, rejected: Sequence[Rejected]) -> None:
    unchecked = sum(entry.verdict == "unchecked" for entry in rejected)
    failed = len(rejected) - unchecked
    step.summarise(
        f"{passed} supported, {failed} rejected, {unchecked} unchecked",
        supported=passed,
        rejected=failed,
        unchecked=unchecked,
    )


def nothing_to_report(rejected: Sequence[Rejected]) -> NoEvidenceError:
    cause = (
        f"No claim passed the checks, of {len(rejected)} drawn from the sources"
        if rejected
        else "The sources hold nothing that answers the question"
    )
    return NoEvidenceError(
        cause, "See what was read with `research show dossier`, then reword it or add a --source."
    )


def _ruled(claim: Claim, outcome: Outcome) -> Claim:
    ruling = outcome.ruling
    worded = new_claim(outcome.exhibit.text, outcome.exhibit.evidence, claim.question_id)
    return worded.model_copy(
        update={"verdict": ruling.verdict, "reason": ruling.reason, "votes": ruling.votes}
    )
