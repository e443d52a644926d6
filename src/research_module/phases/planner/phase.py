"""The Planner phase: from the locked brief to questions, prompts and a first outline."""

from dataclasses import dataclass
from functools import partial

from research_module.contracts.base import Artifact, content_id
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.briefings import Briefing, Briefings
from research_module.contracts.errors import FailureCategory, LimitError, ResearchError
from research_module.contracts.layout import BRIEF, BRIEFINGS, OUTLINE_SEED, PLAN, PLAN_VIEW, PRIOR
from research_module.contracts.plan import ResearchPlan, SubQuestion
from research_module.contracts.report import Outline, OutlineSection
from research_module.contracts.settings import RunSettings
from research_module.contracts.skills import Skills
from research_module.contracts.steps import Run, Step
from research_module.engine import envelopes
from research_module.gather.holdings import holding_slots, holds_private_text
from research_module.gather.privacy import made_private, public_brief
from research_module.gather.scouting import research_prompt
from research_module.gather.skills import pinned_skills, skills_named
from research_module.gather.viewing import remove_other_views
from research_module.phases.planner.planning import Commission, Planned, Planner
from research_module.phases.planner.views import render_plan
from research_module.text.counting import counted

FAILURE_PATH = "01-aar/failure.json"
_PROMPTS = "01-aar/prompts"


class PlannerFailure(Artifact):
    artifact_kind = "planner_failure"

    category: FailureCategory
    cause: str
    next_step: str


@dataclass(frozen=True, kw_only=True)
class PlannerPhase:
    settings: RunSettings
    planner: Planner
    at_a_limit: Planner  # costs nothing

    async def __call__(self, run: Run) -> None:
        inputs = [BRIEF, *holding_slots(run)]
        await run.step("plan", PLAN, partial(self._plan, run), inputs=inputs, title="Plan")
        work = partial(_seed_outline, run)
        await run.step("outline", OUTLINE_SEED, work, inputs=[PLAN], title="Seed the outline")
        await run.view(PLAN_VIEW, lambda: render_plan(run.read(PLAN)), inputs=[PLAN])

    async def _plan(self, run: Run, step: Step) -> ResearchPlan:
        brief = run.read(BRIEF)
        pinned = pinned_skills(run)
        for warning in pinned.warnings:
            step.warn(warning)
        kept_back = self._private_questions(brief)
        planned = await self._ask_planner(run, step, self._commission(run, len(kept_back)))
        briefings = planned.briefings
        if not self.settings.web and holds_private_text(run):
            briefings = [
                b.model_copy(update={"question": made_private(b.question)}) for b in briefings
            ]
        taken = {briefing.question.id for briefing in briefings}
        briefings += [Briefing(question=q) for q in kept_back if q.id not in taken]

        step.write(BRIEFINGS, Briefings(briefings=briefings))
        prompts = {f"{n:02}": _prompt_view(brief, b, pinned) for n, b in enumerate(briefings, 1)}
        for name, prompt in prompts.items():
            step.write_view(f"{_PROMPTS}/{name}.md", prompt)
        remove_other_views(run.root, _PROMPTS, prompts)
        step.summarise(counted(len(briefings), "question"), questions=len(briefings))
        return ResearchPlan(questions=[b.question for b in briefings], critique=planned.critique)

    async def _ask_planner(self, run: Run, step: Step, commission: Commission) -> Planned:
        (run.root / FAILURE_PATH).unlink(missing_ok=True)
        try:
            return await self.planner(run, step, commission)
        except ResearchError as error:
            failure = PlannerFailure(
                category=error.category, cause=error.cause, next_step=error.next_step
            )
            step.write_view(FAILURE_PATH, envelopes.encode(failure).decode())
            if not isinstance(error, LimitError):
                raise
            step.degrade(error)
        return await self.at_a_limit(run, step, commission)

    def _commission(self, run: Run, kept_back: int) -> Commission:
        """Questions that go to the web are planned without sight of anything private."""
        web, brief = self.settings.web, run.read(BRIEF)
        # Where a person has edited the topic, a key question that only repeated it follows.
        asked = [brief.topic if q == self.settings.topic else q for q in brief.key_questions]
        brief = brief.model_copy(update={"key_questions": asked})
        answered = run.read(PRIOR).answered if run.has(PRIOR) else []
        return Commission(
            brief=public_brief(brief) if web else brief,
            limit=self.settings.angles - kept_back,
            for_the_web=web,
            answered=[question for question in answered if not (web and question.private)],
            skills=pinned_skills(run).skills,
        )

    def _private_questions(self, brief: ResearchBriefV1) -> list[SubQuestion]:
        """A private brief's own questions, which only what the run holds may answer."""
        if not (self.settings.web and brief.private):
            return []
        texts = [text for text in dict.fromkeys(brief.key_questions) if text != brief.topic]
        return [
            SubQuestion(id=content_id("q", text), text=text, private=True)
            for text in texts[: self.settings.angles // 2]
        ]


def _prompt_view(brief: ResearchBriefV1, briefing: Briefing, pinned: Skills) -> str:
    question = briefing.question
    if question.private:
        return f"Searched only in the sources this run holds: {question.text}\n"
    skills = skills_named(question.skills, pinned.skills)
    return research_prompt(brief.topic, question.text, briefing.guidance, skills) + "\n"


async def _seed_outline(run: Run, step: Step) -> Outline:
    sections = [
        OutlineSection(heading=question.heading or question.text, question_ids=[question.id])
        for question in run.read(PLAN).questions
    ]
    step.summarise(counted(len(sections), "section"))
    return Outline(sections=sections)
