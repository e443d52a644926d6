"""From evidence to proposed claims, within the cap."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from research_module.contracts.base import content_id
from research_module.contracts.calls import Caller
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.layout import PRIOR
from research_module.contracts.steps import Step
from research_module.phases.synthesis.artifacts import Proposal
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.shares import by_question, distinct, fair_share
from research_module.text.counting import counted

type Passages = Mapping[str, Sequence[Evidence]]  # by question id, best first
type Claimer = Callable[[Caller, Dossier, Passages], Awaitable[Proposal]]


def new_claim(text: str, evidence: Sequence[Evidence], question_id: str | None) -> Claim:
    ids = list(dict.fromkeys(item.id for item in evidence))
    return Claim(
        id=content_id("c", text, *ids), text=text, evidence_ids=ids, question_id=question_id
    )


def quote_claim(evidence: Evidence, question_id: str | None) -> Claim:
    return new_claim(evidence.quote, [evidence], question_id)


async def quote_evidence(_caller: Caller, _dossier: Dossier, passages: Passages) -> Proposal:
    """The embedded claimer: each passage is a claim."""
    return Proposal(
        quoted=[quote_claim(item, asked) for asked, items in passages.items() for item in items]
    )


@dataclass(frozen=True)
class Proposer:
    claimer: Claimer
    limit: int | None

    async def propose(
        self, step: Step, dossier: Dossier, passages: Passages, spent: int
    ) -> Proposal:
        """`spent` claims have been checked already, and count towards the limit."""
        reused = _checked_before(dossier, passages)
        found = await self.claimer(step, dossier, self._still_to_read(dossier, passages, reused))
        room = None if self.limit is None else max(0, self.limit - spent)
        kept, cut = fair_share(distinct([*found.written, *found.quoted]), room)
        quoted = {claim.id for claim in found.quoted}
        step.summarise(
            counted(len(kept) + len(reused), "claim")
            + (f", {len(reused)} of them checked in the prior run" if reused else "")
            + (f", {len(cut)} over the cap" if cut else ""),
            claims=len(kept),
            reused=len(reused),
            cut=len(cut),
        )
        return Proposal(
            written=[claim for claim in kept if claim.id not in quoted],
            quoted=[claim for claim in kept if claim.id in quoted],
            reused=reused,
            uncited=found.uncited,
            cut=cut,
        )

    def _still_to_read(
        self, dossier: Dossier, passages: Passages, reused: Sequence[Claim]
    ) -> Passages:
        """Once reused claims fill a question's share of the cap, only new passages are read."""
        if not reused:
            return passages
        settled = {each for claim in reused for each in claim.evidence_ids}
        known = {item.id for item in dossier.run.read(PRIOR).evidence}
        held = by_question(reused)
        share = max(self.limit // len(passages), 1) if self.limit else math.inf
        left: dict[str, Sequence[Evidence]] = {}
        for asked, items in passages.items():
            done = known if len(held.get(asked, ())) >= share else settled
            if unread := [item for item in items if item.id not in done]:
                left[asked] = unread
        return left


def _checked_before(dossier: Dossier, passages: Passages) -> list[Claim]:
    """The earlier run's claims whose evidence bears on this run's questions too."""
    if not dossier.run.has(PRIOR):
        return []
    owners = {item.id: asked for asked, items in passages.items() for item in items}
    return [
        claim.model_copy(update={"question_id": owners[claim.evidence_ids[0]]})
        for claim in dossier.run.read(PRIOR).claims
        if claim.tier != "blue" and all(each in owners for each in claim.evidence_ids)
    ]
