"""The stages after the draft: critics, a search for a gap, the patch, and the polish."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from research_module.contracts.models import Model
from research_module.contracts.steps import Step
from research_module.phases.synthesis.artifacts import slot
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.sections import statements_of
from research_module.phases.synthesis.studio.critics import CRITICS, Critique, Finding, criticise
from research_module.phases.synthesis.studio.patcher import patch
from research_module.phases.synthesis.studio.patches import Patch
from research_module.phases.synthesis.studio.readability import hard_to_read
from research_module.text.counting import counted
from research_module.text.terms import terms


@dataclass(frozen=True)
class Review:
    model: Model
    search: Callable[[Desk, str], Awaitable[Desk]]

    async def __call__(self, desk: Desk) -> Desk:
        if desk.draft.extractive:  # quotations are not to be edited
            return desk
        critiques, desk = await self._criticise(desk)
        findings = [finding for critique in critiques for finding in critique.findings]
        if query := next((critique.search for critique in critiques if critique.search), ""):
            checked_before = len(desk.claims)
            desk = await self.search(desk, query)
            findings += _places_for(list(desk.claims)[checked_before:], desk)
        patched, desk = await desk.step(
            "patch", Patch, partial(self._patch, desk, findings), "Patching the draft"
        )
        desk = replace(desk, draft=patched.draft)
        polished, desk = await desk.step("polish", Patch, partial(self._polish, desk), "Polishing")
        return replace(desk, draft=polished.draft)

    async def _criticise(self, desk: Desk) -> tuple[list[Critique], Desk]:
        heard = await asyncio.gather(
            *(
                desk.step(
                    f"critiques/{name}",
                    Critique,
                    partial(criticise, self.model, desk, name),
                    f"Reviewing {name.replace('_', '-')}",
                )
                for name in CRITICS
            )
        )
        return [critique for critique, _ in heard], desk.joined([each for _, each in heard])

    async def _patch(self, desk: Desk, findings: Sequence[Finding], step: Step) -> Patch:
        result = await patch(self.model, desk, findings, step)
        applied, refused = len(result.applied), len(result.refused)
        if structural := len(result.structural):
            step.warn(
                f"Structural findings that small edits could not mend: {structural}. "
                f"They are listed in {slot('patch', Patch).path}."
            )
        step.summarise(
            f"{counted(applied, 'edit')}, {refused} refused, {structural} structural",
            edits=applied,
            refused=refused,
            structural=structural,
        )
        return result

    async def _polish(self, desk: Desk, step: Step) -> Patch:
        language = desk.dossier.brief.language
        result = await patch(self.model, desk, hard_to_read(desk.draft, language), step)
        edits, left = len(result.applied), len(hard_to_read(result.draft, language))
        step.summarise(
            f"{counted(edits, 'edit')}, {left} still hard to read", edits=edits, hard_to_read=left
        )
        return result


def _places_for(claim_ids: Sequence[str], desk: Desk) -> list[Finding]:
    """Each new claim is offered to the patcher at the finding that is closest to it in wording."""
    in_findings = [s.role == "findings" for s in desk.draft.sections for _ in s.statements()]
    said = [set(terms(statement.text)) for statement in statements_of(desk.draft.sections)]

    def closest(claim_id: str) -> int:
        wanted = set(terms(desk.claims[claim_id].text))
        return max(range(len(said)), key=lambda at: (in_findings[at], len(wanted & said[at])))

    problem = "New evidence has been found. Add it after this sentence if it fills a gap."
    return [Finding(position=closest(c), problem=problem, claim_ids=[c]) for c in claim_ids]
