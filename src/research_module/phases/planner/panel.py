"""The planner with models: angles, a critic and pre-research at once, then the composer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.briefings import Briefing, Lens
from research_module.contracts.models import Model
from research_module.contracts.skills import MOST_SKILLS_PER_QUESTION, Skill
from research_module.contracts.steps import Run, Step
from research_module.gather import proposals
from research_module.gather.describing import describe_brief
from research_module.gather.proposals import ProposedQuestion
from research_module.gather.skills import skills_named
from research_module.phases.planner.planning import Commission, Planned
from research_module.phases.planner.pre_research import PreResearcher
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

LIST_OUTPUT_TOKENS = 900
_TOKENS_PER_TASK = 250
_MOST_OBJECTIONS = 4
_ANSWERED_LENGTH = 1500
_SKILLS_LENGTH = 4000
_LENSES: tuple[Lens, ...] = ("breadth", "depth", "sceptic")


class ResearchAngles(Reply):
    questions: list[str]


class BriefCritique(Reply):
    objections: list[str]


class ComposedTask(ProposedQuestion):
    subject: str
    facet: str
    guidance: str
    lens_queries: list[str]


class ComposedTasks(Reply):
    tasks: list[ComposedTask]


class SkilledTask(ComposedTask):
    skills: list[str]


class SkilledTasks(Reply):
    tasks: list[SkilledTask]


class Angles(Artifact):
    artifact_kind = "angles"

    questions: list[str]


ANGLES = Slot("01-aar/angles.json", Angles)


def composer_output_tokens(tasks: int) -> int:
    return _TOKENS_PER_TASK * (tasks + 2)


@dataclass(frozen=True, kw_only=True)
class Panel:
    angle_model: Model
    critic_model: Model
    composer_model: Model
    pre_research: PreResearcher
    lensed: int  # how many questions are important enough to be read through three lenses
    domain_notes: str

    async def __call__(self, run: Run, step: Step, commission: Commission) -> Planned:
        task = self._task(run, commission)
        # All three finish before a failure is raised, so that no paid reply is thrown away.
        results = await asyncio.gather(
            self._angles(step, task, commission.limit),
            self._critique(step, task),
            self.pre_research(run, step, commission),
            return_exceptions=True,
        )
        angles, objections, notes = map(_or_raise, results)
        system = load_prompt(__file__, "compose", lensed=self.lensed)
        if commission.skills:
            system += "\n" + load_prompt(__file__, "compose_skills", most=MOST_SKILLS_PER_QUESTION)
        prompt = Prompt(
            system=system,
            material=[
                fence("\n".join(texts), kind=kind)
                for kind, texts in (
                    ("angles", angles),
                    ("critique", objections),
                    ("first look", notes),
                )
                if texts
            ],
            task=task,
            max_output_tokens=composer_output_tokens(commission.limit),
        )
        shape = SkilledTasks if commission.skills else ComposedTasks
        composed = await ask(step, self.composer_model, prompt, shape, check=_has_tasks)
        return Planned(
            self._briefings(composed.tasks, commission.skills)[: commission.limit], objections
        )

    def _task(self, run: Run, commission: Commission) -> str:
        answered = " | ".join(question.text for question in commission.answered)
        lines = [
            describe_brief(commission.brief),
            self.domain_notes and f"Notes on the field: {proposals.one_line(self.domain_notes)}",
            answered and f"Already answered: {proposals.one_line(answered, _ANSWERED_LENGTH)}",
            *_skill_lines(commission.skills),
            f"Sources: {'the web' if commission.for_the_web else 'only documents the user gave'}",
            f"Today: {run.today}",
            f"Most questions: {commission.limit}",
        ]
        return "\n".join(filter(None, lines))

    async def _angles(self, step: Step, task: str, limit: int) -> list[str]:
        reply = await ask(step, self.angle_model, _list_prompt("angles", task), ResearchAngles)
        questions = proposals.lines(reply.questions, limit)
        step.write(ANGLES, Angles(questions=questions))
        return questions

    async def _critique(self, step: Step, task: str) -> list[str]:
        reply = await ask(step, self.critic_model, _list_prompt("critic", task), BriefCritique)
        return proposals.lines(reply.objections, _MOST_OBJECTIONS)

    def _briefings(self, tasks: Sequence[ComposedTask], skills: Sequence[Skill]) -> list[Briefing]:
        briefings: dict[str, Briefing] = {}
        lenses_left = self.lensed
        for task in tasks:
            question = proposals.question_of(task, "angle")
            if not question.text or question.id in briefings:
                continue
            queries = proposals.queries(task.lens_queries, len(_LENSES))
            important = lenses_left > 0 and len(queries) == len(_LENSES)
            lenses_left -= important
            named = task.skills if isinstance(task, SkilledTask) else []
            labels = {
                "subject": proposals.label(task.subject),
                "facet": proposals.label(task.facet),
                "skills": [skill.name for skill in skills_named(named, skills)],
            }
            briefings[question.id] = Briefing(
                question=question.model_copy(update={**labels, "important": important}),
                guidance=proposals.one_line(task.guidance),
                lens_queries=dict(zip(_LENSES, queries, strict=True)) if important else {},
            )
        return list(briefings.values())


def _skill_lines(skills: Sequence[Skill]) -> list[str]:
    room = _SKILLS_LENGTH // max(len(skills), 1)
    return [f"Skill {s.name}: {proposals.one_line(s.description, room)}" for s in skills]


def _list_prompt(name: str, task: str) -> Prompt:
    return Prompt(
        system=load_prompt(__file__, name), task=task, max_output_tokens=LIST_OUTPUT_TOKENS
    )


def _or_raise[T](result: T | BaseException) -> T:
    if isinstance(result, BaseException):
        raise result
    return result


def _has_tasks(reply: ComposedTasks | SkilledTasks) -> str | None:
    has_text = any(proposals.one_line(task.text) for task in reply.tasks)
    return None if has_text else "it held no task with a question"
