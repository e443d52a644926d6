"""Gives every checked claim a section."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from research_module.contracts.calls import Caller
from research_module.contracts.plan import SubQuestion
from research_module.contracts.report import Outline, OutlineSection
from research_module.contracts.steps import Step
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.shares import by_question
from research_module.text.counting import counted

# Headings, each with the questions to be answered under it.
type Outliner = Callable[[Caller, Desk], Awaitable[Sequence[OutlineSection]]]


async def follow_the_plan(_caller: Caller, desk: Desk) -> Sequence[OutlineSection]:
    """The embedded outliner: the planner's seed stands."""
    return desk.outline.sections


@dataclass(frozen=True)
class Outlining:
    outliner: Outliner

    async def __call__(self, desk: Desk) -> Desk:
        async def work(step: Step) -> Outline:
            outline = _filled(await self.outliner(step, desk), desk)
            step.summarise(
                counted(len(outline.sections), "section"), sections=len(outline.sections)
            )
            return outline

        outline, after = await desk.step("outline", Outline, work, "Outlining the report")
        return replace(after, outline=outline)


def heading_of(question: SubQuestion) -> str:
    return question.heading or question.text


def _filled(proposed: Sequence[OutlineSection], desk: Desk) -> Outline:
    """A question that was left out joins its parent's section, or gets one of its own."""
    sections = list(proposed)
    homes: dict[str, int] = {}
    for index, section in enumerate(sections):
        for question_id in section.question_ids:
            homes.setdefault(question_id, index)
    for question in desk.dossier.questions.values():
        if question.id in homes:
            continue
        homes[question.id] = homes.get(question.parent_id or "", len(sections))
        if homes[question.id] == len(sections):
            chapter = sections[-1].chapter if sections else ""
            sections.append(OutlineSection(heading=heading_of(question), chapter=chapter))
    claims = by_question(desk.ledger.claims)
    filled: list[OutlineSection] = []
    for index, section in enumerate(sections):
        asked = [each for each, home in homes.items() if home == index and each in claims]
        if claim_ids := [claim.id for each in asked for claim in claims[each]]:
            filled.append(
                section.model_copy(update={"question_ids": asked, "claim_ids": claim_ids})
            )
    return Outline(sections=filled)
