"""What a planner is asked and what it gives back, and the planner that needs no model."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.briefings import Briefing
from research_module.contracts.plan import SubQuestion
from research_module.contracts.skills import Skill
from research_module.contracts.steps import Run, Step
from research_module.gather.holdings import Holdings
from research_module.gather.proposals import distinct
from research_module.gather.retrieval.retriever import Retriever
from research_module.phases.planner.embedded import plan_questions
from research_module.phases.planner.skill_matching import with_matching_skills


@dataclass(frozen=True, kw_only=True)
class Commission:
    brief: ResearchBriefV1
    limit: int
    for_the_web: bool  # then the planner must not look at what the run holds
    answered: Sequence[SubQuestion]  # by a prior run
    skills: Sequence[Skill] = ()  # a planner reads only their names and descriptions


@dataclass(frozen=True)
class Planned:
    briefings: list[Briefing]
    critique: list[str] = field(default_factory=list[str])


type Planner = Callable[[Run, Step, Commission], Awaitable[Planned]]


@dataclass(frozen=True)
class EmbeddedPlanner:
    holdings: Holdings

    async def __call__(self, run: Run, step: Step, commission: Commission) -> Planned:
        corpora = [] if commission.for_the_web else await self.holdings.corpora(run, step)
        corpus, retriever = next(iter(corpora), None), Retriever(None)  # a glance is not reranked
        asked = [text for text in commission.brief.key_questions if text.strip()]
        questions: list[SubQuestion] = []
        for position, text in enumerate(asked[: commission.limit], 1):
            # Each key question still to come keeps a place.
            room = max(commission.limit - len(questions) - (len(asked) - position), 1)
            part = commission.brief.model_copy(update={"topic": text, "key_questions": [text]})
            questions += await asyncio.to_thread(plan_questions, part, corpus, retriever, room)
        questions = [
            with_matching_skills(q, commission.brief, commission.skills) for q in questions
        ]
        return Planned([Briefing(question=question) for question in distinct(questions)])
